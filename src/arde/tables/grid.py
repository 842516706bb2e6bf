"""From rows of cells, as CSV files and workbooks hold them, to a table."""

import logging
from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from arde.core.errors import ArdeError
from arde.tables.header import column_names, filled, find_header, is_numeric
from arde.tables.table import SAMPLE_ROWS, Row, Table
from arde.tables.text_column import choose_text_column

log = logging.getLogger(__name__)


class Line(NamedTuple):
    place: str
    cells: list[str]
    error: str | None = None


def table_from_grid(
    name: str,
    lines: Iterator[Line],
    wanted: str | None,
    share_read: Callable[[], float | None],
    delimiter: str | None = None,
) -> Table:
    # A lone quoted empty cell is how tools write a blank review in a file of one column.
    lines = (line for line in lines if filled(line.cells) or (delimiter and line.cells == [""]))
    sample = list(islice(lines, SAMPLE_ROWS))
    if not sample:
        raise ArdeError(f"{name} is empty. Export or save it again.")
    index = find_header([line.cells for line in sample], wanted)
    if index is None:
        log.info("%s has no header, so its first row is read as a review.", name)
    elif index:
        log.info(
            "%s: the header is on %s; what is above it is left out.", name, sample[index].place
        )
    header, sample = (None, sample) if index is None else (sample[index].cells, sample[index + 1 :])
    columns = column_names(header, [line.cells for line in sample])
    regular = [line.cells for line in sample if not filled(line.cells[len(columns) :])]
    evidence = regular if len(regular) * 2 > len(sample) else [line.cells for line in sample]
    values = [dict(zip(columns, cells, strict=False)) for cells in evidence]
    text_column = choose_text_column(name, columns, values, wanted)
    fitter = _Fitter(name, columns, columns.index(text_column), regular, delimiter)
    rows = (
        fitter.fit(line) for line in chain(sample, lines) if len(columns) == 1 or filled(line.cells)
    )
    return Table(
        name=name, columns=columns, text_column=text_column, rows=rows, share_read=share_read
    )


class _Fitter:
    """Fits a line to the header. Surplus cells are usually a review's unquoted commas."""

    def __init__(
        self,
        name: str,
        columns: list[str],
        text: int,
        regular: list[list[str]],
        delimiter: str | None,
    ) -> None:
        self.name, self.columns, self.text, self.delimiter = name, columns, text, delimiter
        seen = [[c for c in column if c.strip()] for column in zip_longest(*regular, fillvalue="")]
        self.numeric = {i for i, cells in enumerate(seen) if cells and all(map(is_numeric, cells))}
        self.padded = {i for i, cells in enumerate(seen) if any(c.startswith(" ") for c in cells)}
        self.told = False

    def fit(self, line: Line) -> Row:
        cells, error, width = line.cells, line.error, len(self.columns)
        if len(cells) > width:
            stop = self.text + len(cells) - width + 1
            text = (self.delimiter or " ").join(cells[self.text : stop])
            joined = [*cells[: self.text], text, *cells[stop:]]
            only_blanks = not filled(cells[width:])
            can_join = self.delimiter is not None and self._plausible(joined)
            if only_blanks and (self._plausible(cells[:width]) or not can_join):
                cells = cells[:width]
            elif can_join and not error:
                cells = joined
                self._tell(line)
            else:
                error = error or (
                    f"It has {len(cells)} cells, and the header has {width}. "
                    f"Put quotes around any cell that holds {self.delimiter!r}."
                )
                cells = joined
        return Row(line.place, dict(zip_longest(self.columns, cells, fillvalue="")), error)

    def _plausible(self, cells: list[str]) -> bool:
        """A wrong cut leaves words in a column of numbers, or a cell that starts with a space."""
        return not any(
            (i in self.numeric and not is_numeric(cell))
            or (cell[0] == " " and i not in self.padded)
            for i, cell in enumerate(cells)
            if cell.strip()
        )

    def _tell(self, line: Line) -> None:
        if not self.told:
            self.told = True
            log.info(
                "%s: from %s on, unquoted %r are read as part of the column %r.",
                *(self.name, line.place, self.delimiter, self.columns[self.text]),
            )
