"""Deciding a rating's scale from its whole column: the name, the cells and the reviews' tone."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

from arde.core.errors import ArdeError, UnsettledError, shorten
from arde.core.record import Cells
from arde.tables.rating_words import strength_of, tone_of
from arde.tables.ratings import CODES, Mark, asks_for_verdict, is_unrated, read_mark
from arde.tables.scale import NO_SCALE, Scale
from arde.tables.table import FILE_COLUMN, cell_text, name_words

_ENOUGH = 30  # ratings, among which a scale's top would be expected to occur
_SURE_P, _POSSIBLE_P = 1e-3, 0.05
_STARS = re.compile(r"\b(?:stars?|sterne|étoiles|estrellas)\b")
_NPS = re.compile(r"\bnps\b|net promoter")
_EITHER_WAY = re.compile(r"\b(?:grade|rank|schulnote)\b")
_RANGE = re.compile(r"(?<![\w.-])([01]) ?(?:-|–|to|bis|à|a) ?([3-7]|10|20|100)\b(?![.-]\d)")
_OUT_OF = re.compile(r"(?:out of |(?<!\d)/ ?)(5|10|20|100)\b")
_ANCHOR = re.compile(
    r"\b(\d{1,3}) ?(?:=|is|being|means|\() ?(?:the )?"
    r"((?:(?!and\b)[^\W\d]+ ){0,3}?[^\W\d]+)(?= ?(?:[,;.)?]|and\b|to\b|\d|$))"
)
_ENDS = {"best": 1, "highest": 1, "worst": -1, "lowest": -1}


class RatingTally:
    """Every cell of a rating column, counted by its file and by the tone of its review."""

    def __init__(self, column: str, question: str | None = None) -> None:
        self.column = column
        self.name = question or column
        self.by_file: dict[str, Counter[tuple[str, int]]] = defaultdict(Counter)

    def add(self, fields: Cells, texts: Iterable[str]) -> None:
        if cell := cell_text(fields.get(self.column))[:100].strip():
            tone = tone_of(" ".join(text[:300] for text in texts))
            self.by_file[cell_text(fields.get(FILE_COLUMN))][cell, tone] += 1

    def counts(self) -> Counter[tuple[str, int]]:
        counts: Counter[tuple[str, int]] = Counter()
        for own in self.by_file.values():
            counts.update(own)
        return counts


class _Marks:
    """The cells that are ratings, with how often each occurs."""

    def __init__(self, tally: RatingTally, counts: Counter[tuple[str, int]]) -> None:
        self.column, self.name = tally.column, tally.name.casefold().replace("_", " ")
        self.words = name_words(tally.name)
        self.toned: Counter[tuple[Mark, int]] = Counter()
        self.all: Counter[Mark] = Counter()
        self.bare: Counter[float] = Counter()  # the numbers that have no denominator
        for (cell, tone), count in counts.items():
            if mark := read_mark(cell):
                self.toned[mark, tone] += count
                self.all[mark] += count
                if mark.number is not None and not mark.out_of:
                    self.bare[mark.number] += count
        self.are_stars = bool(_STARS.search(self.words)) or any(m.is_stars for m in self.all)

    def tone(self, number: float) -> int:
        """Return by how many the praising reviews with this rating outnumber the blaming ones."""
        return sum(n * tone for (mark, tone), n in self.toned.items() if mark.number == number)

    def doubt(self, cause: str, *scales: str) -> ArdeError:
        return UnsettledError(
            f"The scale of the ratings in {shorten(self.column)} is in doubt: {cause}. Give "
            f"--rating-scale the worst rating and then the best, such as {' or '.join(scales)}. "
            f"If these are not ratings, give it {NO_SCALE}.",
            scales,
        )


def decide_scale(tally: RatingTally, given: Scale | None = None) -> Scale | None:
    """Return the column's scale, or None if nobody gave a rating. A doubt is the user's."""
    counts = tally.counts()
    marks = _Marks(tally, counts)
    if not marks.all:
        if other := next((cell for cell, _ in counts if not is_unrated(cell)), None):
            raise ArdeError(
                f"The column {tally.column!r} holds no rating, only values such as "
                f"{shorten(other)}. Give --rating-column another column, or --rating-scale "
                f"{NO_SCALE}."
            )
        return None
    levels = _levels({m.strength for m in marks.all if m.number is None and m.strength is not None})
    tops: Counter[int] = Counter()
    for mark, count in marks.all.items():
        if mark.out_of:
            tops[mark.out_of] += count
    if given:
        scale = given
    elif tops or marks.bare:
        scale = _directed(_range(marks, tops), marks)
        _check_fit(marks, scale)
        _check_files(tally, marks, scale)
    else:
        scale = levels
    scale = replace(
        scale,
        labels=_placed(levels, scale),
        is_converted=any(top != scale.highest for top in tops),
    )
    cells = [(cell, n) for (cell, _), n in counts.items() if read_mark(cell)]
    if given and 2 * sum(n for cell, n in cells if scale.value(cell) is None) > marks.all.total():
        example = next(cell for cell, _ in cells if scale.value(cell) is None)
        raise ArdeError(
            f"Most ratings in {shorten(tally.column)}, such as {shorten(example)}, are not from "
            f"{scale.lowest} to {scale.highest}. Correct --rating-scale."
        )
    return scale


def _levels(strengths: set[float]) -> Scale:
    """Return the scale of these labels: two values, three, or five and more."""
    if strengths <= {-1, 1}:
        return Scale(0, 1, {s: float(s > 0) for s in strengths})
    if strengths <= {-1, 0, 1}:
        return Scale(1, 3, {s: s + 2 for s in strengths})
    ordered, top = sorted(strengths), max(5, len(strengths))
    values = [3.0 + (s > 0) + (s > 1) - (s < 0) - (s < -1) + top - 5 for s in ordered]
    # Two labels of about one strength, such as "Very good" and "Excellent", are two steps.
    for index in reversed(range(len(values) - 1)):
        values[index] = min(values[index], values[index + 1] - 1)
    values = [max(value, place) for place, value in enumerate(values, 1)]
    return Scale(1, top, dict(zip(ordered, values, strict=True)))


def _placed(levels: Scale, scale: Scale) -> dict[float, float]:
    """Return the labels' values on another scale."""
    if (levels.best, abs(scale.best - scale.worst)) == (3, 4):  # the middle three of five
        levels = Scale(1, 5, {strength: value + 1 for strength, value in levels.labels.items()})
    step = (scale.best - scale.worst) / (levels.best - levels.worst)
    return {s: scale.worst + (value - levels.worst) * step for s, value in levels.labels.items()}


