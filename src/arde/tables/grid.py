"""From rows of cells, as CSV files and workbooks hold them, to a table."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from arde.core.errors import ArdeError, shorten
from arde.core.record import Cells
from arde.tables.cells import Line, filled, is_numeric
from arde.tables.column_names import header_extent, name_columns
from arde.tables.furniture import without_furniture
from arde.tables.header import find_header
from arde.tables.options import NO_HEADER, ReadOptions
from arde.tables.table import SAMPLE_ROWS, Row, Table
from arde.tables.text_column import choose_text_columns

log = logging.getLogger(__name__)

_ADDRESS = re.compile(r"\s*(?:[^\s@,;]+@[^\s@,;]+|https?://\S+)\s*")


def table_from_grid(
    name: str,
    lines: Iterator[Line],
    options: ReadOptions,
    share_read: Callable[[], float | None],
    delimiter: str | None = None,
) -> Table:
    """Decide the layout from the first rows: the header, the columns' names and the text."""
    # A lone quoted empty cell is how tools write a blank review in a file of one column.
    lines = (line for line in lines if filled(line.cells) or (delimiter and line.cells == [""]))
    header, sample = _split_off_header(name, lines, options)
    body = [line.cells for line in sample]
    columns, questions = name_columns([line.cells for line in header], body)
    regular = [cells for cells in body if not filled(cells[len(columns) :])]
    evidence = regular if len(regular) * 2 > len(body) else body
    values = [dict(zip(columns, cells, strict=False)) for cells in evidence]
    texts, others = choose_text_columns(name, columns, values, options.text_columns, questions)
    fitter = _Fitter(name, columns, texts, regular, delimiter)
    kept = (line for line in chain(sample, lines) if len(columns) == 1 or not _is_ruling(line))
    rows = map(fitter.fit, without_furniture(name, kept, header, fitter.texts, fitter.numeric))
    first = list(islice(rows, len(sample)))
    return Table(
        name=name,
        columns=columns,
        text_columns=texts,
        rows=chain(first, rows),
        share_read=share_read,
        header_place=header[0].place if header else None,
        questions=questions,
        passed_over=others,
        sample=[row.values for row in first if not row.error],
    )


def _is_ruling(line: Line) -> bool:
    """Return whether a line is empty, or only drawn: dashes, or the end of a Markdown block."""
    return not any(cell.strip(" \t-=_`") for cell in line.cells)


def _split_off_header(
    name: str, lines: Iterator[Line], options: ReadOptions
) -> tuple[list[Line], list[Line]]:
    """Return the header's lines, and a sample of those after it."""
    given = options.header_row
    sample = list(islice((line for line in lines if line.number >= (given or 0)), SAMPLE_ROWS))
    if given and (not sample or sample[0].number != given):
        raise ArdeError(f"{name} has nothing in row {given}. Give --header-row the header's row.")
    if not sample:
        raise ArdeError(f"{name} is empty. Export or save it again.")
    if given == NO_HEADER:
        return [], sample
    index = 0 if given else find_header(sample, options.text_columns)
    if index is None:
        first = shorten(", ".join(filled(sample[0].cells)))
        log.warning(
            "%s seems to have no header, so %s is read as a review (see --header-row).", name, first
        )
        return [], sample
    extent = header_extent(sample, index, fixed=bool(given))
    if extent.start or len(extent) > 1:
        log.info(
            "%s: the header %s on %s%s (see --header-row).",
            name,
            "is" if len(extent) == 1 else f"has {len(extent)} rows, and starts",
            sample[extent.start].place,
            "; what is above it is left out" if extent.start else "",
        )
    return sample[extent.start : extent.stop], sample[extent.stop :]


def _holds_addresses(column: str, cells: list[str]) -> bool:
    """Return whether a column holds email or web addresses. With no cells, its name decides."""
    if not cells:
        return re.search(r"e-?mail(?: ?address)?$", column.replace("_", " "), re.I) is not None
    return sum(_ADDRESS.fullmatch(cell) is not None for cell in cells) >= 0.7 * len(cells)


