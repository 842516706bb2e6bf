"""A row of a CSV file or a sheet, and the kinds of cell in it."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}"
_NUMBER_OR_DATE = re.compile(
    r"[\s+$€£-]*\d[\d\s.,:/TZ+-]*(?:%|[ap]m|utc|stars?)?\s*"
    rf"|\s*(?:[a-z]{{3}},? |\d\d?[ -])?{_MONTH}[ -]\d[\d\s,:+-]*(?:[ap]m)?\s*",
    re.IGNORECASE,
)


class Line(NamedTuple):
    number: int  # of the line in its file, or the row in its sheet
    place: str
    cells: list[str]
    error: str | None = None
    merged: Collection[int] = ()  # the cells that are merged with the one above


def is_numeric(cell: str) -> bool:
    """Return whether a cell is a number, an amount or a date."""
    return len(cell) < 60 and _NUMBER_OR_DATE.fullmatch(cell) is not None


def filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def spelling(cells: Sequence[str]) -> tuple[str, ...]:
    """Return what is equal for two rows that say the same."""
    return tuple(cell.casefold() for cell in filled(cells))
