"""Parquet, read a batch at a time."""

from collections.abc import Iterator
from pathlib import Path

from arde.core.errors import ArdeError, require_extra
from arde.core.record import Cells
from arde.tables.json_rows import table_from_rows
from arde.tables.options import ReadOptions
from arde.tables.table import Row, Table, json_value


def parquet_rows(path: Path, name: str | None = None) -> Iterator[tuple[Cells, float]]:
    """Each row, and the share of the file that is read with it."""
    require_extra("parquet", "Reading Parquet")
    import pyarrow
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(1024) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                yield json_value(row), number / file.metadata.num_rows
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise ArdeError(
            f"{name or path} is not readable Parquet: {error}. Export it again."
        ) from None


def read_parquet(path: Path, name: str, options: ReadOptions) -> Table:
    share = 0.0

    def rows() -> Iterator[Row]:
        nonlocal share
        for number, (values, done) in enumerate(parquet_rows(path, name), 1):
            share = done
            yield Row(f"row {number}", {key.strip(): value for key, value in values.items()})

    return table_from_rows(name, rows(), options, lambda: share)
