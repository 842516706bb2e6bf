"""What is asked of a set of results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from arde.codebook.book import Codebook
from arde.core.errors import ArdeError
from arde.core.record import Cells
from arde.insights.mix import mix_columns
from arde.tables.dates import DateOrder, find_date_column
from arde.tables.ratings import find_rating_column
from arde.tables.scale import NO_SCALE, Scale, read_scale
from arde.tables.scale_choice import RatingTally, decide_scale
from arde.tables.table import find_column


@dataclass(frozen=True, kw_only=True)
class Settings:
    source: str = ""
    by: str | None = None
    held: tuple[str, ...] = ()  # the columns of the mix, as they were found
    compared: tuple[str, ...] = ()  # further columns to keep, for the sides of a comparison
    date_column: str | None = None
    date_order: DateOrder | None = None
    rating_column: str | None = None
    rating_scale: str | None = None  # as the user gave it: "1-5", "5-1" or "none"
    scale: Scale | None = None  # as it was decided
    is_rating_chosen: bool = False  # by a flag or a survey's question, so results must keep it
    codebook: Codebook | None = None
    threads: int | None = None
    keep_personal_data: bool = False

    def resolved(self, columns: Sequence[str], source: str) -> "Settings":
        """Return these with the columns spelt as the table has them. An unknown one is refused."""
        by, dated, rated = self.by, self.date_column, self.rating_column
        return replace(
            self,
            by=by and find_column(columns, by, source, "--by"),
            compared=tuple(find_column(columns, c, source, "--between") for c in self.compared),
            date_column=dated and find_column(columns, dated, source, "--date-column"),
            rating_column=rated and find_column(columns, rated, source, "--rating-column"),
        )

    def completed(self, sample: Sequence[Cells]) -> "Settings":
        """Return these resolved, and with the date, rating and mix found where not given."""
        columns = list(dict.fromkeys(column for fields in sample for column in fields))
        given = self.resolved(columns, self.source or "The table")
        dated = replace(given, date_column=given.date_column or find_date_column(sample))
        rated = dated.rated_by(given.rating_column or find_rating_column(sample))
        held = [given.by] if given.by else mix_columns(columns)
        measured = rated.date_column, rated.rating_column
        return replace(rated, held=tuple(column for column in held if column not in measured))

    def rated_by(self, column: str | None) -> "Settings":
        """Return these with this rating column, unless the scale says that there is none."""
        if self.rating_scale is None:
            return replace(self, rating_column=column)
        if read_scale(self.rating_scale) is None:
            return replace(self, rating_column=None)
        if column is None:
            raise ArdeError("No rating column was found for the scale. Give --rating-column too.")
        return replace(self, rating_column=column)

    def scaled(self, tally: RatingTally) -> "Settings":
        """Return these with the scale decided, or with no rating if nobody gave one."""
        scale = decide_scale(tally, read_scale(self.rating_scale or NO_SCALE))
        if scale is None:
            return replace(self, rating_column=None, rating_scale=NO_SCALE)
        return replace(self, scale=scale)
