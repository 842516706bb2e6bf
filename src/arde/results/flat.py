"""Records as a flat table: a line for each finding, beside the original columns."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, pairwise, product, zip_longest
from typing import Any, NamedTuple

from msgspec import Struct, inspect

from arde.core.record import AspectRecord, Cells, FindingRecord, Record, not_results, read_record
from arde.tables.table import name_key
from arde.text.cleaning import encodable
from arde.text.quotes import quotes

# The columns of format 1, each with the field that it holds. Their order is part of the format.
_ASPECT_COLUMNS = {"aspect": "term"} | {
    name: name for name in ("sentiment", "confidence", "opinions", "topic", "quote", "start", "end")
}
_RECORD_COLUMNS = {
    "not_mentioned": "not_mentioned",
    "error": "error",
    "arde_model": "model",
    "arde_lambda": "lambda",
    "arde_text_column": "text_column",
    "arde_format": "format",
}
_FORMAT_1 = [*_ASPECT_COLUMNS, *_RECORD_COLUMNS]
_NO_COLUMN = {"row", "text", "fields", "aspects", "findings", "calibrated", "normal", "context"}
_SCALARS = {inspect.IntType: int, inspect.FloatType: float, inspect.BoolType: bool}
# A longer review is written on its first line only, or it would be repeated thousands of times.
REPEAT_LIMIT = 10_000
_LIST = "; "
_Line = Sequence[Any]


def _field_types(struct: type[Struct]) -> dict[str, type]:
    """Return the cell type of each field that has a column. Lists are joined into text."""
    types = {}
    for field in inspect.type_info(struct).fields:  # type: ignore[attr-defined]
        kind = getattr(field.type, "types", [field.type])[0]  # less None
        types[field.encode_name] = _SCALARS.get(type(getattr(kind, "type", kind)), str)
    return {name: kind for name, kind in types.items() if name not in _NO_COLUMN}


def _with_the_rest(columns: dict[str, str], struct: type[Struct]) -> dict[str, str]:
    """Give each further field a column of its own name."""
    taken = {*columns, *columns.values(), *_FORMAT_1}
    return columns | {name: name for name in _field_types(struct) if name not in taken}


_FINDING_COLUMNS = _with_the_rest(
    {"clause": "text", "clause_start": "start", "clause_end": "end"}
    | {name: name for name in ("sentiment", "confidence", "topic")},
    FindingRecord,
)
_ASPECT_COLUMNS = _with_the_rest(_ASPECT_COLUMNS, AspectRecord)
_RECORD_COLUMNS = _with_the_rest(_RECORD_COLUMNS, Record)
_OWNERS: dict[type[Struct], dict[str, str]] = {
    AspectRecord: _ASPECT_COLUMNS,
    FindingRecord: _FINDING_COLUMNS,
    Record: _RECORD_COLUMNS,
}
# Released columns keep their places, so a new one follows them all.
_RELEASED = [*_FORMAT_1, "clause", "clause_start", "clause_end", "request"]
_RELEASED += ["language", "readable", "answered"]
RESULT_COLUMNS = dict.fromkeys(_RELEASED, str) | {
    name: _field_types(struct).get(field, str)
    for struct, columns in _OWNERS.items()
    for name, field in columns.items()
}


@dataclass(frozen=True)
class Layout:
    columns: list[str]  # the input's, in its order
    text_column: str  # for a record that does not name its own

    def header(self) -> list[str]:
        """Return the names. A result column that has an original one's name gains a prefix."""
        taken = {name_key(column) for column in self.columns}

        def free(name: str) -> str:
            return free(f"arde_{name}") if name_key(name) in taken else name

        return [free("row"), *map(encodable, self.columns), *map(free, RESULT_COLUMNS)]

    def lines(self, records: Iterable[Record]) -> Iterator[list[Any]]:
        for record in records:
            text_column = record.text_column or self.text_column
            original = record.fields | {text_column: record.text}
            shared = _cells(record) | {"arde_text_column": text_column}
            shared["not_mentioned"] = _LIST.join(record.not_mentioned) or None
            spans = (f"{part.reason} {part.start}-{part.end}" for part in record.left_out)
            shared["left_out"] = _LIST.join(spans) or None
            for found in list(_finding_cells(record)) or [{}]:
                cells = [record.row, *map(original.get, self.columns)]
                cells += map((shared | found).get, RESULT_COLUMNS)
                yield [encodable(cell) if isinstance(cell, str) else cell for cell in cells]
                if len(record.text) > REPEAT_LIMIT:
                    original[text_column] = shared["left_out"] = None


def _cells(struct: Struct) -> Cells:
    names = dict(zip(struct.__struct_encode_fields__, struct.__struct_fields__, strict=True))
    columns = _OWNERS[type(struct)]
    return {name: getattr(struct, names[f]) for name, f in columns.items() if f in names}


def _finding_cells(record: Record) -> Iterator[Cells]:
    """Yield each finding's cells. With no aspect, `start` and `end` are those of the clause."""
    spans = [((f.aspect or f).start, (f.aspect or f).end) for f in record.findings]
    for finding, span, quote in zip(
        record.findings, spans, quotes(record.text, spans), strict=True
    ):
        cells = _cells(finding) | {"quote": "".join(quote), "start": span[0], "end": span[1]}
        if finding.aspect:
            opinions = _LIST.join(opinion.text for opinion in finding.aspect.opinions) or None
            judged = {name: cells[name] for name in ("sentiment", "confidence")}
            cells |= _cells(finding.aspect) | judged | {"opinions": opinions}
        yield cells


