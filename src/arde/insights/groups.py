"""The values of the `--by` column, and those that differ from the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arde.core.types import Array
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS, far_apart, is_unusual, p_values
from arde.tables.column_names import distinct
from arde.tables.table import group_key
from arde.text.quotes import excerpt

MAX_GROUPS = 100
LEAST_GROUP = 10  # a group with fewer reviews is shown, but never ranked


class Contrast(NamedTuple):
    subject: int
    group: int
    complaints: int
    reviews: int
    rest: float


def _natural(key: str) -> tuple[bool, list[tuple[int, str]]]:
    """Return a sorting key under which 9 comes before 10, and a blank last."""
    parts = re.findall(r"\d{1,18}|\D+", key)
    return not key, [(int(part), "") if part.isdecimal() else (10**18, part) for part in parts]


class Groups:
    """The commonest values in natural order, each under its commonest spelling."""

    def __init__(self, cells: Sequence[str], shown: Callable[[str], str] = str) -> None:
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        keys = {}
        for cell, count in Counter(cells).items():
            keys[cell] = group_key(cell)
            spellings[keys[cell]][" ".join(cell.split())] += count
        commonest = sorted(spellings, key=lambda key: -spellings[key].total())[:MAX_GROUPS]
        index = {key: place for place, key in enumerate(sorted(commonest, key=_natural))}
        values = (shown(spellings[key].most_common(1)[0][0]) for key in index)
        self.names = distinct([excerpt(value, 80) or "(blank)" for value in values])
        if len(spellings) > MAX_GROUPS:
            self.names.append(f"({len(spellings) - MAX_GROUPS:,} others)")
        self.of_review = np.array([index.get(keys[cell], MAX_GROUPS) for cell in cells], dtype=int)
        self._index = index

    def place(self, cell: str) -> int:
        """Return the group of another cell of the column, or -1 if no review shares it."""
        others = MAX_GROUPS if len(self.names) > MAX_GROUPS else -1
        return self._index.get(group_key(cell), others)

    def contrasts(self, complainers: Sequence[Array]) -> Iterator[Contrast]:
        """Yield each group's clear differences, given the reviews that complain of each subject."""
        total, sizes = len(self.of_review), np.bincount(self.of_review, minlength=1)
        tested = np.flatnonzero((sizes >= LEAST_GROUP) & (total - sizes >= LEAST_GROUP))
        tested = tested[tested != MAX_GROUPS]
        subjects = [i for i, reviews in enumerate(complainers) if len(reviews) >= LEAST_REVIEWS]
        level = ALARM_RATE / max(1, len(subjects) * len(tested))
        for subject in subjects if len(tested) else ():
            all_hits = len(complainers[subject])
            hits = np.bincount(self.of_review[complainers[subject]], minlength=len(sizes))
            unusual = tested[is_unusual(hits[tested], sizes[tested], all_hits, total)]
            for group in unusual[p_values(hits[unusual], sizes[unusual], all_hits, total) < level]:
                own, size = int(hits[group]), int(sizes[group])
                rest = (all_hits - own) / (total - size)
                if max(own, rest * size) >= LEAST_REVIEWS and far_apart(own / size, rest):
                    yield Contrast(subject, int(group), own, size, rest)
