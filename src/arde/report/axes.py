"""The two ways a report slices reviews: by a column's value, and by period."""

import logging
from collections import Counter
from collections.abc import Iterable
from datetime import date

from arde.core.record import Record
from arde.tables.dates import NO_DATE, DateOrder, Periods, Readings, read_date, settle_order
from arde.tables.table import cell_text
from arde.text.quotes import excerpt

log = logging.getLogger(__name__)

MAX_GROUPS = 100
UNDATED = -1


class Axes:
    def __init__(
        self,
        records: Iterable[Record],
        by: str | None,
        date_column: str | None,
        order: DateOrder | None,
    ) -> None:
        self._by, self._date_column = by, date_column
        values: Counter[str] = Counter()
        dates: Counter[Readings] = Counter()
        for record in records:
            values[self._value(record)] += 1
            dates[self._readings(record)] += 1
        self._groups = {value: i for i, (value, _) in enumerate(values.most_common(MAX_GROUPS))}
        self.groups = [excerpt(value, 80) or "(blank)" for value in self._groups]
        if len(values) > MAX_GROUPS:
            self.groups.append(f"({len(values) - MAX_GROUPS:,} others)")
        self._order = order or settle_order(dates)
        known = {day for cell in dates if (day := self._choose(cell))}
        self.periods = Periods(known, values.total()) if known else None
        self.date_note = self._explain(dates) if date_column else None
        if self.date_note:
            log.warning("%s", self.date_note)

    def _value(self, record: Record) -> str:
        return " ".join(cell_text(record.fields.get(self._by or "")).split())

    def _readings(self, record: Record) -> Readings:
        return read_date(record.fields.get(self._date_column)) if self._date_column else NO_DATE

    def _choose(self, cell: Readings) -> date | None:
        if self._order is None:
            return None
        return cell.day_first if self._order is DateOrder.DAY_FIRST else cell.month_first

    def _explain(self, dates: Counter[Readings]) -> str | None:
        if self._order is None:
            return (
                f"There is no trend, because the column {self._date_column!r} leaves open "
                "whether the day or the month comes first. Add --date-order dmy or mdy."
            )
        if undated := sum(count for cell, count in dates.items() if not self._choose(cell)):
            return (
                f"{undated:,} of {dates.total():,} reviews have no readable date in "
                f"{self._date_column!r}. They count everywhere but in the trend."
            )
        return None

    def place(self, record: Record) -> tuple[int, int]:
        """A record's group and period."""
        day = self._choose(self._readings(record))
        period = self.periods.index(day) if self.periods and day else UNDATED
        return self._groups.get(self._value(record), MAX_GROUPS), period
