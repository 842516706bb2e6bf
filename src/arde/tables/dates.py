"""Reading a column of dates, and grouping them into periods."""

import calendar
import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from arde.tables.table import cell_text

MAX_PERIODS = 36
_DATE_NAME = re.compile(
    r"date|time|created|posted|submitted|published|when|month|day", re.IGNORECASE
)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class Readings(NamedTuple):
    """A cell's date under each order. They differ only for the likes of 03/04/2026."""

    day_first: date | None
    month_first: date | None


NO_DATE = Readings(None, None)


def _from_number(number: float) -> date | None:
    if 30_000 < number < 80_000:  # Excel's count of days
        return date(1899, 12, 30) + timedelta(days=int(number))
    seconds = number / 1000 if number > 1e11 else number
    return date(1970, 1, 1) + timedelta(seconds=seconds) if 5e8 < seconds < 5e9 else None


def _parse(text: str, day_first: bool) -> date | None:
    from dateutil.parser import parse

    try:
        day = parse(text, dayfirst=day_first, ignoretz=True, default=datetime.min).date()
    except (ValueError, ArithmeticError):
        return None
    return day if 1971 <= day.year <= 2200 else None  # neither a missing year nor a filler


def read_date(value: Any) -> Readings:
    text = cell_text(value).strip()[:100].rpartition(" on ")[2]  # "Reviewed in Spain on …"
    if lead := re.match(r"(\d\d?)[-/.] ?\d\d?[-/.]", text):
        # The parser swaps day and month where it must, which would hide the column's order.
        first, (dmy, mdy) = int(lead[1]), (_parse(text, True), _parse(text, False))
        return Readings(
            dmy if dmy and dmy.day == first else None, mdy if mdy and mdy.month == first else None
        )
    is_count = re.fullmatch(r"(?!\d{8}$)\d+(?:\.\d+)?", text)
    found = _from_number(float(text)) if is_count else _parse(text, False)
    return Readings(found, found)


def find_date_column(sample: Sequence[Mapping[str, Any]]) -> str | None:
    """The first column that holds dates, preferring one whose name says so."""
    columns = dict.fromkeys(column for fields in sample for column in fields)
    for column in sorted(columns, key=lambda column: not _DATE_NAME.search(column)):
        cells = [text for fields in sample if (text := cell_text(fields.get(column)).strip())]
        named = _DATE_NAME.search(column)
        # Without a telling name, a bare number is more likely an id or a price.
        likely = [text for text in cells if named or not re.fullmatch(r"\d+(?:\.\d+)?", text)]
        if sum(read_date(text) != NO_DATE for text in likely) > (0.5 if named else 0.9) * len(
            cells
        ):
            return column
    return None


def settle_order(column: Collection[Readings]) -> DateOrder | None:
    """The one order that the whole column allows, or None if it leaves that open or allows none."""
    day_first = any(cell.day_first and not cell.month_first for cell in column)
    month_first = any(cell.month_first and not cell.day_first for cell in column)
    if day_first != month_first:
        return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST
    return (
        DateOrder.DAY_FIRST if all(cell.day_first == cell.month_first for cell in column) else None
    )


def _spell(day: date) -> str:
    return f"{day.day} {calendar.month_abbr[day.month]} {day.year}"


class Periods:
    """The finest unit that covers the dates in at most MAX_PERIODS steps."""

    def __init__(self, dates: Collection[date], reviews: int) -> None:
        self._first, last = min(dates), max(dates)
        self.extent = " to ".join(dict.fromkeys(map(_spell, (self._first, last))))
        most = min(MAX_PERIODS, max(12, reviews // 20))  # thin periods show only noise
        for self.unit in ("day", "week", "month", "quarter", "year"):
            if self.index(last) < most:
                break
        self.labels = [
            self._label(self._number(self._first) + i) for i in range(self.index(last) + 1)
        ]

    def index(self, day: date) -> int:
        return self._number(day) - self._number(self._first)

    def _number(self, day: date) -> int:
        months = day.year * 12 + day.month - 1
        days = day.toordinal() - 1  # day 0 is a Monday
        numbers = {"day": days, "week": days // 7, "month": months, "quarter": months // 3}
        return numbers.get(self.unit, day.year)

    def _label(self, number: int) -> str:
        match self.unit:
            case "day" | "week":
                return _spell(date.fromordinal(number * (7 if self.unit == "week" else 1) + 1))
            case "month":
                return f"{calendar.month_abbr[number % 12 + 1]} {number // 12}"
            case "quarter":
                return f"Q{number % 4 + 1} {number // 4}"
        return str(number)
