"""Using what a column asks as evidence: "parking" under Cons is a complaint."""

import re
from dataclasses import replace

from arde.core.types import Document, Finding, Sentiment

_BARE_WORDS = 25
_CLEAR = 0.7  # the confidence from which an opposite opinion stands
_BY_COLUMN = 0.75  # the confidence of a finding that only the column supports: a guess
# "Nothing, all was fine" declines the question, and "No parking" answers it.
_DECLINES = re.compile(
    r"\W*(?:(?:absolutely|honestly|really|there(?:['’]s| is| was)) )?"
    r"(?:nothing(?! works| worked)|none|n/a|not (?:really|much|a lot|a thing|sure)|very little"
    r"|no\b(?! \w)|no (?:\w+ )?(?:complaint|issue|problem|cons|negative|improvement|fault)"
    r"|(?:i )?(?:can|could)(?:n?['’]?t| ?not) (?:think|fault|complain|(?:have )?(?:be|do)))",
    re.IGNORECASE,
)
# "Better coffee" praises, except as the answer to what should improve.
_WISH = re.compile(
    r"\W*(?:(?:a|an|maybe|perhaps|just|be|bit|little) )*(?:more|less|fewer|better|faster|quicker"
    r"|cheaper|shorter|longer|bigger|larger|lower|cleaner|easier|clearer|quieter|friendlier)\b",
    re.IGNORECASE,
)


def leaning(document: Document, side: Sentiment, *, unnamed: bool) -> Document:
    """Return the document as the answer to a question that asks for `side`.

    With `unnamed`, a short answer in which nothing was found becomes one finding.
    """
    text = document.text
    if not document.readable or _DECLINES.match(text[:200]):
        return document
    findings = [_leant(finding, side) for finding in document.findings]
    if unnamed and not findings and len(text[:2000].split()) <= _BARE_WORDS:
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
        findings = [
            Finding(
                text=text[start:end],
                start=start,
                end=end,
                aspect=None,
                sentiment=side,
                confidence=_BY_COLUMN,
            )
        ]
    if findings == document.findings:
        return document
    aspects = [finding.aspect for finding in findings if finding.aspect]
    return replace(document, findings=findings, aspects=aspects, calibrated=False)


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
