"""Reading a column of dates, and grouping them into periods."""

import calendar
import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, timedelta
from enum import StrEnum
from typing import Any, NamedTuple

from arde.tables.table import cell_text

MAX_PERIODS = 36
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DATE_NAME = re.compile(
    r"date|time|created|posted|submitted|published|when|month|day", re.IGNORECASE
)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d{1,2})(?:[-/.](\d{1,2}))?(?:$|[T\s,])")
_YEAR_LAST = re.compile(r"(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})(?:$|[T\s,])")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_NAMED = [
    re.compile(rf"\b{_DAY}[ -](?:of )?{_MONTH}[ ,-]+(?P<year>\d{{4}}|\d\d)\b", re.IGNORECASE),
    re.compile(rf"\b{_MONTH}[ -](?:{_DAY}[ ,-]+)?(?P<year>\d{{4}})\b", re.IGNORECASE),
]


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class Readings(NamedTuple):
    """A cell's date under each order. They differ only for the likes of 03/04/2026."""

    day_first: date | None
    month_first: date | None


NO_DATE = Readings(None, None)


def _date(year: int, month: int, day: int) -> date | None:
    year += 0 if year >= 100 else 2000 if year < 70 else 1900
    try:
        return date(year, month, day) if 1971 <= year <= 2200 else None  # not "no date" fillers
    except ValueError:
        return None


def _from_number(number: float) -> date | None:
    if 19_000_000 < number < 22_000_000:
        return _date(int(number) // 10_000, int(number) // 100 % 100, int(number) % 100)
    if 30_000 < number < 80_000:  # Excel's count of days
        return date(1899, 12, 30) + timedelta(days=int(number))
    seconds = number / 1000 if number > 1e11 else number
    return date(1970, 1, 1) + timedelta(seconds=seconds) if 5e8 < seconds < 5e9 else None


def read_date(value: Any) -> Readings:
    text = cell_text(value).strip()[:100]
    found = None
    if match := _YEAR_LAST.match(text):
        first, second, year = map(int, match.groups())
        return Readings(_date(year, second, first), _date(year, first, second))
    if match := _YEAR_FIRST.match(text):
        found = _date(int(match[1]), int(match[2]), int(match[3] or 1))
    elif re.fullmatch(r"\d+(?:\.\d+)?", text):
        found = _from_number(float(text))
    elif match := _NAMED[0].search(text) or _NAMED[1].search(text):
        month = _MONTHS.index(match["month"].lower()) + 1
        found = _date(int(match["year"]), month, int(match["day"] or 1))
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
