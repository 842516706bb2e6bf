"""The conclusions, as `arde.find_insights` returns them and `arde insights --json` prints them.

Every list of rows holds the result file's `row` numbers, in order and each once.
"""

from datetime import date
from typing import Literal

from msgspec import Struct


class RowCounts(Struct):
    total: int = 0
    blank: int = 0
    unreadable: int = 0  # in a language that the model cannot read
    failed: int = 0
    copies: int = 0  # the same review as another row
    duplicates: int = 0  # the same text as an earlier row; unlike the others, these are counted


class Effect(Struct):
    """How much higher reviews with a complaint rate, the other complaints held equal."""

    points: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0


class Quote(Struct):
    row: int
    text: str


class Problem(Struct, kw_only=True):
    id: str
    name: str
    suggested: bool  # the codebook that was given lacks it
    complaint_rows: list[int]
    rating_effect: Effect | None
    nps_effect: Effect | None
    quotes: list[Quote]


class Theme(Problem, kw_only=True):
    general: bool
    praise_rows: list[int]
    request_rows: list[int]
    praise_quotes: list[Quote]
    problems: list[Problem]


class Priority(Struct, kw_only=True):
    """A problem, or a theme whose complaints form none."""

    id: str
    theme: str
    problem: str | None
    reviews: int
    rating_effect: Effect | None
    cost: float | None  # share of reviews times effect: points off the average rating
    quotes: list[Quote]


class Change(Struct, kw_only=True):
    id: str  # of the problem, or else of the theme
    theme: str
    problem: str | None
    kind: Literal["appeared", "rose", "fell"]
    since: date
    period: str  # the one that starts at `since`, in words
    until: date | None  # where a later change ended this one
    before: float
    after: float


class Difference(Struct, kw_only=True):
    """A value of `--by` whose share of reviews with a complaint differs from the rest's."""

    id: str | None
    value: str
    theme: str | None  # None for complaints of any kind
    problem: str | None
    complaints: int
    reviews: int
    share: float
    rest: float


class Request(Struct, kw_only=True):
    id: str
    name: str
    theme: str
    suggested: bool
    rows: list[int]
    quotes: list[Quote]


class Nps(Struct, kw_only=True):
    score: float
    promoters: int
    passives: int
    detractors: int


class Rating(Struct, kw_only=True):
    column: str
    reviews: int  # everyone who gave a rating
    without_comment: int  # of those, who wrote nothing that could be read
    mean: float
    worst: int
    best: int
    unit: Literal["star", "point", "share"]  # a share is of good ratings, where there are two
    higher_is_better: bool
    nps: Nps | None


class Insights(Struct, kw_only=True):
    reviews: int  # that every share is a share of
    complaining: int
    rows: RowCounts
    rating: Rating | None
    date_column: str | None
    by: str | None
    ranked_by: Literal["cost", "reviews"]
    fix_first: list[Priority]
    themes: list[Theme]
    changes: list[Change]
    differences: list[Difference]
    requests: list[Request]
    unexplained_rows: list[int]  # low-rated, with no complaint found
    notes: list[str]
