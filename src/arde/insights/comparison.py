"""What two sides complain of, and how much of the gap in their ratings each complaint explains."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arde.codebook.entries import OTHER
from arde.codebook.segments import COMPLAINT
from arde.core.errors import ArdeError, shorten
from arde.core.types import Array
from arde.insights import schema
from arde.insights.effects import estimate
from arde.insights.mix import Mix, read_mix
from arde.insights.priorities import unsorted_complainers
from arde.insights.quoting import typical_findings
from arde.insights.sides import Band, Respondents, Side, everyone, read_side
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS, Strata
from arde.insights.study import Study
from arde.insights.subjects import Subject
from arde.insights.wording import counted

_LEAST_OVERLAP = 0.05  # of the evidence that there is with nothing held equal
_DIGITS = 4


@dataclass(frozen=True)
class _Sides:
    a: Array  # whether each person is on it
    b: Array
    strata: Array

    def among(self, people: Array) -> "_Sides":
        return _Sides(self.a & people, self.b & people, self.strata)

    def sums(self, values: Array) -> Strata:
        """Return each stratum's sum of a value for each person, and its size, on both sides."""
        length = self.strata.max() + 1
        return Strata(
            *(
                np.bincount(self.strata[side], weights, minlength=length)
                for side in (self.a, self.b)
                for weights in (values[side], None)
            )
        )

    def counts(self, people: Array) -> Strata:
        has = np.zeros(len(self.strata))
        has[people] = 1
        return Strata(*(counts.astype(np.int64) for counts in self.sums(has)))


class _Line(NamedTuple):
    subject: Subject  # a problem, or a theme for its complaints that fit no problem
    complainers: Array

    @property
    def is_listed(self) -> bool:
        return not (self.subject.general or self.subject.id == OTHER)


class _Split(NamedTuple):
    gap: schema.Gap | None
    effects: Sequence[schema.Effect | None]  # for each line
    parts: Sequence[float | None]


def compare_sides(study: Study, a: str, b: str) -> schema.Comparison:
    """Return how side `b` differs from side `a`. A side's column is one that the study kept."""
    people, settings, given = everyone(study), study.feedback.settings, (read_side(a), read_side(b))
    is_review = np.arange(len(people.dates)) < len(study.feedback)
    on_a, on_b = _members(people, given, (a, b), is_review)
    mix = read_mix({name: people.columns[name] for name in settings.held}, people.dates)
    held = _comparable(mix, on_a, on_b)
    sides = _Sides(on_a, on_b, mix.strata(held))

    lines = [_Line(problem, problem.complainers) for problem in study.problems]
    lines += [_Line(theme, unsorted_complainers(theme)) for theme in study.themes]
    # Effects are taken within a side, unless the sides were chosen by their ratings.
    by_rating = any(
        side in (Band.DETRACTORS, Band.PROMOTERS)
        or people.column_of(side) == settings.rating_column
        for side in given
    )
    within = (mix.strata() * 3 + (0 if by_rating else on_a + 2 * on_b))[is_review]
    ratings = people.ratings
    rating = _split(ratings.values if ratings else None, sides, lines, within)
    nps = _split(ratings.nps_values() if ratings and ratings.is_nps else None, sides, lines, within)

    notes = [
        f"{name!r} is not held equal, as the two sides have too few of its values in common."
        for name in mix.columns
        if name not in (*held, *map(people.column_of, given))
    ]
    if ratings and not rating.gap:
        notes.append("Ratings are not compared, as one side has none.")
    return schema.Comparison(
        a=_summary(study, a, on_a, people),
        b=_summary(study, b, on_b, people),
        held_equal=held,
        mix=sorted(_values(mix, held, sides, people), key=lambda v: v.share_a - v.share_b),
        scale=study.ratings.summary() if study.ratings else None,
        rating=rating.gap,
        nps=nps.gap,
        problems=_problems(study, lines, sides.among(is_review), rating, nps),
        notes=notes + study.notes,
    )


def _members(
    people: Respondents, sides: Sequence[Side], names: Sequence[str], is_review: Array
) -> tuple[Array, Array]:
    first, second = sides
    if first is Band.REST and second is Band.REST:
        raise ArdeError(
            "Only one side can be the rest. Give a period or COLUMN=VALUE as the other."
        )
    on_a = ~people.on(second) if first is Band.REST else people.on(first)
    on_b = ~on_a if second is Band.REST else people.on(second)
    for name, members in zip(names, (on_a, on_b), strict=True):
        if not members[is_review].any():
            raise ArdeError(f"No review is on the side {shorten(name)}. Choose another.")
    if shared := int(np.sum(on_a & on_b)):
        raise ArdeError(
            f"{shorten(names[0])} and {shorten(names[1])} share {counted(shared, 'review')}. "
            "Choose two sides that share none, or rest as one of them."
        )
    return on_a, on_b


