"""The conclusions, as the package's functions return them and `--json` prints them.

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
    partly_left_out: dict[str, int] = {}  # for each reason, the rows that have such a part


class Effect(Struct):
    """How much higher reviews with a complaint rate, the others and the mix held equal."""

    points: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        return self.low > 0 or self.high < 0


class Quote(Struct):
    row: int
    text: str


class Checked(Struct):
    """How many reviews have a problem, with a 90% interval, from quotes that an analyst judged."""

    count: int
    low: int
    high: int
    judged: int


class Problem(Struct, kw_only=True):
    id: str
    name: str
    suggested: bool  # the codebook that was given lacks it
    complaint_rows: list[int]
    rating_effect: Effect | None
    nps_effect: Effect | None
    quotes: list[Quote]
    checked: Checked | None = None  # never of a theme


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
    checked: Checked | None = None


class Change(Struct, kw_only=True):
    id: str  # of the problem, or else of the theme
    theme: str
    problem: str | None
    kind: Literal["appeared", "rose", "fell"]
    since: date
    period: str  # the one that starts at `since`, in words
    until: date | None  # where a later change ended this one
    before: float  # both under the same mix
    after: float


class Moved(Struct):
    """A complaint whose share of all reviews moved mostly because the mix did."""

    id: str
    theme: str
    problem: str | None
    before: float
    after: float


class MixShift(Struct, kw_only=True):
    """A step in the share of reviews that have one value of a column that is held equal."""

    column: str
    value: str
    since: date
    period: str
    until: date | None
    before: float
    after: float
    complaints: list[Moved]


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
    checked: Checked | None = None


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


class Coder(Struct, kw_only=True):
    """The language model behind the codebook, and its part in these reviews."""

    model: str
    reviews: int  # that it read
    failed: int  # of those, with an answer that was invalid and is not counted
    by_encoder: int  # that it did not read
    agreement: float | None  # the encoder's F1, from 0 to 1, on answers that were held aside


class Insights(Struct, kw_only=True):
    reviews: int  # that every share is a share of
    complaining: int
    rows: RowCounts
    rating: Rating | None
    date_column: str | None
    by: str | None
    held_equal: list[str]  # the columns of the mix, in changes and effects
    ranked_by: Literal["cost", "reviews"]
    fix_first: list[Priority]
    themes: list[Theme]
    changes: list[Change]
    mix_shifts: list[MixShift]
    differences: list[Difference]
    requests: list[Request]
    unexplained_rows: list[int]  # low-rated, with no complaint found
    notes: list[str]
    coder: Coder | None = None


class Side(Struct, kw_only=True):
    name: str
    reviews: int
    complaining: int
    rated: int  # everyone who gave a rating, with a comment or without
    rating: float | None
    nps: float | None


class Gap(Struct, kw_only=True):
    """Side b less side a. `problems`, `mix` and `rest` add up to `gap`."""

    gap: float
    clear: bool
    problems: float
    mix: float
    rest: float


class ComparedProblem(Struct, kw_only=True):
    id: str
    theme: str
    problem: str | None  # None for the theme's complaints that fit no problem
    rows_a: list[int]
    rows_b: list[int]
    share_a: float
    share_b: float
    difference: float  # b less a, with the mix held equal
    clear: bool
    rating_effect: Effect | None
    rating_part: float | None
    nps_part: float | None
    quotes: list[Quote]  # from the side on which it is commoner


class ComparedValue(Struct, kw_only=True):
    """One value of a column of the mix. Its shares are of everyone on a side."""

    column: str
    value: str
    share_a: float
    share_b: float


class Comparison(Struct, kw_only=True):
    a: Side
    b: Side
    held_equal: list[str]
    mix: list[ComparedValue]  # the greatest gain in share first
    scale: Rating | None  # of the whole file
    rating: Gap | None
    nps: Gap | None
    problems: list[ComparedProblem]
    notes: list[str]


class MatchedQuote(Struct, kw_only=True):
    row: int
    text: str  # the sentence
    match: str  # the part of it that matched
    similarity: float | None  # of a near match


class MatchedProblem(Struct, kw_only=True):
    id: str
    theme: str
    problem: str
    reviews: int


class Matches(Struct, kw_only=True):
    reviews: int
    rows: list[int]
    complaint_rows: list[int]  # judged by the clauses that match
    praise_rows: list[int]
    request_rows: list[int]
    problems: list[MatchedProblem]
    quotes: list[MatchedQuote]  # one for each review


class Search(Struct, kw_only=True):
    query: str
    reviews: int  # that were searched
    exact: Matches
    near: Matches  # none of which is also an exact match
    notes: list[str]
