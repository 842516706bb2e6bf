"""The data that the report's page draws. frontend/src/report/model/content.ts declares it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from arde.codebook.entries import OTHER
from arde.codebook.segments import COMPLAINT, PRAISE, REQUEST
from arde.core.types import Array
from arde.insights import wording
from arde.insights.feedback import Feedback
from arde.insights.groups import LEAST_GROUP
from arde.insights.periods import Timeline
from arde.insights.ratings import DETRACTOR, PROMOTER, Ratings
from arde.insights.schema import Change, Difference
from arde.insights.study import Study
from arde.insights.subjects import Subject
from arde.report.reviews import sampled_reviews, silent_ratings, unread_rows
from arde.text.quotes import excerpt
from arde.text.terms import bare_term, fold_term

MAX_ASPECTS = 500
_MAX_BANDS = 11
_VERDICTS = {"0": "bad", "1": "good"}


def report_content(study: Study) -> dict[str, Any]:
    """Return the page's data. Every review counts in it, and only the texts may be a sample."""
    feedback, insights = study.feedback, study.answers
    subjects = [*study.themes, *study.problems, *study.requests]
    kinds = [
        *["theme"] * len(study.themes),
        *["problem"] * len(study.problems),
        *["request"] * len(study.requests),
    ]
    aspects = _aspects(feedback, study.themes)
    lines = [_subject(study, s, kind) for s, kind in zip(subjects, kinds, strict=True)]
    lines += [
        {"id": f"aspect:{key}", "name": name, "kind": "aspect", **_people(feedback, own)}
        for key, name, own in aspects
    ]
    members = [subject.findings for subject in subjects] + [own for *_, own in aspects]
    typical = {
        (index, finding)
        for index, subject in enumerate(subjects)
        for finding in subject.quotes + subject.praise_quotes
    }
    places: dict[str | None, int] = {subject.id: index for index, subject in enumerate(subjects)}

    def told(line: Change | Difference, words: str) -> dict[str, Any]:
        return {"subject": places.get(line.id), "words": words}

    ratings = study.ratings.values if study.ratings else np.full(len(feedback), np.nan)
    return {
        "source": feedback.settings.source,
        "rows": msgspec.to_builtins(insights.rows),
        "ranking": wording.ranking(insights),
        "notes": [wording.columns_used(insights), *insights.notes],
        "failures": feedback.failures,
        "model": feedback.model,
        "lambda": feedback.lambda_,
        "subjects": lines,
        "everything": {
            "id": "(any)",
            "kind": "everything",
            "name": "any complaint",
            **_people(feedback, np.arange(len(feedback.findings.kind))),
        },
        "by": insights.by,
        "groups": study.groups.names,
        "leastGroup": LEAST_GROUP,
        **_time(study.timeline),
        "rating": study.ratings and _scale(study.ratings),
        "groupOf": study.groups.of_review.tolist(),
        "ratingOf": [
            None if np.isnan(r) else int(r) if r % 1 == 0 else r for r in ratings.tolist()
        ],
        "unexplained": _steps(study.unexplained),
        "changes": [
            told(change, wording.change_words(change)) | {"kind": change.kind}
            for change in wording.headline(insights.changes, insights)
        ]
        + [
            {"subject": None, "words": wording.mix_line(shift, insights), "kind": "mix"}
            for shift in insights.mix_shifts
        ],
        "differences": [
            told(d, wording.difference_words(d)) | {"group": d.value, "more": d.share > d.rest}
            for d in wording.headline(insights.differences, insights)
        ],
        "reviews": sampled_reviews(study, members, typical),
        "unread": unread_rows(study),
        "silent": silent_ratings(study),
    }


def _time(timeline: Timeline) -> dict[str, Any]:
    periods = timeline.periods
    dates = {day: place for place, day in enumerate(sorted(set(filter(None, timeline.dates))))}
    return {
        "extent": periods and periods.extent,
        "unit": periods and periods.unit,
        "periods": [
            {"label": label, "first": str(first), "last": str(last)}
            for label, (first, last) in zip(periods.labels, periods.ranges, strict=True)
        ]
        if periods
        else [],
        "dates": [str(day) for day in dates],
        "dateOf": [dates[day] if day else -1 for day in timeline.dates],
    }


def _scale(ratings: Ratings) -> dict[str, Any]:
    """Return the scale, with the filter's bands: whole points, or tens on a long scale."""
    rating, values, width = ratings.summary(), np.unique(ratings.given), 1
    while len(np.unique(values // width)) > _MAX_BANDS:
        width *= 10
    bands = []
    if rating.nps:
        bands += [("Detractors", 0, DETRACTOR), ("Passives", DETRACTOR + 1, PROMOTER - 1)]
        bands += [("Promoters", PROMOTER, 10)]
    for own in np.split(values, np.flatnonzero(np.diff(values // width)) + 1):
        low, high = own[0].item(), own[-1].item()
        name = f"{low:g}" if low == high else f"{low:g}–{high:g}"
        bands.append((_VERDICTS.get(name, name) if rating.unit == "share" else name, low, high))
    return {
        "unit": rating.unit,
        "higher_is_better": rating.higher_is_better,
        "nps": rating.nps and {"promoter": PROMOTER, "detractor": DETRACTOR},
        "bands": [{"name": name, "low": low, "high": high} for name, low, high in bands],
    }


def _steps(reviews: Array) -> list[int]:
    """Return ascending numbers as the differences between them, which are shorter to write."""
    return list(np.diff(reviews, prepend=0).tolist())


def _people(feedback: Feedback, findings: Array) -> dict[str, list[int]]:
    kinds = {"complaints": COMPLAINT, "praise": PRAISE, "requests": REQUEST}
    return {name: _steps(feedback.reviews(findings, kind)) for name, kind in kinds.items()}


def _subject(study: Study, subject: Subject, kind: str) -> dict[str, Any]:
    effect, on_nps = subject.effect, subject.nps_effect
    return {
        "id": subject.id,
        "name": subject.name,
        "weight": subject.weight,
        "kind": kind,
        "theme": subject.theme and study.themes.index(subject.theme),
        "general": subject.general,
        "other": kind == "theme" and subject.id == OTHER,
        "suggested": subject.suggested,
        "checked": msgspec.to_builtins(subject.checked),
        "rank": study.fix_first.index(subject) + 1 if subject in study.fix_first else None,
        "effect": msgspec.to_builtins(effect),
        "effectWords": wording.effect_words(effect, study.answers.rating),
        "npsEffect": on_nps.points if on_nps and on_nps.clear else None,
        **_people(study.feedback, subject.findings),
    }


def _aspects(feedback: Feedback, themes: Sequence[Subject]) -> list[tuple[str, str, Array]]:
    """Return the commonest aspects in these themes: the key, name and findings of each."""
    terms = [segment.phrase.term for segment in feedback.corpus.segments]
    segment_of, by_term = feedback.findings.segment.tolist(), defaultdict(list)
    for finding in (finding for theme in themes for finding in theme.findings.tolist()):
        by_term[terms[segment_of[finding]]].append(finding)
    by_term.pop("", None)
    findings: dict[str, list[int]] = defaultdict(list)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for term, own in by_term.items():
        key = fold_term(term)
        findings[key] += own
        spellings[key][bare_term(term)] += len(own)
    commonest = sorted(findings, key=lambda key: -len(findings[key]))[:MAX_ASPECTS]
    return [
        (key, excerpt(spellings[key].most_common(1)[0][0], 60), np.array(findings[key]))
        for key in commonest
    ]
