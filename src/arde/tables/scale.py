"""A rating's scale, and the value that each cell has on it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from arde.core.errors import ArdeError, shorten
from arde.tables.ratings import read_mark

NO_SCALE = "none"
_ENDS = re.compile(r"(-?\d{1,3}) ?(?:-|–|to|\.\.) ?\+?(-?\d{1,3})")


@dataclass(frozen=True)
class Scale:
    worst: int
    best: int
    labels: Mapping[float, float] = field(default_factory=dict)  # a label's strength → its value
    is_converted: bool = False  # some cells are out of another number

    def __str__(self) -> str:
        if self.is_two_valued:
            return "as good or bad"
        order = "" if self.higher_is_better else ", where the lowest is best"
        return f"on a scale of {self.lowest} to {self.highest}{order}"

    @property
    def ends(self) -> str:
        """Return what `read_scale` reads. Excel would make a date of "1-5"."""
        return f"{self.worst} to {self.best}"

    @property
    def lowest(self) -> int:
        return min(self.worst, self.best)

    @property
    def highest(self) -> int:
        return max(self.worst, self.best)

    @property
    def higher_is_better(self) -> bool:
        return self.best > self.worst

    @property
    def is_two_valued(self) -> bool:
        return (self.worst, self.best) == (0, 1)

    def value(self, cell: object) -> float | None:
        """Return a cell's rating. One that is off the scale, such as 9 among stars, is none."""
        mark = read_mark(cell)
        if mark is None:
            return None
        if mark.number is None:
            return None if mark.strength is None else self.labels.get(mark.strength)
        number = mark.number
        if mark.out_of and mark.out_of != self.highest and 0 < number <= mark.out_of:
            number = max(self.lowest, number * self.highest / mark.out_of)
        is_half_star = number == 0.5 and self.worst == 1
        return number if self.lowest <= number <= self.highest or is_half_star else None


def read_scale(given: str) -> Scale | None:
    """Return the scale that "1-5" or "5-1" names, with the worst first. "none" names none."""
    text = str(given).strip().casefold()
    if text == NO_SCALE:
        return None
    ends = _ENDS.fullmatch(text)
    if not ends or int(ends[1]) == int(ends[2]):
        raise ArdeError(
            f"The rating scale is {shorten(given)}. Give the worst rating and then the best, as "
            f"in 1-5, 0-10, 0-100 or 5-1, or {NO_SCALE}."
        )
    return Scale(int(ends[1]), int(ends[2]))
