"""Refusing a workbook that would not fit in memory, before the reader tries to hold it.

The reader fills the whole rectangle up to the farthest cell, so a tiny file can need gigabytes.
"""

import re
import zipfile
from pathlib import Path
from typing import IO
from xml.parsers import expat

from arde.core.errors import ArdeError
from arde.core.limits import MAX_WORKBOOK_BYTES, MAX_WORKBOOK_CELLS

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)>')


def check_size(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return _check(path, size=path.stat().st_size)
    with zipfile.ZipFile(path) as archive:
        _check(path, size=sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            # Reading to the end also checks that the member is no larger than it claims.
            with archive.open(member) as file:
                if member.filename == "content.xml":
                    _OdsScan(path).read(file)
                else:
                    _scan_xlsx(path, file)
    return None


def _check(path: Path, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    if size > MAX_WORKBOOK_BYTES:
        raise ArdeError(
            f"{path} unpacks to more than the limit of {MAX_WORKBOOK_BYTES / 1e6:,.0f} MB. "
            "Save it as CSV, which has no such limit."
        )
    if rows * columns > MAX_WORKBOOK_CELLS:
        raise ArdeError(
            f"{path} has a sheet that reaches row {rows:,} and column {columns:,}, past the limit "
            f"of {MAX_WORKBOOK_CELLS:,} cells. Delete stray cells, or save it as CSV."
        )


def _column_number(letters: bytes) -> int:
    return sum((char - 64) * int(26**power) for power, char in enumerate(reversed(letters)))


def _scan_xlsx(path: Path, file: IO[bytes]) -> None:
    rows, columns, chunk = 0, 0, b""
    while more := file.read(1 << 20):
        chunk = chunk[-200:] + more
        if cells := _FILLED_CELL.findall(chunk):
            rows = max(rows, *(int(row[:9]) for _, row in cells))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            _check(path, rows=rows, columns=columns)


class _OdsScan:
    """OpenDocument stores a run of equal rows or cells once, with a count."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.row = self.column = self.widest = self.size = 0
        self.row_copies = self.copies = 1

    def read(self, file: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.ParseFile(file)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = self.widest = 0
        elif tag == "table:table-row":
            self.row_copies = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.row_copies, 0
        elif tag.endswith("table-cell"):
            cells = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column, self.copies = self.column + cells, cells * self.row_copies
            if "office:value-type" in attributes:
                self.widest = max(self.widest, self.column)
                _check(self.path, rows=self.row, columns=self.widest)

    def _text(self, text: str) -> None:
        self.size += len(text.strip()) * self.copies
        _check(self.path, size=self.size)
