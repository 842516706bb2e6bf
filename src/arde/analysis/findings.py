"""From a text's aspects and judged clauses to its findings."""

from collections.abc import Sequence
from dataclasses import replace

from arde.core.types import Aspect, Clause, Finding, Sentiment, Span
from arde.text.clauses import clause_of, touching

# Least chances, chosen on development data.
_CONTRARY = 0.6  # for an opinion whose clause holds the opposite one
_AMID_COMPLAINTS = 0.8  # for praise, in a text that complains at least as often
_AMID_PRAISE = 0.9  # for a complaint, in any other text


def find(
    text: str, aspects: Sequence[Aspect], clauses: Sequence[Clause], unnamed: bool
) -> list[Finding]:
    """Return a finding for each aspect and, with `unnamed`, for each opinion that they leave."""
    clauses = _without_doubtful(clauses)
    spans = [clause.span for clause in clauses]
    said: list[set[Sentiment]] = [set() for _ in clauses]
    named: list[list[int]] = [[] for _ in clauses]  # each clause's aspects, by index
    findings = []

    def add(span: Span, aspect: Aspect | None, sentiment: Sentiment, confidence: float) -> None:
        own = touching(spans, (aspect.start, aspect.end) if aspect else span)
        findings.append(
            Finding(
                text=text[slice(*span)],
                start=span[0],
                end=span[1],
                aspect=aspect,
                sentiment=sentiment,
                confidence=confidence,
                request=any(clauses[i].request for i in own),
            )
        )
        opinions = [(o.start, o.end) for o in aspect.opinions] if aspect else []
        for index in {i for part in (span, *opinions) for i in touching(spans, part)}:
            said[index].add(sentiment)

    for number, aspect in enumerate(aspects):
        for index in touching(spans, (aspect.start, aspect.end)):
            named[index].append(number)
        opinions = [(opinion.start, opinion.end) for opinion in aspect.opinions]
        span = clause_of(spans, (aspect.start, aspect.end), opinions)
        own = [clauses[i] for part in (span, *opinions) for i in touching(spans, part)]
        if unnamed and _only_sounds_good(aspect, own):
            add(span, aspect, Sentiment.NEUTRAL, aspect.normal[Sentiment.NEUTRAL])
        else:
            add(span, aspect, aspect.sentiment, aspect.confidence)
    asked = {i for f in findings if f.request for i in touching(spans, (f.start, f.end))}
    for index, clause in enumerate(clauses if unnamed else ()):
        before = len(findings)
        chances = {Sentiment.POSITIVE: clause.praise, Sentiment.NEGATIVE: clause.complaint}
        for sentiment, chance in sorted(chances.items(), key=lambda pair: -(pair[1] or 0)):
            against = any(other != sentiment and other in said[index] for other in chances)
            if not chance or chance <= _CONTRARY * against or sentiment in said[index]:
                continue
            neutral = [n for n in named[index] if findings[n].sentiment is Sentiment.NEUTRAL]
            if neutral and sentiment is Sentiment.NEGATIVE:
                # The complaint must count, so the finding of its likeliest subject carries it.
                n = max(neutral, key=lambda n: aspects[n].normal[Sentiment.NEGATIVE])
                findings[n] = replace(findings[n], sentiment=sentiment, confidence=chance)
                said[index].add(sentiment)
            elif not named[index] or (
                against and _is_second(sentiment, clause, [aspects[n] for n in named[index]])
            ):
                add(clause.span, None, sentiment, chance)
        if clause.request and index not in asked and len(findings) == before:
            add(clause.span, None, Sentiment.NEUTRAL, clause.request)
    return sorted(findings, key=lambda finding: (finding.aspect or finding).start)


def _without_doubtful(clauses: Sequence[Clause]) -> Sequence[Clause]:
    """The model reads each sentence alone, so the lead-up to an opinion can seem its opposite."""
    if sum(bool(c.complaint) for c in clauses) < sum(bool(c.praise) for c in clauses):
        return [
            c._replace(complaint=0.0) if 0 < (c.complaint or 0) < _AMID_PRAISE else c
            for c in clauses
        ]
    return [
        c._replace(praise=0.0) if 0 < (c.praise or 0) < _AMID_COMPLAINTS else c for c in clauses
    ]


def _before_lambda(aspect: Aspect) -> Sentiment:
    return max(aspect.normal, key=aspect.normal.__getitem__)


def _only_sounds_good(aspect: Aspect, clauses: Sequence[Clause]) -> bool:
    """Return whether it is positive where nothing is praised: "hard to find a comfortable seat"."""
    positive = aspect.sentiment is _before_lambda(aspect) is Sentiment.POSITIVE
    return positive and bool(clauses) and all(clause.praise == 0 for clause in clauses)


def _is_second(sentiment: Sentiment, clause: Clause, aspects: Sequence[Aspect]) -> bool:
    """Return whether a clause holds this opinion as well as its aspects' opposite one."""
    if clause.praise and clause.complaint:
        return True
    # A complaint stands unless it is an aspect's own, which λ has overruled.
    return sentiment is Sentiment.NEGATIVE and sentiment not in map(_before_lambda, aspects)
