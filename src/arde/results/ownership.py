"""Telling arde's own outputs, which a run may replace, from a user's files."""

import csv
import mmap
import zipfile
from collections.abc import Callable
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import MADE_BY
from arde.results.flat import is_result_header
from arde.results.json_lines import read_json_lines
from arde.tables.parquet import parquet_rows

_HEADER_BYTES = 1 << 22


def is_own_output(path: Path) -> bool:
    try:
        return _CHECKS.get(path.suffix.lower(), _is_marked)(path)
    except (ArdeError, OSError, ValueError, csv.Error, zipfile.BadZipFile):
        return False


def _is_own_csv(path: Path) -> bool:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return is_result_header(next(csv.reader(file), []))


def _is_own_workbook(path: Path) -> bool:
    """A workbook that another program saved again may hold notes, pivots and further sheets."""
    with zipfile.ZipFile(path) as book:
        # XlsxWriter dates its parts 1980, as Excel does, but Excel shares its strings.
        if "xl/sharedStrings.xml" in book.namelist():
            return False
        for part in book.infolist():
            if part.filename.startswith("xl/worksheets/") and part.date_time[0] == 1980:
                with book.open(part) as sheet:
                    if b"arde_format<" in sheet.read(_HEADER_BYTES):
                        return True
    return False


def _is_own_parquet(path: Path) -> bool:
    return is_result_header(list(next((row for row, _ in parquet_rows(path)), {})))


def _is_own_json_lines(path: Path) -> bool:
    return next(read_json_lines(path), None) is not None


def _is_marked(path: Path) -> bool:
    """A report says who made it in its notes, and a picture in its metadata."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return content.find(MADE_BY.encode()) >= 0


_CHECKS: dict[str, Callable[[Path], bool]] = {
    ".csv": _is_own_csv,
    ".xlsx": _is_own_workbook,
    ".parquet": _is_own_parquet,
    ".jsonl": _is_own_json_lines,
}
