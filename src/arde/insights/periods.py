"""Placing reviews in time."""

import calendar
from collections.abc import Sequence
from datetime import date, timedelta

import numpy as np

from arde.core.types import Array
from arde.tables.dates import DateOrder, read_date, settle_order

MAX_PERIODS = 36
UNDATED = -1
_LEAST_GAP_DAYS = 62
_STRAY_SHARE = 0.01


def spell(day: date) -> str:
    return f"{day.day} {calendar.month_abbr[day.month]} {day.year}"


def _spell_range(first: date, last: date) -> str:
    """Return such as "9–15 Dec 2024" or "25 Nov – 1 Dec 2024"."""
    if first == last:
        return spell(last)
    if first.replace(day=1) == last.replace(day=1):
        return f"{first.day}–{spell(last)}"
    return f"{spell(first).removesuffix(f' {last.year}')} – {spell(last)}"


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
        # The first and last period may be partial, and say so.
        ends = [*(start - timedelta(days=1) for start in self.starts[1:]), last]
        self.ranges = list(zip([first, *self.starts[1:]], ends, strict=True))
        self.labels = [self._label(*days) for days in self.ranges]

    def index(self, day: date) -> int:
        return self._number(day) - self._number(self._first)

    def in_words(self, index: int) -> str:
        if self.unit == "week":
            return f"the week of {spell(self.starts[index])}"
        return self.labels[index]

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

    def _label(self, start: date, end: date) -> str:
        match self.unit:
            case "month":
                return f"{calendar.month_abbr[start.month]} {start.year}"
            case "quarter":
                return f"Q{start.month // 3 + 1} {start.year}"
            case "year":
                return str(start.year)
        return _spell_range(start, end)


class Timeline:
    """Each review's date, and its period or UNDATED. `notes` say why any review has none."""

    def __init__(self, cells: Sequence[str], column: str | None, order: DateOrder | None) -> None:
        self.periods: Periods | None = None
        self.of_review = np.full(len(cells), UNDATED)
        self.notes: list[str] = []
        self.dates: list[date | None] = [None] * len(cells)
        self._order = order
        days = self._days(cells, column) if column else np.zeros(0)
        if not days.any():
            return
        first, last = _main_range(days[days > 0])
        inside = (first <= days) & (days <= last)
        self.periods = Periods(date.fromordinal(first), date.fromordinal(last), len(cells))
        distinct, places = np.unique(days[inside], return_inverse=True)
        indices = [self.periods.index(date.fromordinal(day)) for day in distinct]
        self.of_review[inside] = np.array(indices)[places]
        strays = days[(days > 0) & ~inside]
        if len(strays):
            self.notes.append(
                f"Dates far from all the others, such as {spell(date.fromordinal(strays[0]))}, "
                f"may be mistyped and are left out of the trend: {len(strays):,}."
            )

    def read(self, cell: str) -> date | None:
        """Return the date in another cell of the column."""
        return read_date(cell)[self._order is DateOrder.MONTH_FIRST] if self._order else None

    def _days(self, cells: Sequence[str], column: str) -> Array:
        """Return each cell's ordinal day, or 0."""
        readings = {cell: read_date(cell) for cell in set(cells)}
        order = self._order = self._order or settle_order(readings.values())
        if order is None:
            self.notes.append(
                f"There is no trend, because the column {column!r} leaves open whether the day "
                "or the month comes first. Add --date-order dmy or mdy."
            )
            return np.zeros(0)
        self.dates = [readings[cell][order is DateOrder.MONTH_FIRST] for cell in cells]
        days = np.array([day.toordinal() if day else 0 for day in self.dates])
        if not days.all():
            self.notes.append(
                f"{np.sum(days == 0):,} of {len(days):,} reviews have no readable date in "
                f"{column!r}. They count everywhere but in the trend."
            )
        return days
