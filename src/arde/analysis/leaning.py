"""Using what a column asks as evidence: "parking" under Cons is a complaint."""

import re
from dataclasses import replace

from arde.analysis.analyzer import Analyzer
from arde.core.errors import ArdeError
from arde.core.types import Document, Finding, Sentiment
from arde.tables.answers import denies_faults, is_answer

_BARE_WORDS = 12
_CLEAR = 0.7  # the confidence from which an opposite opinion stands
_BY_COLUMN = 0.75  # the confidence of a finding that only the column supports: a guess
# "Nothing, all was fine" declines the question, and "No parking" answers it.
_DECLINES = re.compile(
    r"^\W*(?:(?:\w+ly|there(?:['’]s| is| was)) )?(?:nothing(?! works| worked)|none|n/a|very little"
    r"|not (?:really|much|a lot|a thing|sure)|no\b(?! \w)"
    r"|(?:no|never) (?:\w+ ){0,2}(?:complaint|issue|problem|cons\b|negative|improvement|fault))"
    r"|\b(?:can|could)(?:n?['’]?t| ?not) (?:think|fault|complain|improve|(?:\w+ ){1,3}better)",
    re.IGNORECASE,
)
# "Better coffee" praises, except as the answer to what should improve.
_WISH = re.compile(
    r"\W*(?:(?:a|an|maybe|perhaps|just|be|bit|little) )*(?:more|less|fewer|better|faster|quicker"
    r"|cheaper|shorter|longer|bigger|larger|lower|cleaner|easier|clearer|quieter|friendlier)\b",
    re.IGNORECASE,
)


def leaning(document: Document, side: Sentiment, nlp: Analyzer | None) -> Document:
    """Return the document as the answer to a question that asks for `side`.

    With `nlp`, a short answer in which nothing was found becomes one finding.
    """
    if not document.readable:
        return document
    opening = document.text.lstrip()[:200]
    declines = _DECLINES.search(opening) or _says_nothing(re.split("[.,;!\n]", opening)[0], side)
    # A model may take "Nothing" or "Hard to say" for a complaint. Praise in it is meant.
    meant = [
        finding
        for finding in document.findings
        if finding.sentiment is Sentiment.POSITIVE or not _says_nothing(finding.text, side)
    ]
    if side is Sentiment.NEGATIVE or not declines:
        document = _with(document, meant)
    if declines:
        return document
    findings = [_leant(finding, side) for finding in document.findings]
    agrees = any(finding.sentiment is side for finding in document.findings)
    if not agrees and any(finding.sentiment is not side for finding in findings):
        return document  # its clear opinions all go the other way, so the question was not taken up
    if nlp and not findings:
        findings = _bare_answer(document.text, side, nlp)
    if findings == document.findings:
        return document
    return replace(_with(document, findings), calibrated=False)


def _says_nothing(text: str, side: Sentiment) -> bool:
    if side is Sentiment.NEGATIVE:
        return denies_faults(text)
    return bool(text.strip()) and not is_answer(text, asked=True)


def _with(document: Document, findings: list[Finding]) -> Document:
    return replace(document, findings=findings, aspects=[f.aspect for f in findings if f.aspect])


def _bare_answer(text: str, side: Sentiment, nlp: Analyzer) -> list[Finding]:
    if len(text.lstrip()[:2000].split()) > _BARE_WORDS:
        return []
    # Not every model finds opinions that name no aspect, and "Very helpful" is no complaint.
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    [whole] = nlp.run_jobs([(text, [(start, end)])])
    if isinstance(whole, ArdeError) or not whole.findings:
        return []
    judged = replace(whole.findings[0], text=text[start:end], start=start, end=end, aspect=None)
    finding = _leant(judged, side)
    return [finding] if finding.sentiment is side else []


def _leant(finding: Finding, side: Sentiment) -> Finding:
    aspect = finding.aspect
    # Models give a lone noun a sentiment too: a clear opinion takes more words than the aspect's.
    words = finding.text.lower().removeprefix("the ").split()
    is_bare = aspect is not None and len(words) <= len(aspect.term.split())
    is_wish = side is Sentiment.NEGATIVE and _WISH.match(finding.text) is not None
    is_clear = finding.sentiment is not Sentiment.NEUTRAL and finding.confidence >= _CLEAR
    if finding.sentiment is side or (is_clear and not is_bare and not is_wish):
        return finding
    aspect = aspect and replace(aspect, sentiment=side, confidence=_BY_COLUMN)
    return replace(finding, aspect=aspect, sentiment=side, confidence=_BY_COLUMN)
