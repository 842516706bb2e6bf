"""CSV and its relatives, and plain text."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from arde.core.limits import MAX_LINE_CHARS
from arde.tables.grid import Line, table_from_grid
from arde.tables.header import filled, is_one_column, names_text
from arde.tables.stream import TextStream
from arde.tables.table import PLAIN_COLUMN, SAMPLE_ROWS, Row, Table, find_column

_DELIMITERS = "\t;,|"
_NO_DELIMITER = "\uffff"  # a non-character: a file of one column is never split
_SAMPLE_CHARS = 20_000
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


def read_plain(stream: TextStream, wanted: str | None) -> Table:
    """One review a line. A blank line is a blank review, so that rows match line numbers."""
    if wanted is not None:
        find_column([PLAIN_COLUMN], wanted, stream.name, "--text-column")
    rows = (
        Row(f"line {number}", {PLAIN_COLUMN: line.removesuffix("\n")})
        for number, line in enumerate(stream.lines(), 1)
    )
    return Table(
        name=stream.name,
        columns=[PLAIN_COLUMN],
        text_column=PLAIN_COLUMN,
        rows=rows,
        share_read=stream.share_read,
    )


def looks_delimited(start: str, wanted: str | None) -> bool:
    """Whether text of unknown kind opens with a header, as Excel's tab-separated .txt does."""
    lines = start.splitlines()[:10]
    if wanted is not None or (lines and _SEP_LINE.fullmatch(lines[0])):
        return True
    if len(lines) > 1 and all("\t" in line.strip() for line in lines[:2]):
        return True
    tight = (
        line.split(d) for line in lines for d in _DELIMITERS if d in line and f"{d} " not in line
    )
    return any(names_text(cells, None) for cells in tight)


def read_delimited(stream: TextStream, wanted: str | None) -> Table:
    csv.field_size_limit(MAX_LINE_CHARS)
    lines = enumerate(stream.lines(), 1)
    sample = list(islice(lines, SAMPLE_ROWS))
    if sample and (declared := _SEP_LINE.fullmatch(sample[0][1])):
        delimiter, sample = declared[1], sample[1:]
    else:
        delimiter = _choose_delimiter(sample, wanted)
    records = _records(chain(sample, lines), delimiter, _is_padded(sample, delimiter))
    return table_from_grid(stream.name, records, wanted, stream.share_read, delimiter)


def _is_padded(sample: list[tuple[int, str]], delimiter: str) -> bool:
    """Whether a space follows every separator, as in a table that was typed by hand."""
    rows = [line.cells for line in _records(sample, delimiter) if len(line.cells) > 1]
    return len(rows) > 1 and all(cells[1].startswith(" ") for cells in rows if cells[1])


def _choose_delimiter(sample: list[tuple[int, str]], wanted: str | None) -> str:
    from clevercsv import Detector

    start = "".join(line for _, line in sample)[:_SAMPLE_CHARS]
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
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, skipinitialspace=padded, strict=True
            ):
                yield Line(f"line {taken[0][0]}", cells)
                taken.clear()
            return
        except csv.Error:
            (number, line), *rest = taken
            returned.extendleft(reversed(rest))
            taken.clear()
            # Tab-separated and one-column files often do no quoting at all.
            unclosed = line.count('"') % 2 == 1 and delimiter not in ("\t", _NO_DELIMITER)
            error = 'A quote is opened and never closed. Close it, and write " as "" inside.'
            cells = line.removesuffix("\n").split(delimiter)
            yield Line(f"line {number}", cells, error if unclosed else None)
