"""Excel and OpenDocument workbooks."""

import logging
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from arde.core.errors import ArdeError
from arde.tables.grid import Line, table_from_grid
from arde.tables.table import Table, cell_text, list_names, name_key
from arde.tables.workbook_size import check_size

log = logging.getLogger(__name__)

_DAMAGE = (zipfile.BadZipFile, zlib.error, ExpatError, EOFError, RuntimeError, ValueError)


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        self.path = path
        try:
            check_size(path)
            with path.open("rb") as file:  # by content: exports often carry the wrong ending
                self._book = CalamineWorkbook.from_filelike(file)
        except (CalamineError, *_DAMAGE) as error:
            raise self._unreadable(error) from None
        self.sheets = self._book.sheet_names
        about = self._book.sheets_metadata
        self.visible = [sheet.name for sheet in about if sheet.visible == SheetVisibleEnum.Visible]

    def _unreadable(self, error: Exception) -> ArdeError:
        return ArdeError(
            f"{self.path} is not a readable workbook: {error}. "
            "Remove any password, and save it again as xlsx or CSV."
        )

    def sheet(self, name: str) -> Any:
        from python_calamine import CalamineError

        try:
            return self._book.get_sheet_by_name(name)
        except CalamineError as error:
            raise self._unreadable(error) from None


def sheet_rows(sheet: Any) -> Iterator[list[str]]:
    """Every row from the first, with cells spelt as in a CSV export."""
    for cells in sheet.iter_rows() if sheet.start else ():
        yield [_spell(cell) for cell in cells]


def _spell(cell: Any) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return cell_text(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def read_workbook(path: Path, sheet_name: str | None, wanted: str | None) -> Table:
    book = Workbook(path)
    if sheet_name is None:
        sheets = {name: book.sheet(name) for name in book.visible or book.sheets}
        used = [name for name, sheet in sheets.items() if sheet.start]
        if not used:
            raise ArdeError(f"{path} is empty. Export or save it again.")
        # A cover or notes sheet may come first; the reviews are on the longest.
        name = max(used, key=lambda name: sheets[name].height)
        if len(used) > 1:
            others = list_names([other for other in used if other != name])
            log.warning(
                "%s: reading the longest sheet, %r, and not %s (see --sheet).", path, name, others
            )
        sheet = sheets[name]
    else:
        sheet = book.sheet(_find_sheet(book, sheet_name))
    done = 0

    def lines() -> Iterator[Line]:
        nonlocal done
        for done, cells in enumerate(sheet_rows(sheet), 1):
            yield Line(f"row {done} of sheet {sheet.name!r}", cells)

    return table_from_grid(str(path), lines(), wanted, lambda: done / (sheet.total_height + 1))


def _find_sheet(book: Workbook, wanted: str) -> str:
    for name in [*(n for n in book.sheets if n == wanted), *book.sheets]:
        if name_key(name) == name_key(wanted):
            return name
    if wanted.isdecimal() and 1 <= int(wanted) <= len(book.sheets):
        return book.sheets[int(wanted) - 1]
    raise ArdeError(
        f"{book.path} has no sheet {wanted!r}. Give --sheet one of: {list_names(book.sheets)}."
    )
