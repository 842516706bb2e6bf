"""Review exports of every kind, read as one kind of table."""

import io
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import check_file
from arde.tables.archives import GZIP_MARK, ZIP_MARK, Source, unpacked
from arde.tables.delimited import looks_delimited, read_delimited, read_plain
from arde.tables.json_rows import read_json, read_json_lines
from arde.tables.options import ReadOptions, TextFormat
from arde.tables.parquet import read_parquet
from arde.tables.stream import TextStream
from arde.tables.table import PLAIN_COLUMN, Row, Table
from arde.tables.workbook import read_workbook

__all__ = ["STANDARD_INPUT", "ReadOptions", "TextFormat", "open_table", "table_of_texts"]

STANDARD_INPUT = "-"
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
WORKBOOK_MARKS = (ZIP_MARK, b"\xd0\xcf\x11\xe0")
_PARQUET_MARK = b"PAR1\x15"


def table_of_texts(texts: Sequence[str]) -> Table:
    rows = (Row(f"text {n}", {PLAIN_COLUMN: text}) for n, text in enumerate(texts, 1))
    return Table(name="--text", columns=[PLAIN_COLUMN], text_columns=[PLAIN_COLUMN], rows=rows)


def source_of(given: str) -> Source:
    if given == STANDARD_INPUT:
        return Source(None, "Standard input", given)
    check_file(Path(given))
    return Source(Path(given), given, Path(given).name)


@contextmanager
def open_table(given: str, options: ReadOptions) -> Iterator[Table]:
    """Open one table. `inputs.open_inputs` takes several files, or an archive of several."""
    with unpacked(source_of(given)) as sources:
        if len(sources) > 1:
            raise ArdeError(f"{given} holds {len(sources)} tables. Unpack it, and give one.")
        with open_source(sources[0], options) as table:
            yield table


@contextmanager
def open_source(source: Source, options: ReadOptions) -> Iterator[Table]:
    name, path = source.name, source.path or Path()
    raw = io.FileIO(path) if source.path else io.FileIO(sys.stdin.fileno(), closefd=False)
    with io.BufferedReader(raw, _BUFFER_BYTES) as binary:
        head, suffix = binary.peek()[:8], path.suffix.lower()
        if not head:
            raise ArdeError(f"{name} is empty. Give at least one review.")
        is_workbook = head.startswith(WORKBOOK_MARKS)
        is_parquet = head.startswith(_PARQUET_MARK) or suffix == ".parquet"
        if (is_workbook or is_parquet or head.startswith(GZIP_MARK)) and not path.is_file():
            raise ArdeError(
                "A workbook, an archive or a Parquet file cannot come through a pipe. "
                "Give its path."
            )
        if is_workbook or suffix in (".xlsx", ".xlsm", ".ods"):
            yield read_workbook(path, name, options)
        elif options.sheet is not None:
            raise ArdeError(f"{name} is not a workbook, so it has no sheets. Drop --sheet.")
        elif is_parquet:
            yield read_parquet(path, name, options)
        else:
            stream = TextStream(name, binary, options.encoding)
            kind = options.format or _BY_SUFFIX.get(suffix) or _sniff(stream, options)
            if kind is TextFormat.JSONL and re.match(r"\s*\[", stream.start):
                kind = TextFormat.JSON
            yield _READERS[kind](stream, options)


def _sniff(stream: TextStream, options: ReadOptions) -> TextFormat:
    if re.match(r"\s*(?:%PDF|<\?xml|<!doctype|<html|<table|\{\\rtf)", stream.start, re.IGNORECASE):
        raise ArdeError(
            f"{stream.name} is a document or web page. Export the reviews as CSV or xlsx."
        )
    if re.match(r'\s*\{ *"', stream.start):
        return TextFormat.JSONL
    if re.match(r'\s*(?:\[\s*[{"]|\{\s*")', stream.start):
        return TextFormat.JSON
    return TextFormat.CSV if looks_delimited(stream.start, options) else TextFormat.TEXT