class _Fitter:
    """Fits a line to the header. Surplus cells are usually a review's unquoted commas."""

    def __init__(
        self,
        name: str,
        columns: list[str],
        texts: Sequence[str],
        regular: list[list[str]],
        delimiter: str | None,
    ) -> None:
        self.name, self.columns, self.delimiter = name, columns, delimiter
        self.texts = [columns.index(text) for text in texts]
        seen = [[c for c in column if c.strip()] for column in zip_longest(*regular, fillvalue="")]
        # A total's label, or a repeated header, may stand in such a column.
        self.numeric = {
            i
            for i, cells in enumerate(seen)
            if cells and sum(map(is_numeric, cells)) >= 0.7 * len(cells) and i not in self.texts
        }
        self.addresses = {
            i
            for i, (column, cells) in enumerate(zip_longest(columns, seen[: len(columns)]))
            if i not in self.texts and _holds_addresses(column, cells or [])
        }
        self.words = [{cell for cell in cells if not is_numeric(cell)} for cells in seen]
        self.longest = [max((len(c.split()) for c in cells), default=0) + 1 for cells in seen]
        self.padded = {i for i, cells in enumerate(seen) if any(c.startswith(" ") for c in cells)}
        self.told: set[int] = set()
        self.above: Cells = {}

    def fit(self, line: Line) -> Row:
        cells, error, width = line.cells, line.error, len(self.columns)
        if len(cells) > width and self.delimiter is not None:
            cells, error = self._narrowed(line, self.delimiter)
        values = dict(zip_longest(self.columns, cells[:width], fillvalue=""))
        for position, cell in enumerate(cells[width:], width + 1):
            if cell.strip():  # a note beside a sheet's table
                values.setdefault(f"column {position}", cell)
        for position in line.merged:
            if position < width and position not in self.texts:
                values[self.columns[position]] = self.above.get(self.columns[position], "")
        self.above = values
        return Row(line.place, values, error)

    def _narrowed(self, line: Line, delimiter: str) -> tuple[list[str], str | None]:
        cells, width = line.cells, len(self.columns)
        if not filled(cells[width:]) and self._plausible(cells[:width]):
            return cells[:width], line.error
        column = self._column_to_join(cells, delimiter)
        if not filled(cells[width:]) and column is None:
            return cells[:width], line.error
        if line.error or column is None:
            return self._joined(cells, self.texts[0], delimiter), line.error or (
                f"It has {len(cells)} cells, and the header has {width}. "
                f"Put quotes around any cell that holds {delimiter!r}."
            )
        if column not in self.told:
            self.told.add(column)
            log.info(
                "%s: from %s on, unquoted %r are read as part of the column %r.",
                *(self.name, line.place, delimiter, self.columns[column]),
            )
        return self._joined(cells, column, delimiter), None

    def _joined(self, cells: list[str], column: int, delimiter: str) -> list[str]:
        stop = column + len(cells) - len(self.columns) + 1
        return [*cells[:column], delimiter.join(cells[column:stop]), *cells[stop:]]

    def _column_to_join(self, cells: list[str], delimiter: str) -> int | None:
        """Return the column that the surplus belongs to, if the row shows it."""
        text, surplus = self.texts[0], len(cells) - len(self.columns)
        parts = cells[text : text + surplus + 1]
        # Prose has a space after its commas. "John,The lid" is more likely two cells.
        has_seam = any(part[:1].isupper() for part in parts[1:])
        takes_address = any(_ADDRESS.fullmatch(p) and "@" in p and p[0] != " " for p in parts)
        fits = self._plausible(self._joined(cells, text, delimiter))
        others = [
            i
            for i, known in enumerate(self.words[: len(self.columns)])
            if known
            and (has_seam or not fits)
            and not any(i in kind for kind in (self.texts, self.numeric, self.addresses))
            and sum(len(c.split()) for c in cells[i : i + surplus + 1]) <= self.longest[i]
            and self._plausible(self._joined(cells, i, delimiter))
        ]
        if fits and not takes_address and not others:
            # With several text columns, nothing shows which one the commas belong to.
            return text if len(self.texts) == 1 else None
        return others[0] if len(others) == 1 and self.addresses and not fits else None

    def _plausible(self, cells: list[str]) -> bool:
        """A wrong cut leaves words among numbers or addresses, or a cell that opens on a space."""
        return not any(
            (i in self.numeric and not is_numeric(cell) and cell not in self.words[i])
            or (i in self.addresses and not _ADDRESS.fullmatch(cell) and cell not in self.words[i])
            or (cell[0] == " " and i not in self.padded)
            for i, cell in enumerate(cells)
            if cell.strip()
        )
