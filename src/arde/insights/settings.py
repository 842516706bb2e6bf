"""What is asked of a set of results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arde.codebook.book import Codebook
from arde.core.record import Cells
from arde.tables.dates import DateOrder, find_date_column
from arde.tables.ratings import find_rating_column
from arde.tables.table import find_column


@dataclass(frozen=True, kw_only=True)
class Settings:
    source: str = ""
    by: str | None = None
    date_column: str | None = None
    date_order: DateOrder | None = None
    rating_column: str | None = None
    codebook: Codebook | None = None
    threads: int | None = None

    def resolved(self, columns: Sequence[str], source: str) -> "Settings":
        """Return these with the columns spelt as the table has them. An unknown one is refused."""
        by, dated, rated = self.by, self.date_column, self.rating_column
        return replace(
            self,
            by=by and find_column(columns, by, source, "--by"),
            date_column=dated and find_column(columns, dated, source, "--date-column"),
            rating_column=rated and find_column(columns, rated, source, "--rating-column"),
        )

    def completed(self, sample: Sequence[Cells]) -> "Settings":
        """Return these resolved, and with the date and rating columns found where not given."""
        columns = list(dict.fromkeys(column for fields in sample for column in fields))
        given = self.resolved(columns, self.source or "The table")
        return replace(
            given,
            date_column=given.date_column or find_date_column(sample),
            rating_column=given.rating_column or find_rating_column(sample),
        )
