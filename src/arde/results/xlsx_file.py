"""Results as an Excel workbook: the lines, what outgrows a cell, and the conclusions."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from arde.core.errors import ArdeError
from arde.core.record import Record, not_results
from arde.insights.schema import Insights
from arde.results.answer_sheets import Share, answer_sheets
from arde.results.flat import Layout, gather, row_number
from arde.tables.table import cell_text
from arde.tables.workbook import Workbook, sheet_rows

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL = 32_767  # in UTF-16 units, of which an emoji takes two
LINES, LONG_TEXT = "Aspects", "Long text"
_LONG_HEADER = ("line", "column", "continuation", "row", "heading", "part")


def _pieces(text: str) -> Iterator[str]:
    while text:
        piece = text[:MAX_CELL]
        if (excess := len(piece.encode("utf-16-le", "replace")) // 2 - MAX_CELL) > 0:
            piece = piece[: max(MAX_CELL // 2, len(piece) - excess)]
        yield piece
        text = text[len(piece) :]


def _escaped(value: object) -> str:
    """Return a value with Excel's _xHHHH_ code for what XML cannot hold, or looks like a code."""
    control = "\x00-\x08\x0b-\x1f\ufffe\uffff"
    special = rf"[{control}]|_(?=x[0-9A-Fa-f]{{4}}[_{control}])"
    return re.sub(special, lambda match: f"_x{ord(match[0]):04X}_", str(value))


class _Sheets:
    """A sheet that continues as "Name 2" when Excel's rows run out."""

    def __init__(self, book: Any, name: str, header: Sequence[str], widths: Sequence[int]) -> None:
        self.book, self.name, self.header, self.widths = book, name, header, widths
        self.count, self.row = 0, MAX_ROWS
        self.sheet: Any = None

    def add(self, cells: Sequence[Any], styles: Sequence[Any] = ()) -> None:
        if self.row == MAX_ROWS:
            self._start()
        for column, cell in enumerate(cells):
            self._write(column, cell, styles[column] if styles else None)
        self.row += 1

    def _start(self) -> None:
        self.count, self.row = self.count + 1, 0
        self.sheet = self.book.add_worksheet(f"{self.name} {self.count}".removesuffix(" 1"))
        # XlsxWriter misses the second of two codes that share an underscore, as in _x0041_x0042_.
        self.sheet._escape_control_characters = _escaped
        for column, width in enumerate(self.widths):
            self.sheet.set_column(column, column, width)
        self.sheet.freeze_panes(1, 0)
        self.sheet.autofilter(0, 0, MAX_ROWS - 1, len(self.header) - 1)
        self.sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        style = self.book.add_format({"bold": True, "bg_color": "#E8ECF1", "bottom": 1})
        self.add(self.header, [style] * len(self.header))

    def _write(self, column: int, cell: Any, style: Any) -> None:
        text = cell_text(cell)
        if isinstance(cell, bool):
            self.sheet.write_boolean(self.row, column, cell, style)
        elif isinstance(cell, int | float) and abs(cell) < 1e15:  # Excel keeps 15 digits
            self.sheet.write_number(self.row, column, cell, style)
        elif text:
            self.sheet.write_string(self.row, column, text, style)


def write_xlsx(
    path: Path, records: Iterable[Record], layout: Layout, insights: Insights | None
) -> None:
    import xlsxwriter

    header = layout.header()
    if len(header) > MAX_COLUMNS:
        raise ArdeError(
            f"Excel holds {MAX_COLUMNS:,} columns, not {len(header):,}. Write CSV instead."
        )
    wide = {layout.text_column: 60, "quote": 60, "aspect": 22, "opinions": 26}
    wide |= {"clause": 60, "theme": 26, "problem": 36}
    packed = io.BytesIO()  # on a full disk, the library's own zip file would print a traceback
    with xlsxwriter.Workbook(packed, {"constant_memory": True}) as book:
        book.use_zip64()
        lines = _Sheets(book, LINES, header, [wide.get(n, min(30, len(n) + 6)) for n in header])
        long_text = _Sheets(book, LONG_TEXT, _LONG_HEADER, (10, 10, 120, 10, 20, 10))
        for number, cells in enumerate(layout.lines(records), 1):
            rest = []
            for column, cell in enumerate(cells):
                if (
                    isinstance(cell, str | list | dict)
                    and len(text := cell_text(cell)) * 2 > MAX_CELL
                ):
                    cells[column], *more = _pieces(text)
                    rest += [
                        (number, column + 1, piece, cells[0], header[column], part)
                        for part, piece in enumerate(more, 2)
                    ]
            lines.add(cells)
            for continuation in rest:
                long_text.add(continuation)
        if insights:
            _write_answers(book, insights)
    path.write_bytes(packed.getbuffer())


def _write_answers(book: Any, insights: Insights) -> None:
    """Add the sheets of conclusions, and open on the first of them."""
    percent = book.add_format({"num_format": "0.0%"})
    first = len(book.worksheets())
    for name, widths, lines in answer_sheets(insights):
        sheets = _Sheets(book, name, list(widths), list(widths.values()))
        for cells in lines:
            sheets.add(cells, [percent if isinstance(cell, Share) else None for cell in cells])
    book.worksheets()[first].activate()


def read_xlsx(path: Path) -> Iterator[Record]:
    book = Workbook(path)
    if LINES not in book.sheets:
        raise not_results(str(path))

    def sheets(name: str) -> list[Any]:
        return [book.sheet(own) for own in book.sheets if own.rstrip(" 0123456789") == name]

    source, lines = str(path), sheets(LINES)
    header = next(sheet_rows(lines[0]), [])
    try:
        rest = _continuations(_body(sheets(LONG_TEXT)), _body(lines), header, source)
    except (ValueError, IndexError):
        raise not_results(f"{source}, sheet {LONG_TEXT!r},") from None

    def whole_lines() -> Iterator[list[str]]:
        for cells in _body(lines):
            for column, more in rest.get(row_number(cells[0], source), {}).items() if rest else ():
                if len(cells[column]) >= MAX_CELL // 2:  # the row's other lines leave it empty
                    cells[column] += more
            yield cells

    return gather(header, whole_lines, source)


def _body(sheets: Iterable[Any]) -> Iterator[list[str]]:
    for sheet in sheets:
        yield from filter(any, islice(sheet_rows(sheet), 1, None))


def _continuations(
    pieces: Iterable[list[str]], lines: Iterable[list[str]], header: list[str], source: str
) -> dict[int, dict[int, str]]:
    """Return the rest of each long cell, by row and column, as sorting changes a line's number."""
    rows: list[int] = []
    parts: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
    counts: Counter[tuple[str, str]] = Counter()
    for line, column, piece, *place in pieces:
        if any(place[:3]):
            row, heading, part = place[:3]
            parts[int(row), header.index(heading)][int(part)] = piece
        else:  # an earlier release gave only the line, and wrote the lines in their rows' order
            rows = rows or sorted(row_number(cells[0], source) for cells in lines)
            counts[line, column] += 1
            parts[rows[int(line) - 1], int(column) - 1][counts[line, column]] = piece
    rest: dict[int, dict[int, str]] = defaultdict(dict)
    for (number, index), own in parts.items():
        rest[number][index] = "".join(own[part] for part in sorted(own))
    return rest
