"""What a codebook lists. Each field is a key of its file."""

from typing import Annotated

from msgspec import Meta, Struct

OTHER = "(other)"  # the id and name of the theme for what fits no other


class Entry(Struct, kw_only=True):
    name: str
    merged_into: str | None = None  # the id under which its findings are counted
    ignore: bool = False
    # An entry takes only what those of earlier rounds leave, so a new one changes no old count.
    round: Annotated[int, Meta(ge=1)] = 1
    examples: list[str] = []  # clauses, compared by meaning


class Theme(Entry, kw_only=True):
    general: bool = False  # it takes verdicts on the whole, and never leads
    keywords: list[str] = []  # a person's words and phrases, which also count where they occur
    reviews: list[str] = []  # whole reviews that a person coded with it
    topic: str | None = None  # findings that were stored with this topic stay here

    @property
    def is_own(self) -> bool:
        """Return whether a person described it, as against arde finding it."""
        return bool(self.keywords or self.reviews or self.topic)


class Check(Struct, kw_only=True):
    """How many reviews have a problem, as estimated from an analyst's answers about a sample."""

    count: int
    low: int  # with `high`, a 90% interval
    high: int
    judged: int
    # It holds only for these reviews, and while the same problems are merged into this one.
    reviews: str  # their fingerprint
    parts: list[str] = []


class Problem(Entry, kw_only=True):
    theme: str = OTHER
    request: bool = False  # it is listed under what customers ask for
    within: str | None = None  # it takes only findings that this theme's own words take
    definition: str | None = None
    # It takes only that problem's findings that are nearer to `examples` than to `rather_than`.
    split_from: str | None = None
    rather_than: list[str] = []
    checked: Check | None = None
    pins: list[str] = []
    learnt: list[str] = []  # clauses that a language model coded with it
    threshold: Annotated[float, Meta(ge=0, le=1)] | None = None  # for joining it

    @property
    def prototype(self) -> list[str]:
        """Return the texts that it is matched by. Its name is never one, so that it may change."""
        return [*self.examples, *filter(None, [self.definition]), *self.learnt]


class Options(Struct, kw_only=True):
    threshold: Annotated[float, Meta(ge=0, le=1)] | None = None  # for joining a theme
    subjects: list[str] = []  # names of the thing reviewed, which decide no group
    pins: list[str] = []  # clauses that are in no problem
    uncoded: list[str] = []  # whole reviews that a person coded with no theme


class Coding(Struct, kw_only=True):
    """What language models have decided. `decisions.py` reads and writes it."""

    models: list[str] = []
    agreement: float | None = None  # the local encoder's F1 on answers that were held aside
    files: list[str] = []  # a key for each set of reviews that a model wrote the problems for
    problems: list[str] = []  # ids, in the order in which a model was first shown them
    decisions: str = ""
