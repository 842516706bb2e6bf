"""CSV and its relatives, and plain text."""

import csv
import logging
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from arde.core.limits import MAX_LINE_CHARS
from arde.tables.cells import Line, filled, is_numeric
from arde.tables.grid import table_from_grid
from arde.tables.header import is_one_column, names_text
from arde.tables.options import ReadOptions
from arde.tables.stream import TextStream
from arde.tables.table import PLAIN_COLUMN, SAMPLE_ROWS, Row, Table, find_column

log = logging.getLogger(__name__)

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\uffff"  # a non-character: a file of one column is never split
_SAMPLE_CHARS = 5_000
_WORDS = re.compile(r'[^\t;,|"\n ][^\t;,|"\n]*')
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_UNCLOSED = 'A quote is opened and never closed. Close it, and write " as "" inside.'
_SWALLOWING = (
    'A stray quote swallows the rows down to line {}. Remove it, or quote the cell and write " '
    'as "" inside. If those lines are really one review, save the file as xlsx.'
)


def read_plain(stream: TextStream, options: ReadOptions) -> Table:
    """One review a line. A blank line is a blank review, so that rows match line numbers."""
    for wanted in options.text_columns:
        find_column([PLAIN_COLUMN], wanted, stream.name, "--text-column")
    rows = (
        Row(f"line {number}", {PLAIN_COLUMN: line.removesuffix("\n")})
        for number, line in enumerate(stream.lines(), 1)
    )
    return Table(
        name=stream.name,
        columns=[PLAIN_COLUMN],
        text_columns=[PLAIN_COLUMN],
        rows=rows,
        share_read=stream.share_read,
    )


def looks_delimited(start: str, options: ReadOptions) -> bool:
    """Whether text of unknown kind opens with a header, as Excel's tab-separated .txt does."""
    lines = start.splitlines()[:10]
    if options.text_columns or options.header_row or (lines and _SEP_LINE.fullmatch(lines[0])):
        return True
    if len(lines) > 1 and all("\t" in line.strip() for line in lines[:2]):
        return True
    tight = (
        line.split(d) for line in lines for d in _DELIMITERS if d in line and f"{d} " not in line
    )
    return any(names_text(cells, ()) for cells in tight)


def read_delimited(stream: TextStream, options: ReadOptions) -> Table:
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = enumerate(stream.lines(), 1)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and (declared := _SEP_LINE.fullmatch(sample[0][1])):
        delimiter, sample = declared[1], sample[1:]
    else:
        table = [pair for pair in sample if pair[0] >= (options.header_row or 0)]
        delimiter = _choose_delimiter(table, options.text_columns)
    records = _records(chain(sample, lines), delimiter, _is_padded(sample, delimiter))
    if delimiter == _NO_DELIMITER:
        records = _noting_inches(stream.name, records)
    return table_from_grid(stream.name, records, options, stream.share_read, delimiter)


def _noting_inches(name: str, lines: Iterator[Line]) -> Iterator[Line]:
    """Warn of rows that a quote may have swallowed: with one column, no other cell can show it."""
    told = False
    for line in lines:
        if not told and line.cells and "\n" in line.cells[0] and line.cells[0][-1].isdigit():
            told = True
            log.warning(
                "%s: the quote on %s joins %d lines into one review. If it is stray, remove it.",
                *(name, line.place, line.cells[0].count("\n") + 1),
            )
        yield line


def _is_padded(sample: list[tuple[int, str]], delimiter: str) -> bool:
    """Whether a space follows every separator, as in a table that was typed by hand."""
    rows = [line.cells for line in _records(sample, delimiter) if len(line.cells) > 1]
    return len(rows) > 1 and all(cells[1].startswith(" ") for cells in rows if cells[1])


def _choose_delimiter(sample: list[tuple[int, str]], wanted: Sequence[str]) -> str:
    from clevercsv import Detector

    # Only the shape is shown, or a review's apostrophes and slashes pass for quotes and escapes.
    start = "".join(_WORDS.sub("x", line[:100_000]) for _, line in sample)[:_SAMPLE_CHARS]
    delimiter = getattr(Detector().detect(start, _DELIMITERS), "delimiter", "") or _NO_DELIMITER
    rows = [line.cells for line in _records(sample, delimiter) if filled(line.cells)]
    return _NO_DELIMITER if is_one_column(rows, wanted) else delimiter


def _records(
    lines: Iterable[tuple[int, str]], delimiter: str, padded: bool = False
) -> Iterator[Line]:
    """Parse strictly, and after a stray quote go on at the next line, so that it swallows none."""
    source = iter(lines)
    returned: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def feed() -> Iterator[str]:
        while numbered := (returned.popleft() if returned else next(source, None)):
            taken.append(numbered)
            yield numbered[1]

    while True:
        error = _UNCLOSED
        with suppress(csv.Error):
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=padded, strict=True
            ):
                if len(taken) > 1 and _swallows_rows(cells, taken, delimiter):
                    error = _SWALLOWING.format(taken[-1][0])
                    break
                yield Line(taken[0][0], f"line {taken[0][0]}", cells)
                taken.clear()
            else:
                return
        (number, line), *rest = taken
        returned.extendleft(reversed(rest))
        taken.clear()
        # Tab-separated and one-column files often do no quoting at all.
        unclosed = line.count('"') % 2 == 1 and delimiter not in ("\t", _NO_DELIMITER)
        cells = line.removesuffix("\n").split(delimiter)
        yield Line(number, f"line {number}", cells, error if unclosed else None)


def _swallows_rows(cells: list[str], lines: list[tuple[int, str]], delimiter: str) -> bool:
    """Return whether each line of one quoted cell would make a whole row by itself."""
    quoted = next((i for i, cell in enumerate(cells) if "\n" in cell), 0)
    after = len(cells) - quoted - 1

    def around(row: list[str]) -> list[str]:
        return row[:quoted] + row[len(row) - after :]

    numbers = [is_numeric(cell) for cell in around(cells)]
    rows = [line.removesuffix("\n").split(delimiter) for _, line in lines if line.strip()]
    # Two lines with one comma each may be chance, as in a price of "1,50".
    if (len(rows) - 1) * len(numbers) + any(numbers) < 3:
        return False
    return all(
        len(row) >= len(cells)
        and not any(cell.startswith(" ") for cell in [*around(row), row[quoted]])
        and all(
            is_numeric(cell) or not cell
            for cell, number in zip(around(row), numbers, strict=True)
            if number
        )
        for row in rows
    )
