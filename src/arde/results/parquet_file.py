"""Results as Parquet, with the lines and columns of the CSV."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from arde.core.record import Record
from arde.results.flat import RESULT_COLUMNS, Layout, gather
from arde.tables.parquet import parquet_rows
from arde.tables.table import cell_text

_BATCH_LINES = 10_000


def _column_types(records: Iterable[Record], layout: Layout) -> list[type]:
    """A column keeps its type where all its values share one; otherwise it becomes text."""
    seen: dict[str, set[type]] = {column: set() for column in layout.columns}
    for record in records:
        for column, value in record.fields.items():
            if value is not None:
                too_wide = type(value) is int and not -(2**63) <= value < 2**63
                seen[column].add(str if too_wide else type(value))
    return [
        next(iter(kinds)) if kinds in ({int}, {float}, {bool}) else str for kinds in seen.values()
    ]


def write_parquet(path: Path, records: Iterable[Record], layout: Layout) -> None:
    import pyarrow
    import pyarrow.parquet

    kinds = [int, *_column_types(records, layout), *RESULT_COLUMNS.values()]
    arrow = {
        int: pyarrow.int64(),
        float: pyarrow.float64(),
        bool: pyarrow.bool_(),
        str: pyarrow.string(),
    }
    schema = pyarrow.schema(
        [(n, arrow[kind]) for n, kind in zip(layout.header(), kinds, strict=True)]
    )
    lines = layout.lines(records)
    with pyarrow.parquet.ParquetWriter(path, schema) as writer:
        while batch := list(islice(lines, _BATCH_LINES)):
            columns = [
                [cell_text(v) if kind is str and v is not None else v for v in values]
                for kind, values in zip(kinds, zip(*batch, strict=True), strict=True)
            ]
            writer.write_table(pyarrow.table(columns, schema=schema))


def read_parquet(path: Path) -> Iterator[Record]:
    header = list(next((row for row, _ in parquet_rows(path)), {}))
    return gather(header, lambda: (list(row.values()) for row, _ in parquet_rows(path)), str(path))
