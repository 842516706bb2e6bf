"""Excel and OpenDocument workbooks."""

import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from arde.core.errors import ArdeError
from arde.tables.cells import Line
from arde.tables.grid import table_from_grid
from arde.tables.names import is_text_name
from arde.tables.options import ReadOptions
from arde.tables.table import Table, cell_text, list_names, name_key
from arde.tables.workbook_size import SheetSurvey, survey

log = logging.getLogger(__name__)

_RECALCULATE = "Open it in Excel or LibreOffice, and save it again."
_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, RuntimeError, ValueError)


class Workbook:
    def __init__(self, path: Path, name: str | None = None) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        self.name = name or str(path)
        try:
            self.surveys = survey(path, self.name)
            with path.open("rb") as file:  # by content: exports often carry the wrong ending
                self._book = CalamineWorkbook.from_filelike(file)
        except (CalamineError, *_DAMAGE) as error:
            raise self._unreadable(error) from None
        self.sheets = self._book.sheet_names
        about = self._book.sheets_metadata
        self.visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible]

    def _unreadable(self, error: Exception) -> ArdeError:
        return ArdeError(
            f"{self.name} is not a readable workbook: {error}. "
            "Remove any password, and save it again as xlsx or CSV."
        )

    def sheet(self, name: str) -> Any:
        from python_calamine import CalamineError, MergedCellsNotSupported

        self.surveys.get(name, SheetSurvey()).check(self.name)
        try:
            with suppress(MergedCellsNotSupported):
                return self._book.get_sheet_by_name(name, load_merged_cells=True)
            return self._book.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise self._unreadable(error) from None

    def filled_rows(self, name: str) -> int:
        if name in self.surveys and self.surveys[name].filled_rows:
            return self.surveys[name].filled_rows
        return sum(map(bool, sheet_rows(self.sheet(name), blank=False)))


def sheet_rows(sheet: Any, blank: bool = True) -> Iterator[list[str]]:
    """Yield every row, spelt as in a CSV export. Without `blank`, an empty row has no cells."""
    for cells in sheet.iter_rows() if sheet.start else ():
        yield [_spell(cell) for cell in cells] if blank or cells.count("") < len(cells) else []


def _merged_ranges(sheet: Any) -> list[Any]:
    from python_calamine import MergedCellsNotSupported

    try:
        return list(sheet.merged_cell_ranges)
    except MergedCellsNotSupported:  # the library cannot tell those of an OpenDocument file
        return []


def _spell(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell_text(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def read_workbook(path: Path, name: str, options: ReadOptions) -> Table:
    book = Workbook(path, name)
    sheet = book.sheet(
        _longest(book) if options.sheet is None else _find_sheet(book, options.sheet)
    )
    left = sheet.start[1] if sheet.start else 0  # rows begin at the first column in use
    done = 0

    def lines() -> Iterator[Line]:
        nonlocal done
        waiting = sorted(_merged_ranges(sheet), reverse=True)
        last_rows: dict[int, int] = {}  # of the merged cells that began above, by column
        for done, cells in enumerate(sheet_rows(sheet, blank=False), 1):
            while waiting and waiting[-1][0][0] < done - 1:
                (_, column), (last_row, _) = waiting.pop()
                last_rows[column - left] = last_row
            if cells:
                merged = [column for column, last in last_rows.items() if last >= done - 1]
                yield Line(done, f"row {done} of sheet {sheet.name!r}", cells, merged=merged)

    uncalculated = book.surveys.get(sheet.name, SheetSurvey()).uncalculated
    if uncalculated:
        cells = ", ".join(list(uncalculated.values())[:5])
        log.warning("%s has formulas that were never calculated: %s. %s", name, cells, _RECALCULATE)
    table = table_from_grid(name, lines(), options, lambda: done / (sheet.total_height + 1))
    for position, column in enumerate(table.columns, left + 1):
        # With no values to show for itself, the reviews' column may have been passed over.
        is_text = column in table.text_columns or (is_text_name(column) and not options.text_column)
        if is_text and position in uncalculated:
            raise ArdeError(
                f"The column {column!r} of {name} holds formulas with no values, as in "
                f"{uncalculated[position]}. {_RECALCULATE}"
            )
    return table


def _longest(book: Workbook) -> str:
    """Return the visible sheet with the most filled rows: a cover or notes may come first."""
    heights = {name: book.filled_rows(name) for name in book.visible or book.sheets}
    used = [name for name, height in heights.items() if height]
    if not used:
        raise ArdeError(f"{book.name} is empty. Export or save it again.")
    name = max(used, key=heights.__getitem__)
    if len(used) > 1:
        others = list_names([other for other in used if other != name])
        log.warning(
            "%s: reading the longest sheet, %r, and not %s (see --sheet).", book.name, name, others
        )
    return name


def _find_sheet(book: Workbook, wanted: str) -> str:
    for name in [*(n for n in book.sheets if n == wanted), *book.sheets]:
        if name_key(name) == name_key(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(book.sheets):
        return book.sheets[int(wanted) - 1]
    raise ArdeError(
        f"{book.name} has no sheet {wanted!r}. Give --sheet one of: {list_names(book.sheets)}."
    )
