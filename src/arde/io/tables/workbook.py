"""Excel and OpenDocument workbooks."""

import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arde.errors import ArdeError
from arde.io.tables.grid import Line, table_from_grid
from arde.io.tables.table import Table, cell_text, list_names, name_key
from arde.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS

log = logging.getLogger(__name__)

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')


class Workbook:
    def __init__(self, path: Path) -> None:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        self.path = path
        try:
            _check_size(path)
            with path.open("rb") as file:  # by content: exports often carry the wrong ending
                self._book = CalamineWorkbook.from_filelike(file)
        except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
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


def _check_size(path: Path) -> None:
    """Refuse what would not fit in memory, before the reader tries to hold it."""
    packed = zipfile.is_zipfile(path)
    if not packed:
        return _check_bytes(path, path.stat().st_size)
    with zipfile.ZipFile(path) as archive:
        _check_bytes(path, sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            letters, rows = b"", 0
            # Reading to the end also checks that the member is no larger than it claims.
            with archive.open(member) as file:
                chunk = b""
                while more := file.read(1 << 20):
                    chunk = chunk[-200:] + more
                    if cells := _FILLED_CELL.findall(chunk):
                        letters = max({letters, *(c for c, _ in cells)}, key=lambda c: (len(c), c))
                        rows = max(rows, *(int(row[:9]) for _, row in cells))
            columns = sum((char - 64) * 26**power for power, char in enumerate(reversed(letters)))
            if rows * columns > MAX_WORKBOOK_CELLS:
                raise ArdeError(
                    f"{path} has a sheet that reaches to cell {letters.decode()}{rows}, past the "
                    f"limit of {MAX_WORKBOOK_CELLS:,} cells. Delete stray cells, or save it as CSV."
                )


def _check_bytes(path: Path, size: int) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise ArdeError(
            f"{path} unpacks to {size / 1e6:,.0f} MB, past the limit of "
            f"{MAX_WORKBOOK_BYTES / 1e6:,.0f} MB. Save it as CSV, which has no such limit."
        )
