"""Review exports of every kind, read as one kind of table."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import check_file
from arde.tables.delimited import looks_delimited, read_delimited, read_plain
from arde.tables.json_rows import read_json, read_json_lines
from arde.tables.parquet import read_parquet
from arde.tables.stream import TextStream
from arde.tables.table import PLAIN_COLUMN, Row, Table
from arde.tables.workbook import read_workbook

STANDARD_INPUT = "-"


class TextFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


_BY_SUFFIX = {
    ".csv": TextFormat.CSV,
    ".tsv": TextFormat.CSV,
    ".tab": TextFormat.CSV,
    ".json": TextFormat.JSON,
    ".jsonl": TextFormat.JSONL,
    ".ndjson": TextFormat.JSONL,
}
_READERS = {
    TextFormat.TEXT: read_plain,
    TextFormat.CSV: read_delimited,
    TextFormat.JSON: read_json,
    TextFormat.JSONL: read_json_lines,
}
_BUFFER_BYTES = 1 << 25  # the encoding is judged from one buffer
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_MARK = b"PAR1\x15"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    format: TextFormat | None = None


def table_of_texts(texts: Sequence[str]) -> Table:
    rows = (Row(f"text {n}", {PLAIN_COLUMN: text}) for n, text in enumerate(texts, 1))
    return Table(name="--text", columns=[PLAIN_COLUMN], text_column=PLAIN_COLUMN, rows=rows)


@contextmanager
def open_table(source: str, options: ReadOptions) -> Iterator[Table]:
    path = Path(source)
    if source == STANDARD_INPUT:
        name, raw = "Standard input", io.FileIO(sys.stdin.fileno(), closefd=False)
    else:
        check_file(path)
        name, raw = source, io.FileIO(path)
    with io.BufferedReader(raw, _BUFFER_BYTES) as binary:
        head = binary.peek()[:8]
        if not head:
            raise ArdeError(f"{name} is empty. Give at least one review.")
        is_workbook = head.startswith(_WORKBOOK_MARKS)
        is_parquet = head.startswith(_PARQUET_MARK) or path.suffix.lower() == ".parquet"
        if (is_workbook or is_parquet) and not path.is_file():
            raise ArdeError("A workbook or Parquet file cannot come through a pipe. Give its path.")
        if is_workbook or path.suffix.lower() in (".xlsx", ".xlsm", ".ods"):
            yield read_workbook(path, options.sheet, options.text_column)
        elif options.sheet is not None:
            raise ArdeError(f"{name} is not a workbook, so it has no sheets. Drop --sheet.")
        elif is_parquet:
            yield read_parquet(path, options.text_column)
        else:
            stream = TextStream(name, binary, options.encoding)
            kind = options.format or _BY_SUFFIX.get(path.suffix.lower()) or _sniff(stream, options)
            if kind is TextFormat.JSONL and re.match(r"\s*\[", stream.start):
                kind = TextFormat.JSON
            yield _READERS[kind](stream, options.text_column)


def _sniff(stream: TextStream, options: ReadOptions) -> TextFormat:
    if re.match(r"\s*(?:%PDF|<\?xml|<!doctype|<html|<table|\{\\rtf)", stream.start, re.IGNORECASE):
        raise ArdeError(
            f"{stream.name} is a document or web page. Export the reviews as CSV or xlsx."
        )
    if re.match(r'\s*\{ *"', stream.start):
        return TextFormat.JSONL
    if re.match(r'\s*(?:\[\s*[{"]|\{\s*")', stream.start):
        return TextFormat.JSON
    return TextFormat.CSV if looks_delimited(stream.start, options.text_column) else TextFormat.TEXT
