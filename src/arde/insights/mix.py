"""The mix: the columns, such as the product, whose values are held equal in every comparison."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np

from arde.core.types import Array
from arde.insights.groups import LEAST_GROUP, Groups
from arde.tables.table import FILE_COLUMN, name_key, name_words

_PRODUCT = re.compile(
    r"(?:product|app|application|site|website|brand|company|shop|store|branch|bank|hotel"
    r"|restaurant|airline)(?:name|title|id|code)?|(?:package|item|business)(?:name|id)|asin|sku"
)
_FILE = re.compile(rf"(?:source ?)?{FILE_COLUMN}(?: ?name)?(?: \d+)?")
_PERIOD = re.compile(r"\b(?:date|day|week|month|quarter|year|period|wave)\b")
_PERIOD_IN_NAME = re.compile(
    r"(?:(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|q[1-4]|week[-_ ]?\d\d?)(?![a-z])"
    r"|(?<!\d)20[0-4]\d(?:[-_.]?[0-3]\d){0,2}(?!\d))",
    re.IGNORECASE,
)
_RATING_BAND = re.compile(r"promot[eo]rs?|passives?|detractors?|positive|neutral|negative|")
_STRAGGLERS = 0.05  # of a period's reviews, that may be dated in the next


def is_file_column(name: str) -> bool:
    return _FILE.fullmatch(name_words(name)) is not None


def mix_columns(columns: Iterable[str]) -> list[str]:
    """Return the columns that plainly name a product, an app or a site, and then a source file."""
    found = [name for name in columns if _PRODUCT.fullmatch(name_key(name)) or is_file_column(name)]
    return sorted(found, key=is_file_column)


@dataclass(frozen=True)
class Mix:
    columns: dict[str, Groups]
    people: int

    def strata(self, names: Iterable[str] | None = None) -> Array:
        """Return a number for each person's values in these columns, or else in all of them.

        Rare values share one, as they would have nobody to be compared with.
        """
        values = [np.zeros(self.people, dtype=int)]
        values += [self.columns[n].of_review for n in (self.columns if names is None else names)]
        strata = np.unique(values, axis=1, return_inverse=True)[1].ravel()
        strata[np.bincount(strata)[strata] < LEAST_GROUP] = -1
        return np.asarray(np.unique(strata, return_inverse=True)[1])


def read_mix(columns: Mapping[str, Sequence[str]], dates: Sequence[date | None]) -> Mix:
    """Return the mix of these columns, less those that would hide what is being measured."""
    days = np.array([day.toordinal() if day else 0 for day in dates], dtype=int)
    held = {}
    for name, cells in columns.items():
        if is_file_column(name):  # bank-may.csv and bank-june.csv have one source
            sources = {cell: _PERIOD_IN_NAME.sub("*", cell) for cell in set(cells)}
            groups = Groups([sources[cell] for cell in cells])
        else:
            groups = Groups(cells)
        if not (
            len(groups.names) < 2
            or all(_RATING_BAND.fullmatch(cell.strip().casefold()) for cell in set(cells))
            or _stands_for_period(name, cells, groups, days)
        ):
            held[name] = groups
    return Mix(held, len(dates))


def _stands_for_period(name: str, cells: Sequence[str], groups: Groups, days: Array) -> bool:
    if is_file_column(name) or _PERIOD.search(name_words(name)):
        return _follow_each_other(groups.of_review, days)
    # A column that only the later exports have tells nothing about the earlier ones.
    is_blank = np.array([not cell.strip() for cell in cells])
    return is_blank.sum() >= LEAST_GROUP and _follow_each_other(is_blank, days)


def _follow_each_other(values: Array, days: Array) -> bool:
    """Return whether each value's reviews end where the next one's begin."""
    spans = sorted(
        np.quantile(days[(values == value) & (days > 0)], [_STRAGGLERS, 1 - _STRAGGLERS]).tolist()
        for value in np.unique(values[days > 0])
    )
    return len(spans) > 1 and all(end <= start for (_, end), (start, _) in pairwise(spans))
