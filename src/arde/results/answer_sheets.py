"""The conclusions as tables, for the workbook."""

from collections.abc import Iterator
from typing import NamedTuple

from arde.insights import wording
from arde.insights.schema import Effect, Insights, Quote

Cell = str | int | float | None


class Share(float):
    """A number to show as a percentage."""


class AnswerSheet(NamedTuple):
    name: str
    widths: dict[str, int]  # by heading
    lines: list[tuple[Cell, ...]]


_NAMES = {"theme": 26, "problem": 44}
_EFFECT = {"effect on rating": 18, "95% from": 12, "95% to": 12}


def _effect(effect: Effect | None) -> tuple[Cell, ...]:
    return (effect.points, effect.low, effect.high) if effect else (None,) * 3


def _said(quotes: list[Quote]) -> str:
    return " | ".join(f"{quote.text} (row {quote.row})" for quote in quotes)


def answer_sheets(insights: Insights) -> Iterator[AnswerSheet]:
    """Yield the sheets, the one to open first. Any may have no lines."""

    def reach(count: int) -> tuple[Cell, ...]:
        return count, Share(count / max(1, insights.reviews))

    yield AnswerSheet(
        "Fix first",
        _NAMES | {"reviews": 11, "share": 9} | _EFFECT | {"cost to average": 18, "quotes": 120},
        [
            (
                p.theme,
                p.problem,
                *reach(p.reviews),
                *_effect(p.rating_effect),
                p.cost,
                _said(p.quotes),
            )
            for p in insights.fix_first
        ],
    )
    yield AnswerSheet(
        "Themes",
        {"theme": 30, "kind": 11, "complain": 12, "share": 9, "praise": 10, "ask": 8}
        | _EFFECT
        | {"quotes": 120},
        [
            (
                theme.name,
                "general" if theme.general else "suggested" if theme.suggested else None,
                *reach(len(theme.complaint_rows)),
                len(theme.praise_rows),
                len(theme.request_rows),
                *_effect(theme.rating_effect),
                _said(theme.quotes),
            )
            for theme in insights.themes
        ],
    )
    yield AnswerSheet(
        "Changes",
        _NAMES | {"change": 11, "since": 12, "until": 12, "before": 10, "after": 10},
        [
            (
                c.theme,
                c.problem,
                c.kind,
                str(c.since),
                str(c.until or ""),
                Share(c.before),
                Share(c.after),
            )
            for c in insights.changes
        ],
    )
    yield AnswerSheet(
        "Mix",
        {"column": 16, "value": 26, "since": 12, "until": 12, "before": 10, "after": 10}
        | {"in words": 120},
        [
            (
                s.column,
                s.value,
                str(s.since),
                str(s.until or ""),
                Share(s.before),
                Share(s.after),
                wording.shift_words(s, insights),
            )
            for s in insights.mix_shifts
        ],
    )
    yield AnswerSheet(
        "Differences",
        {"value": 26} | _NAMES | {"complain": 12, "of reviews": 13, "share": 9, "the rest": 11},
        [
            (
                d.value,
                d.theme or wording.subject_name(d),
                d.problem,
                d.complaints,
                d.reviews,
                Share(d.share),
                Share(d.rest),
            )
            for d in insights.differences
        ],
    )
    yield AnswerSheet(
        "Requests",
        {"request": 50, "reviews": 11, "share": 9, "quotes": 120, "theme": 26},
        [(r.name, *reach(len(r.rows)), _said(r.quotes), r.theme) for r in insights.requests],
    )
    yield AnswerSheet(
        "Unexplained",
        {"low-rated row with no complaint found": 42},
        [(row,) for row in insights.unexplained_rows],
    )
    notes = wording.overview(insights), wording.columns_used(insights), wording.ranking(insights)
    yield AnswerSheet(
        "Notes", {"note": 160}, [(note,) for note in (*notes, wording.CAUTION, *insights.notes)]
    )
