"""Surveying a workbook before the reader holds it, and refusing one that would not fit in memory.

The reader fills the whole rectangle up to the farthest cell, so a tiny file can need gigabytes.
It loads an xlsx file's sheets one by one, and an xls or ods file's all at once.
"""

import posixpath
import re
import struct
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO
from xml.parsers import expat

from arde.core.errors import ArdeError
from arde.core.limits import MAX_UNPACKED_BYTES, MAX_WORKBOOK_CELLS

_CELL = rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>"""
_FILLED_CELL = re.compile(_CELL)
# The last group is the stored value, where it is none or 0.
_FORMULA_CELL = re.compile(
    rb"(%s)\s*<f(?:[^<>]*/>|[^<>]*>[^<]*</f>)\s*(?:<v ?/>|<v>(0?)</v>)?\s*</c>" % _CELL
)
# The record in which a sheet of an xls file states its rows and its columns, each from and to.
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\x01]\0.\0.[\0\x01])\0\0", re.DOTALL)
_XLS_EXTENT = struct.Struct("<IIHH")


@dataclass
class SheetSurvey:
    last_row: int = 0
    last_column: int = 0
    filled_rows: int = 0
    uncalculated: dict[int, str] = field(default_factory=dict)  # a column's first such cell

    def check(self, name: str) -> None:
        if self.last_row * self.last_column > MAX_WORKBOOK_CELLS:
            raise ArdeError(
                f"{name} has a sheet that reaches row {self.last_row:,} and column "
                f"{self.last_column:,}, past the limit of {MAX_WORKBOOK_CELLS:,} cells. "
                "Delete stray cells, or save it as CSV."
            )


def survey(path: Path, name: str) -> dict[str, SheetSurvey]:
    """Return what each sheet of an xlsx file holds, and nothing for other workbooks."""
    if not zipfile.is_zipfile(path):
        _check_bytes(name, path.stat().st_size)
        extents = map(_XLS_EXTENT.unpack, _XLS_DIMENSIONS.findall(path.read_bytes()))
        _check_total(
            name, sum((b - a) * (d - c) for a, b, c, d in extents if a < b and c < d <= 256)
        )
        return {}
    with zipfile.ZipFile(path) as archive:
        _check_bytes(name, sum(member.file_size for member in archive.infolist()))
        sheets, zeros_are_stale = _sheet_members(archive)
        surveys = {}
        for member in archive.infolist():
            # Reading to the end also checks that the member is no larger than it claims.
            with archive.open(member) as file:
                if member.filename == "content.xml":
                    _OdsScan(name).read(file)
                else:
                    surveys[member.filename] = _scan_xlsx(file, zeros_are_stale)
    for other in surveys.keys() - sheets.values():
        surveys[other].check(name)
    return {sheet: surveys[member] for sheet, member in sheets.items() if member in surveys}


def _check_bytes(name: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ArdeError(
            f"{name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:,.0f} MB. "
            "Save it as CSV, which has no such limit."
        )


def _check_total(name: str, cells: int) -> None:
    if cells > MAX_WORKBOOK_CELLS:
        raise ArdeError(
            f"The sheets of {name} together reach past the limit of {MAX_WORKBOOK_CELLS:,} cells. "
            "Delete stray cells, or save it as CSV."
        )


def _elements(archive: zipfile.ZipFile, member: str) -> list[dict[str, str]]:
    """Return the attributes of every element, less their prefixes."""
    found: list[dict[str, str]] = []
    if member in archive.namelist():
        parser = expat.ParserCreate()
        parser.StartElementHandler = lambda _, given: found.append(
            {key.rpartition(":")[2]: value for key, value in given.items()}
        )
        with archive.open(member) as file:
            parser.ParseFile(file)
    return found


def _sheet_members(archive: zipfile.ZipFile) -> tuple[dict[str, str], bool]:
    """Return each sheet's file, and whether the writer left the formulas for Excel to work out."""
    targets = {
        link.get("Id"): posixpath.join("/xl", link.get("Target", "")).lstrip("/")
        for link in _elements(archive, "xl/_rels/workbook.xml.rels")
    }
    book = _elements(archive, "xl/workbook.xml")
    sheets = {e["name"]: targets.get(e["id"], "") for e in book if e.keys() >= {"name", "id"}}
    return sheets, any(element.get("fullCalcOnLoad") in ("1", "true") for element in book)


def _column_number(letters: bytes) -> int:
    return sum((char - 64) * int(26**power) for power, char in enumerate(reversed(letters)))


def _scan_xlsx(file: IO[bytes], zeros_are_stale: bool) -> SheetSurvey:
    found, chunk = SheetSurvey(), b""
    while more := file.read(1 << 20):
        chunk = chunk[-2000:] + more
        cells = _FILLED_CELL.findall(chunk)
        rows = [row for row in map(int, {row for _, row in cells}) if row > found.last_row]
        found.filled_rows += len(rows)
        found.last_row = max([found.last_row, *rows])
        found.last_column = max([found.last_column, *map(_column_number, {c for c, _ in cells})])
        for tag, letters, row, zero in _FORMULA_CELL.findall(chunk) if b"<f" in chunk else ():
            # A formula that gave an empty string is marked as text.
            if zeros_are_stale if zero else b't="str"' not in tag:
                found.uncalculated.setdefault(_column_number(letters), (letters + row).decode())
    return found


class _OdsScan:
    """OpenDocument stores a run of equal rows or cells once, with a count."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.row = self.column = self.size = self.earlier_cells = 0
        self.row_copies = self.copies = 1
        self.sheet = SheetSurvey()

    def read(self, file: IO[bytes]) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.ParseFile(file)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.earlier_cells += self.sheet.last_row * self.sheet.last_column
            self.row, self.sheet = 0, SheetSurvey()
        elif tag == "table:table-row":
            self.row_copies = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.row_copies, 0
        elif tag.endswith("table-cell"):
            cells = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column, self.copies = self.column + cells, cells * self.row_copies
            if "office:value-type" in attributes:
                self._reach()

    def _reach(self) -> None:
        self.sheet.last_row = self.row
        self.sheet.last_column = max(self.sheet.last_column, self.column)
        self.sheet.check(self.name)
        _check_total(self.name, self.earlier_cells + self.row * self.sheet.last_column)

    def _text(self, text: str) -> None:
        self.size += len(text.strip()) * self.copies
        _check_bytes(self.name, self.size)
