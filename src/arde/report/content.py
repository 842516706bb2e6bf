"""The data that the report's page draws."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from arde.core.record import Record
from arde.core.types import LABELS
from arde.insights.summary import FAILED, NO_ASPECT, NO_TOPIC, Summary, aspect_key, row_kind
from arde.report.axes import Axes
from arde.report.sampling import Sample, embed
from arde.text.quotes import excerpt, quotes, readable

MAX_ASPECTS = 2000
QUOTE_BYTES = 3_500_000
UNEXPLAINED_BYTES = 1_500_000
COUNT_BYTES = 3_800_000
_MAX_REVIEW = 1500


def report_content(records: Iterable[Record], summary: Summary, axes: Axes) -> dict[str, Any]:
    """Rare aspects share one line where naming them all would make the counts too large."""
    named = MAX_ASPECTS
    while True:
        content = _content(records, summary, axes, named)
        if len(embed(content["counts"])) <= COUNT_BYTES or named == 1:
            return content
        named = max(1, named // 5)


def _content(records: Iterable[Record], summary: Summary, axes: Axes, named: int) -> dict[str, Any]:
    ranked = sorted(summary.aspects.items(), key=lambda item: -item[1].mentions)
    aspect_index = {key: i for i, (key, _) in enumerate(ranked[:named])}
    topic_index = {name: i for i, name in enumerate(summary.topics)}
    counts: dict[tuple[int, ...], list[int]] = defaultdict(lambda: [0, 0, 0])
    reviews: Counter[tuple[int, int, int]] = Counter()
    quoted, unexplained = Sample(QUOTE_BYTES), Sample(UNEXPLAINED_BYTES)
    for record in records:
        place, kind, aspects = axes.place(record), row_kind(record), record.aspects
        reviews[*place, kind] += 1
        if kind in (NO_ASPECT, FAILED):
            text = excerpt(record.error or readable(record.text), _MAX_REVIEW)
            unexplained.offer((kind, place[0]), [*place, kind, record.row, text])
        spans = [(aspect.start, aspect.end) for aspect in aspects]
        for aspect, quote in zip(aspects, quotes(record.text, spans), strict=True):
            index = aspect_index.get(aspect_key(aspect), named)
            cell = index, topic_index.get(aspect.topic or NO_TOPIC, 0), *place
            label = LABELS.index(aspect.sentiment)
            counts[cell][label] += 1
            quoted.offer((index, label, place[0]), [*cell, label, record.row, *quote])

    aspect_lines: list[dict[str, Any]] = [
        {"name": t.name, "said": {kind: t.typical(kind) for kind in ("negative", "positive")}}
        for _, t in ranked[:named]
    ]
    if len(ranked) > named:
        aspect_lines.append({"name": f"({len(ranked) - named:,} rarer aspects)", "rest": True})
    return {
        "aspects": aspect_lines,
        "topics": [{"name": name, "rest": name == NO_TOPIC} for name in topic_index],
        "groups": axes.groups,
        "periods": axes.periods.labels if axes.periods else [],
        "unit": axes.periods and axes.periods.unit,
        # Rows of: aspect, topic, group, period, positive, neutral, negative.
        "counts": [[*cell, *found] for cell, found in counts.items()],
        # Rows of: group, period, kind, reviews.
        "reviews": [[*cell, count] for cell, count in reviews.items()],
        # Rows of: aspect, topic, group, period, label, row, before, term, after.
        "quotes": quoted.items(),
        # Rows of: group, period, kind, row, text.
        "unexplained": unexplained.items(),
    }