def _range(marks: _Marks, tops: Counter[int]) -> Scale:
    """Return the scale's ends, from the denominators, the name, or else the numbers."""
    if stated := _RANGE.search(marks.name):
        top = int(stated[2])
        return Scale(0 if top == 10 and 0 in marks.bare else int(stated[1]), top)
    if tops:
        top = max(tops, key=lambda each: (tops[each], each))
        if marks.bare and (len(tops) > 1 or max(marks.bare.keys() - CODES, default=0) > top):
            out_of = " or ".join(map(str, sorted(tops)))
            raise marks.doubt(f"some are out of {out_of}, and others do not say", "1-5", "0-10")
        has_zero = any(mark.number == 0 and mark.out_of for mark in marks.all)
        is_real = has_zero and (top > 5 or marks.tone(0) < 0)
        return Scale(0 if is_real or top > 10 else 1, top)
    named = _OUT_OF.search(marks.name)
    anchors = [int(number) for number, _ in _anchors(marks.name)]
    top = int(named[1]) if named else max(anchors, default=0)
    if top < 3:
        lowest = min(marks.bare)
        if lowest < 0 and -lowest == max(marks.bare):
            return Scale(int(lowest), -int(lowest))
        top = _top(marks)
    return Scale(0 if 0 in anchors else _bottom(marks, top), top)


def _top(marks: _Marks) -> int:
    numbers = Counter({number: n for number, n in marks.bare.items() if number >= 0})
    if not numbers:
        raise marks.doubt("all are below zero", "1-5", "0-10")

    def above(limit: float) -> Counter[float]:
        return Counter({number: n for number, n in numbers.items() if number > limit})

    if above(10).keys() <= CODES and above(10).total() * 2 < numbers.total():
        numbers -= above(10)
    total, most = numbers.total(), max(numbers)
    span = f"they run from {min(numbers):g} to {most:g}"
    slips = max(0.02 * total, total >= _ENOUGH)
    if above(10).total() > slips:
        if above(50) and above(10).total() * 3 > total and above(100).total() <= slips:
            return 100
        lesser = "1-5" if above(5).total() * 2 < total else "0-20" if most <= 20 else "0-10"
        raise marks.doubt(span, lesser, "0-100")
    numbers -= above(10)
    high, most = above(5), max(numbers)
    share = high.total() / total
    # A few of one or two values, well above the rest, are slips or codes.
    are_strays = len(high) <= 2 and share <= (0.2 if marks.are_stars else 0.05)
    if high and not (are_strays and (6 not in high or share <= 0.01)):
        if most > 7 and (share >= 1 / 3 or len(high) > 2 or (most > 9 and share > 0.1)):
            return 10
        if _NPS.search(marks.words):
            return 10
        if most == 7 and total >= _ENOUGH and 0 not in numbers and 6 in numbers:
            return 7
        likely = {6: ("1-6", "6-1"), 7: ("1-7",)}.get(int(most), ("1-5",))
        raise marks.doubt(f"{span}, with {high.total():,} of {total:,} above 5", *likely, "0-10")
    most = max(numbers - high)
    if marks.are_stars:
        return 5
    if _NPS.search(marks.words):
        raise marks.doubt(f"{span}, where an NPS runs to 10", "0-10", "1-5")
    is_verdict = asks_for_verdict(marks.words)
    if most <= 1 and numbers.keys() <= {0, 1} and (0 in numbers or is_verdict):
        return 1
    # An export of only the worst reviews stops short of the top, and they say so.
    stops_short = most <= 4 and total >= _ENOUGH and marks.tone(most) >= 0
    if stops_short or (most <= 2 and is_verdict) or most < 1:
        raise marks.doubt(span, "1-5", *([f"1-{most:.0f}", f"{most:.0f}-1"] if most > 1 else []))
    return 5


