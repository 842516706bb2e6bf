"""The rating's column and scale as results keep them, for a later run that is given neither."""

from collections.abc import Sequence
from dataclasses import replace

from arde.core.errors import ArdeError, shorten
from arde.core.record import Cells, Record
from arde.insights.settings import Settings
from arde.tables.ratings import find_rating_column
from arde.tables.scale import NO_SCALE, read_scale
from arde.tables.table import FILE_COLUMN, cell_text, name_key


class StoredRating:
    """What the first record keeps, where no flag says otherwise. The others must agree with it."""

    def __init__(self, asked: Settings, first: Record, sample: Sequence[Cells]) -> None:
        self._asked, self._first, self._sample = asked, first, sample
        self._agreed = {(first.rating_column, first.rating_scale)}
        column, scale = self._choice(first)
        self.settings = replace(asked, rating_column=column, rating_scale=scale)

    def check(self, record: Record) -> None:
        """Refuse joined results of which only some would be read as they were at first."""
        stored = record.rating_column, record.rating_scale
        if stored in self._agreed:
            return
        (column, scale), (other, its_scale) = map(self._reading, (self._first, record))
        is_same_column = name_key(column or "") == name_key(other or "")
        if not is_same_column or scale != its_scale:
            flags = "--rating-scale" if is_same_column else "--rating-column and --rating-scale"
            raise ArdeError(
                f"These results do not agree on their ratings: {self._said(self._first)}, and "
                f"{self._said(record)}. If they share one scale, give {flags}. Otherwise read "
                f"them apart, or give --rating-scale {NO_SCALE}."
            )
        self._agreed.add(stored)

    def _choice(self, record: Record) -> tuple[str | None, str | None]:
        """Return the column and the scale. A stored scale holds only for its own column."""
        column, scale = self._asked.rating_column, self._asked.rating_scale
        if scale is not None and read_scale(scale) is None:
            return column, scale
        if scale is None and (
            not column or name_key(column) == name_key(record.rating_column or "")
        ):
            scale = record.rating_scale
        return column or record.rating_column, scale

    def _reading(self, record: Record) -> tuple[str | None, str | None]:
        column, scale = self._choice(record)
        return column or find_rating_column(self._sample), scale

    def _said(self, record: Record) -> str:
        column, scale = self._reading(record)
        where = cell_text(record.fields.get(FILE_COLUMN)) or f"row {record.row:,}"
        kept = f"the scale {scale}" if scale else "no scale"
        return f"{shorten(where)} has {kept}" + (f" for {shorten(column)}" if column else "")