def is_result_header(header: Sequence[str]) -> bool:
    """Return whether these are a flat table's names, with none that a user added at either end."""
    split = _first_result_column(header)
    names = {re.sub("^(?:arde_)+", "", name) for name in (*header[:1], *header[split:])}
    return split >= 2 and names <= {"row", *(name.removeprefix("arde_") for name in RESULT_COLUMNS)}


def _first_result_column(header: Sequence[str]) -> int:
    # The column `arde_format` ends those of format 1.
    end = max((i + 1 for i, name in enumerate(header) if name.endswith("arde_format")), default=0)
    return end - len(_FORMAT_1)


def row_number(cell: object, source: str) -> int:
    try:
        return int(float(str(cell)))
    except (ValueError, OverflowError):
        raise not_results(f"{source}, row {cell}") from None


def gather(
    header: Sequence[str], read: Callable[[], Iterable[_Line]], source: str
) -> Iterator[Record]:
    """Yield a flat table's records in the order of their rows, however its lines were sorted."""
    split = _first_result_column(header)
    if split < 2:
        raise not_results(source)

    def row(line: _Line) -> int:
        return row_number(line[0], source)

    # Only a table that is out of order is held in memory.
    in_order = all(a <= b for a, b in pairwise(map(row, filter(any, read()))))
    lines = filter(any, read())
    names = [
        *_FORMAT_1,
        *(name.rpartition("arde_")[2] for name in header[len(_FORMAT_1) + split :]),
    ]
    later: list[list[Record]] = []  # of sheets that were pasted below the first
    for number, same_row in groupby(lines if in_order else sorted(lines, key=row), key=row):
        where = f"{source}, row {number}"
        try:
            parts = [
                _Part(
                    dict(zip(header[1:split], line[1:split], strict=True)),
                    dict(zip(names, line[split:], strict=True)),
                )
                for line in same_row
            ]
            stored = [_stored(number, own) for own in _by_record(parts)]
        except (KeyError, ValueError):
            raise not_results(where) from None
        first, *others = _by_person([read_record(one, where) for one in stored], header)
        yield from first
        later += [[] for _ in others[len(later) :]]
        for sheet, person in zip(later, others, strict=False):
            sheet += person
    yield from chain.from_iterable(later)


def _by_person(records: list[Record], header: Sequence[str]) -> list[list[Record]]:
    """Group the records of one row number. A person has one for each text column."""
    columns: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        columns[record.text_column or ""].append(record)
    for record, column in product(records, columns):
        if record.fields.get(column) in (None, ""):
            record.fields.pop(column, None)  # it is on that record's lines
    in_order = (columns[column] for column in sorted(columns, key=header.index))
    return [list(filter(None, person)) for person in zip_longest(*in_order)]


class _Part(NamedTuple):
    """One line of a record."""

    original: Cells
    found: Cells

    @property
    def text(self) -> str:
        return self.original[self.found["arde_text_column"]] or ""


def _by_record(parts: Sequence[_Part]) -> Iterator[list[_Part]]:
    """Group one row's lines. Sheets that were pasted together give a number to several reviews."""
    long = {p.found["arde_text_column"]: p.text for p in parts if len(p.text) > REPEAT_LIMIT}
    texts: dict[tuple[str, str], list[_Part]] = defaultdict(list)
    for part in parts:
        column = part.found["arde_text_column"]
        texts[column, part.text or long.get(column, "")].append(part)
    for same_text in texts.values():
        if long or len({repr(part.found) for part in same_text}) == len(same_text):
            yield same_text  # whatever its other cells hold, such as a note on one line
            continue
        people: dict[tuple[str, int], list[_Part]] = defaultdict(list)
        seen: Counter[str] = Counter()
        for part in same_text:
            seen[repr(part)] += 1
            people[repr(part.original), seen[repr(part)]].append(part)
        yield from people.values()


def _stored(row: int, parts: Sequence[_Part]) -> Cells:
    first = max(parts, key=lambda part: bool(part.text))
    found = sorted(
        (part.found for part in parts),
        key=lambda cells: (int(cells["start"] or 0), not cells["aspect"]),
    )
    stored = _filled(first.found, _RECORD_COLUMNS)
    return stored | {
        "row": row,
        "text": first.text,
        "fields": {c: cell for c, cell in first.original.items() if c != stored["text_column"]},
        "aspects": [_aspect(cells) for cells in found if cells["aspect"]],
        "findings": [_finding(cells) for cells in found if cells.get("clause")],
        "not_mentioned": _parts(first.found["not_mentioned"]),
        "left_out": [
            dict(zip(("reason", "start", "end"), re.split("[ -]", part), strict=True))
            for part in _parts(first.found.get("left_out"))
        ],
    }


def _filled(cells: Cells, columns: dict[str, str]) -> Cells:
    """Return the fields that these columns hold. An empty cell leaves its field's default."""
    return {f: cells[name] for name, f in columns.items() if cells.get(name) not in (None, "")}


def _parts(cell: str | None) -> list[str]:
    return cell.split(_LIST) if cell else []


def _aspect(cells: Cells) -> Cells:
    opinions = [{"text": text} for text in _parts(cells["opinions"])]
    return _filled(cells, _ASPECT_COLUMNS) | {"opinions": opinions}


def _finding(cells: Cells) -> Cells:
    return _filled(cells, _FINDING_COLUMNS) | {
        "aspect": _aspect(cells) if cells["aspect"] else None
    }