def _comparable(mix: Mix, a: Array, b: Array) -> list[str]:
    """Return the columns that can be held equal, as both sides have their values."""
    held: list[str] = []
    for name in mix.columns:
        counts = _Sides(a, b, mix.strata([*held, name])).counts(np.arange(0))
        values = mix.columns[name].of_review
        is_shared = len(np.intersect1d(values[a], values[b])) > 0
        if is_shared and counts.weights.sum() >= _LEAST_OVERLAP * counts.pooled().weights.sum():
            held.append(name)
    return held


def _values(
    mix: Mix, held: Sequence[str], sides: _Sides, people: Respondents
) -> Iterator[schema.ComparedValue]:
    for column in held:
        groups = mix.columns[column]
        for index, name in enumerate(groups.names):
            a, b = (float(np.mean(groups.of_review[on] == index)) for on in (sides.a, sides.b))
            if a or b:
                yield schema.ComparedValue(
                    column=column,
                    value=people.shown(name, column),
                    share_a=round(a, _DIGITS),
                    share_b=round(b, _DIGITS),
                )


def _gap(counts: Strata) -> float:
    a, b = counts.shares() or counts.pooled().shares() or (0, 0)
    return b - a


def _split(values: Array | None, sides: _Sides, lines: Sequence[_Line], within: Array) -> _Split:
    """Split the gap between the sides' mean values. `within` has each review's stratum."""
    nothing = _Split(None, [None] * len(lines), [None] * len(lines))
    if values is None:
        return nothing
    rated = sides.among(~np.isnan(values))
    if not (rated.a.any() and rated.b.any()):
        return nothing
    columns = [line.complainers for line in lines]
    intervals = max(1, sum(len(column) >= LEAST_REVIEWS for column in columns))
    effects = estimate(columns, values[: len(within)], intervals, within)
    parts = [
        round(effect.points * _gap(rated.counts(line.complainers)), _DIGITS) + 0
        if effect and line.is_listed
        else None
        for line, effect in zip(lines, effects, strict=True)
    ]
    sums = rated.sums(values)
    gap = round(_gap(sums.pooled()), _DIGITS)
    problems, mix = round(sum(filter(None, parts)), _DIGITS), round(gap - _gap(sums), _DIGITS)
    [test] = estimate([np.flatnonzero(rated.b)], np.where(rated.a | rated.b, values, np.nan), 1)
    whole = schema.Gap(
        gap=gap,
        clear=bool(test and test.clear),
        problems=problems + 0.0,
        mix=mix + 0.0,
        rest=round(gap - problems - mix, _DIGITS) + 0.0,
    )
    return _Split(whole, effects, parts)


def _summary(study: Study, name: str, members: Array, people: Respondents) -> schema.Side:
    reviews, ratings = members[: len(study.feedback)], people.ratings
    rated = members & ~np.isnan(ratings.values) if ratings else np.zeros_like(members)
    mean = nps = None
    if ratings and rated.any():
        mean = round(float(ratings.values[rated].mean()), _DIGITS)
        nps = round(float(ratings.nps_values()[rated].mean()), _DIGITS) if ratings.is_nps else None
    return schema.Side(
        name=name,
        reviews=int(reviews.sum()),
        complaining=int(study.complains[reviews].sum()),
        rated=int(rated.sum()),
        rating=mean,
        nps=nps,
    )


def _problems(
    study: Study, lines: Sequence[_Line], sides: _Sides, rating: _Split, nps: _Split
) -> list[schema.ComparedProblem]:
    tables = {i: sides.counts(line.complainers) for i, line in enumerate(lines) if line.is_listed}
    totals = {i: int(counts.hits_a.sum() + counts.hits_b.sum()) for i, counts in tables.items()}
    level = ALARM_RATE / max(1, sum(total >= LEAST_REVIEWS for total in totals.values()))
    problems = []
    for index in filter(totals.get, totals):
        (subject, complainers), counts = lines[index], tables[index]
        share_a, share_b = counts.pooled().shares() or (0, 0)
        commoner = sides.b if share_b >= share_a else sides.a
        problems.append(
            schema.ComparedProblem(
                id=subject.id,
                theme=subject.names[0],
                problem=subject.names[1],
                rows_a=study.rows(complainers[sides.a[complainers]]),
                rows_b=study.rows(complainers[sides.b[complainers]]),
                share_a=round(share_a, _DIGITS),
                share_b=round(share_b, _DIGITS),
                difference=round(_gap(counts), _DIGITS) + 0.0,
                clear=totals[index] >= LEAST_REVIEWS and counts.differ(level),
                rating_effect=rating.effects[index],
                rating_part=rating.parts[index],
                nps_part=nps.parts[index],
                quotes=_quotes(study, subject, complainers[commoner[complainers]]),
            )
        )
    return sorted(
        problems, key=lambda p: (not p.clear, -abs(p.rating_part or 0), -abs(p.difference))
    )


def _quotes(study: Study, subject: Subject, reviews: Array) -> list[schema.Quote]:
    feedback = study.feedback
    findings = feedback.of_kind(subject.findings, COMPLAINT)
    findings = findings[np.isin(feedback.findings.review[findings], reviews)]
    of_fault = subject.theme is not None
    return study.quotes(typical_findings(feedback, study.embeddings, findings, of_fault))
