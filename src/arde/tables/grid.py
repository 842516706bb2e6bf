"""From rows of cells, as CSV files and workbooks hold them, to a table."""

import logging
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
    kept_lines = without_furniture(name, kept, header, fitter.texts, fitter.numeric)
    return Table(
        name=name,
        columns=columns,
        text_columns=texts,
        rows=map(fitter.fit, kept_lines),
        share_read=share_read,
        header_place=header[0].place if header else None,
        questions=questions,
        passed_over=others,
        sample=values,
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
        self.words = [{cell for cell in cells if not is_numeric(cell)} for cells in seen]
        self.padded = {i for i, cells in enumerate(seen) if any(c.startswith(" ") for c in cells)}
        self.told = False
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
        cells, width, text = line.cells, len(self.columns), self.texts[0]
        stop = text + len(cells) - width + 1
        joined = [*cells[:text], delimiter.join(cells[text:stop]), *cells[stop:]]
        # With several text columns, nothing shows which one the commas belong to.
        can_join = len(self.texts) == 1 and self._plausible(joined)
        if not filled(cells[width:]) and (self._plausible(cells[:width]) or not can_join):
            return cells[:width], line.error
        if line.error or not can_join:
            return joined, line.error or (
                f"It has {len(cells)} cells, and the header has {width}. "
                f"Put quotes around any cell that holds {delimiter!r}."
            )
        if not self.told:
            self.told = True
            log.info(
                "%s: from %s on, unquoted %r are read as part of the column %r.",
                *(self.name, line.place, delimiter, self.columns[text]),
            )
        return joined, None

    def _plausible(self, cells: list[str]) -> bool:
        """A wrong cut leaves words in a column of numbers, or a cell that starts with a space."""
        return not any(
            (i in self.numeric and not is_numeric(cell) and cell not in self.words[i])
            or (cell[0] == " " and i not in self.padded)
            for i, cell in enumerate(cells)
            if cell.strip()
        )
