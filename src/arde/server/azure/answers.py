"""A document as Azure would give it."""

import re
from bisect import bisect_right
from statistics import fmean

from babel import Locale

from arde.core.types import LABELS, Aspect, Document, Finding, Sentiment, Span
from arde.server.azure.offsets import Ruler
from arde.server.azure.wire import (
    Assessment,
    DetectedLanguage,
    DocumentResult,
    Relation,
    Sentence,
    Target,
)
from arde.server.overall import Evidence, highest, strength
from arde.text.cleaning import clean
from arde.text.sentences import sentences

_NEGATION = r"\b(?:not|never|no|cannot|hardly|\w+n't)(?: +(?:at all|very|so|too|that|really))* +"
_OPENING_NEGATION = re.compile(rf"(?:\w+ +)?{_NEGATION}(?!only\b|at all$)(?=\w)", re.IGNORECASE)
_NEGATION_BEFORE = re.compile(rf"{_NEGATION}$", re.IGNORECASE)
_NEGATION_REACH = 40  # characters


def document_result(
    name: str, place: int, document: Document, ruler: Ruler, mining: bool
) -> DocumentResult:
    """Return the answer for the document that has the id `name`, and `place` in the reply."""
    cleaned = clean(document.text)
    spans = list(sentences(cleaned))
    findings: list[list[Finding]] = [[] for _ in spans]
    for finding in document.findings:
        start = (finding.aspect or finding).start
        findings[bisect_right(spans, start, key=lambda span: span[0]) - 1].append(finding)
    judged = []
    for index, (span, own) in enumerate(zip(spans, findings, strict=True)):
        scores = Evidence.of(own).three_ways()
        sentence = Sentence(*ruler(span), highest(scores), scores)
        if mining:
            aspects = [finding.aspect for finding in own if finding.aspect]
            path = f"#/documents/{place}/sentences/{index}/assessments"
            sentence.targets, sentence.assessments = _mine(cleaned, aspects, ruler, path)
        judged.append(sentence)
    return DocumentResult(name, *_whole(judged), judged, warnings=[])


def detected_language(code: str | None) -> DetectedLanguage:
    if code is None:
        return DetectedLanguage("(Unknown)", "(Unknown)", 0.0)
    return DetectedLanguage(Locale("en").languages.get(code, code), code, 1.0)


def _whole(judged: list[Sentence]) -> tuple[str, dict[str, float]]:
    """Return a document's label and scores, from its sentences that are not neutral."""
    polar = [sentence for sentence in judged if sentence.sentiment != Sentiment.NEUTRAL]
    if not polar:
        return Sentiment.NEUTRAL, Evidence([], []).three_ways()
    labels = {sentence.sentiment for sentence in polar}
    scores = {str(label): fmean(s.confidence_scores[label] for s in polar) for label in LABELS}
    return "mixed" if len(labels) > 1 else labels.pop(), scores


def _mine(
    cleaned: str, aspects: list[Aspect], ruler: Ruler, path: str
) -> tuple[list[Target], list[Assessment]]:
    """Return a sentence's targets and assessments. Azure has no neutral ones."""
    targets: list[Target] = []
    assessments: list[Assessment] = []
    places: dict[tuple[Span, Sentiment], int] = {}
    for aspect in aspects:
        if aspect.sentiment is Sentiment.NEUTRAL:
            continue
        own = strength(aspect.confidence)
        scores = {"positive": 1 - own, "negative": 1 - own} | {str(aspect.sentiment): own}
        relations = []
        for opinion in aspect.opinions:
            span, negated = _without_negation(cleaned, opinion.start, opinion.end)
            place = places.setdefault((span, aspect.sentiment), len(assessments))
            if place == len(assessments):
                assessments.append(Assessment(*ruler(span), aspect.sentiment, scores, negated))
            relations.append(Relation("assessment", f"{path}/{place}"))
        where = ruler((aspect.start, aspect.end))
        targets.append(Target(*where, aspect.sentiment, scores, relations))
    return targets, assessments


def _without_negation(cleaned: str, start: int, end: int) -> tuple[Span, bool]:
    """Return "good" for "not good", and whether the opinion is negated."""
    opening = _OPENING_NEGATION.match(cleaned, start, end)
    if opening:
        return (opening.end(), end), True
    before = _NEGATION_BEFORE.search(cleaned, max(0, start - _NEGATION_REACH), start)
    return (start, end), before is not None
