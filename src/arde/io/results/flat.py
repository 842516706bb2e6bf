"""Records as a flat table: a line for each aspect, beside the original columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from arde.io.results.records import Record, check_record, not_results
from arde.io.tables.table import name_key
from arde.text.cleaning import encodable
from arde.text.quotes import quotes

# After `row` and the original columns, in this order. The order is part of the format.
RESULT_COLUMNS: dict[str, type] = {
    "aspect": str,
    "sentiment": str,
    "confidence": float,
    "opinions": str,
    "topic": str,
    "quote": str,
    "start": int,
    "end": int,
    "not_mentioned": str,
    "error": str,
    "arde_model": str,
    "arde_lambda": float,
    "arde_text_column": str,
    "arde_format": int,
}
# A longer review is written on its first line only, or it would be repeated thousands of times.
REPEAT_LIMIT = 10_000
_LIST = "; "


@dataclass(frozen=True)
class Layout:
    columns: list[str]  # the input's, in its order
    text_column: str

    def header(self) -> list[str]:
        """An original column keeps its name; a result column of the same name gains a prefix."""
        taken = {name_key(column) for column in self.columns}

        def free(name: str) -> str:
            return free(f"arde_{name}") if name_key(name) in taken else name

        return [free("row"), *map(encodable, self.columns), *map(free, RESULT_COLUMNS)]

    def lines(self, records: Iterable[Record]) -> Iterator[list[Any]]:
        for record in records:
            text = record["text"]
            values = record["fields"] | {self.text_column: text}
            ending = [_LIST.join(record["not_mentioned"]) or None, record["error"], record["model"]]
            ending += [record["lambda"], self.text_column, record["format"]]
            for found in _aspect_cells(record):
                cells = [
                    record["row"],
                    *(values.get(column) for column in self.columns),
                    *found,
                    *ending,
                ]
                yield [encodable(cell) if isinstance(cell, str) else cell for cell in cells]
                if len(text) > REPEAT_LIMIT:
                    values[self.text_column] = None


def _aspect_cells(record: Record) -> Iterator[list[Any]]:
    aspects = record["aspects"]
    if not aspects:
        yield [None] * 8
    spans = [(aspect["start"], aspect["end"]) for aspect in aspects]
    for aspect, span, quote in zip(aspects, spans, quotes(record["text"], spans), strict=True):
        opinions = _LIST.join(opinion["text"] for opinion in aspect["opinions"]) or None
        named = aspect["term"], aspect["sentiment"], aspect["confidence"], opinions, aspect["topic"]
        yield [*named, "".join(quote), *span]


def gather(header: Sequence[str], lines: Iterable[Sequence[Any]], source: str) -> Iterator[Record]:
    """The records of a flat table. They lack distributions and the offsets of opinions."""
    split = len(header) - len(RESULT_COLUMNS)
    if split < 2 or not header[-1].endswith("arde_format"):
        raise not_results(source)
    for row, group in groupby((line for line in lines if any(line)), key=lambda line: line[0]):
        where, same_row = f"{source}, row {row}", list(group)
        try:
            found = [dict(zip(RESULT_COLUMNS, line[split:], strict=True)) for line in same_row]
            first, fields = found[0], dict(zip(header[1:split], same_row[0][1:split], strict=True))
            record = {
                "format": int(first["arde_format"]),
                "model": first["arde_model"],
                "lambda": float(first["arde_lambda"]),
                "row": int(row),
                "text": fields.pop(first["arde_text_column"]) or "",
                "fields": fields,
                "aspects": [_aspect(cells) for cells in found if cells["sentiment"]],
                "not_mentioned": _parts(first["not_mentioned"]),
                "error": first["error"] or None,
            }
        except (KeyError, TypeError, ValueError):
            raise not_results(where) from None
        yield check_record(record, where)


def _parts(cell: str | None) -> list[str]:
    return cell.split(_LIST) if cell else []


def _aspect(cells: dict[str, Any]) -> dict[str, Any]:
    return {
        "term": cells["aspect"],
        "start": int(cells["start"]),
        "end": int(cells["end"]),
        "sentiment": cells["sentiment"],
        "confidence": float(cells["confidence"]),
        "opinions": [{"text": text} for text in _parts(cells["opinions"])],
        "topic": cells["topic"] or None,
    }
