"""Placing reviews in time."""

import calendar
from collections.abc import Sequence
from datetime import date

import numpy as np

from arde.core.types import Array
from arde.tables.dates import DateOrder, read_date, settle_order

MAX_PERIODS = 36
UNDATED = -1
_LEAST_GAP_DAYS = 62
_STRAY_SHARE = 0.01


def spell(day: date) -> str:
    return f"{day.day} {calendar.month_abbr[day.month]} {day.year}"


def _main_range(days: Array) -> tuple[int, int]:
    """Return the first and last day, less the few that a long gap parts from all the others."""
    days = np.sort(days)
    few = int(np.ceil(_STRAY_SHARE * len(days))) if len(days) >= 10 else 0
    longest = max(_LEAST_GAP_DAYS, (days[-1 - few] - days[few]) // 4)
    gaps = np.flatnonzero(np.diff(days) > longest)
    first = max(gaps[gaps < few] + 1, default=0)
    last = min(gaps[gaps >= len(days) - 1 - few], default=-1)
    return int(days[first]), int(days[last])


class Periods:
    """The finest unit that covers a range of dates in at most MAX_PERIODS steps."""

    def __init__(self, first: date, last: date, reviews: int) -> None:
        self._first = first
        self.extent = " to ".join(dict.fromkeys(map(spell, (first, last))))
        most = min(MAX_PERIODS, max(12, reviews // 20))  # thin periods show only noise
        for self.unit in ("day", "week", "month", "quarter", "year"):
            if self.index(last) < most:
                break
        self.starts = [self._start(self._number(first) + i) for i in range(self.index(last) + 1)]
        self.labels = [self._label(start) for start in self.starts]

    def index(self, day: date) -> int:
        return self._number(day) - self._number(self._first)

    def in_words(self, index: int) -> str:
        return "the week of " * (self.unit == "week") + self.labels[index]

    def _number(self, day: date) -> int:
        months = day.year * 12 + day.month - 1
        days = day.toordinal() - 1  # day 0 is a Monday
        numbers = {"day": days, "week": days // 7, "month": months, "quarter": months // 3}
        return numbers.get(self.unit, day.year)

    def _start(self, number: int) -> date:
        if self.unit in ("day", "week"):
            return date.fromordinal(number * (7 if self.unit == "week" else 1) + 1)
        year, month = divmod(number * {"month": 1, "quarter": 3, "year": 12}[self.unit], 12)
        return date(year, month + 1, 1)

    def _label(self, start: date) -> str:
        match self.unit:
            case "month":
                return f"{calendar.month_abbr[start.month]} {start.year}"
            case "quarter":
                return f"Q{start.month // 3 + 1} {start.year}"
            case "year":
                return str(start.year)
        return spell(start)


class Timeline:
    """Each review's period, or UNDATED. `notes` say why any review has none."""

    def __init__(self, cells: Sequence[str], column: str | None, order: DateOrder | None) -> None:
        self.periods: Periods | None = None
        self.of_review = np.full(len(cells), UNDATED)
        self.notes: list[str] = []
        days = self._days(cells, column, order) if column else np.zeros(0)
        if not days.any():
            return
        first, last = _main_range(days[days > 0])
        inside = (first <= days) & (days <= last)
        self.periods = Periods(date.fromordinal(first), date.fromordinal(last), len(cells))
        self.of_review[inside] = [self.periods.index(date.fromordinal(d)) for d in days[inside]]
        strays = days[(days > 0) & ~inside]
        if len(strays):
            self.notes.append(
                f"Dates far from all the others, such as {spell(date.fromordinal(strays[0]))}, "
                f"may be mistyped and are left out of the trend: {len(strays):,}."
            )

    def _days(self, cells: Sequence[str], column: str, order: DateOrder | None) -> Array:
        """Return each cell's ordinal day, or 0."""
        readings = {cell: read_date(cell) for cell in set(cells)}
        order = order or settle_order(readings.values())
        if order is None:
            self.notes.append(
                f"There is no trend, because the column {column!r} leaves open whether the day "
                "or the month comes first. Add --date-order dmy or mdy."
            )
            return np.zeros(0)
        chosen = (readings[cell][order is DateOrder.MONTH_FIRST] for cell in cells)
        days = np.array([day.toordinal() if day else 0 for day in chosen])
        if not days.all():
            self.notes.append(
                f"{np.sum(days == 0):,} of {len(days):,} reviews have no readable date in "
                f"{column!r}. They count everywhere but in the trend."
            )
        return days