def _bottom(marks: _Marks, top: int) -> int:
    """Return 0 or 1. Most sites write 0 for a review that has no stars."""
    if top == 1 or top > 10:
        return 0
    if 0 not in marks.bare:
        return 0 if top == 10 and re.search(r"\bnps\b|promoter|recommend", marks.words) else 1
    if top == 10:
        if marks.tone(0) >= max(3, marks.bare[0] / 4):
            raise marks.doubt("reviews with a 0 praise, so it may mean unrated", "1-10", "0-10")
        return 0
    if marks.are_stars or marks.tone(0) > 0 or (marks.tone(0) == 0 and "rating" in marks.words):
        return 1
    raise marks.doubt("0 may be the worst rating, or mean unrated", f"0-{top}", f"1-{top}")


def _anchors(name: str) -> list[tuple[float, float]]:
    """Return the numbers that a question explains, as in "1 = best", each with its strength."""
    found = ((float(n), _ENDS.get(label, strength_of(label))) for n, label in _ANCHOR.findall(name))
    return [(number, strength) for number, strength in found if strength]


def _directed(scale: Scale, marks: _Marks) -> Scale:
    """Return the scale with its good end last: as its labels say, or else as the reviews do."""
    reverse, middle = Scale(scale.best, scale.worst), (scale.worst + scale.best) / 2
    labelled = [(m.number, m.strength) for m in marks.all if m.number is not None and m.strength]
    if lean := sum((n - middle) * s for n, s in [*_anchors(marks.name), *labelled]):
        return scale if lean > 0 else reverse
    if marks.are_stars:
        return scale
    praised, blamed = (_values(marks, tone, scale) for tone in (1, -1))
    chance = chance_of_higher(blamed, praised)
    if chance < _SURE_P:
        return reverse
    options = f"{scale.worst}-{scale.best}", f"{scale.best}-{scale.worst}"
    if chance < _POSSIBLE_P:
        raise marks.doubt("reviews that complain seem to have the higher numbers", *options)
    is_open = scale.best <= 6 and _EITHER_WAY.search(marks.words)
    if is_open and chance_of_higher(praised, blamed) >= _POSSIBLE_P:
        raise marks.doubt(f"{scale.worst} may be the worst or the best", *options)
    return scale


def _values(marks: _Marks, tone: int, scale: Scale) -> list[float]:
    values: list[float] = []
    for (mark, own), count in marks.toned.items():
        if own == tone and mark.number is not None:
            number = mark.number * scale.best / (mark.out_of or scale.best)
            values += [number] * count * (scale.worst <= number <= scale.best)
    return values


def chance_of_higher(these: list[float], those: list[float]) -> float:
    """Return the p-value of these ratings' being higher than those."""
    if not (these and those) or sum(these) / len(these) <= sum(those) / len(those):
        return 1.0
    from scipy.stats import mannwhitneyu

    return float(mannwhitneyu(these, those, alternative="greater").pvalue)


def _check_fit(marks: _Marks, scale: Scale) -> None:
    """Refuse a scale that the name states and the cells exceed."""
    over = sum(
        n for number, n in marks.bare.items() if number > scale.highest and number not in CODES
    )
    if over > 0.2 * marks.all.total():
        raise marks.doubt(f"{over:,} are above {scale.highest}", "1-5", "0-10", "0-100")


def _check_files(tally: RatingTally, marks: _Marks, scale: Scale) -> None:
    """Refuse a run in which one file has stars and another has scores up to 10."""
    if len(tally.by_file) < 2 or scale.highest < 10:
        return
    for file, counts in tally.by_file.items():
        own = _Marks(tally, counts)
        most = max(own.bare, default=0)
        if own.bare.total() >= 10 and 0 < most <= scale.highest / 2 and own.tone(most) > 0:
            raise marks.doubt(
                f"they stop at {most:g} in {shorten(file)}, and run to {scale.highest} elsewhere. "
                "If the files have different scales, write each rating as 4/5 or 8/10",
                f"{scale.worst}-{scale.best}",
            )
