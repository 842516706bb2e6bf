"""The sentiment of a whole text or sentence, from its findings."""

from collections.abc import Iterable
from typing import NamedTuple

from arde.core.types import Finding, Sentiment

_JUST_OVER_HALF = 0.51


def strength(confidence: float) -> float:
    """Return a label's score. The vendors' label is always the one that scores highest."""
    return max(confidence, _JUST_OVER_HALF)


class Evidence(NamedTuple):
    """The strengths of the findings that praise, and of those that complain."""

    praise: list[float]
    complaints: list[float]

    @staticmethod
    def of(findings: Iterable[Finding]) -> "Evidence":
        evidence = Evidence([], [])
        for finding in findings:
            if finding.sentiment is Sentiment.POSITIVE:
                evidence.praise.append(strength(finding.confidence))
            elif finding.sentiment is Sentiment.NEGATIVE:
                evidence.complaints.append(strength(finding.confidence))
        return evidence

    def four_ways(self) -> dict[str, float]:
        """Return the chances of praise alone, complaint alone, neither and both."""
        praise, complaint = max(self.praise, default=0.0), max(self.complaints, default=0.0)
        return {
            "positive": praise * (1 - complaint),
            "negative": complaint * (1 - praise),
            "neutral": (1 - praise) * (1 - complaint),
            "mixed": praise * complaint,
        }

    def three_ways(self) -> dict[str, float]:
        """Return the same without "mixed": the two sides share by their findings' weight."""
        neutral = self.four_ways()["neutral"]
        weight = sum(self.praise) + sum(self.complaints) or 1
        return {
            "negative": (1 - neutral) * sum(self.complaints) / weight,
            "positive": (1 - neutral) * sum(self.praise) / weight,
            "neutral": neutral,
        }


def highest(scores: dict[str, float]) -> str:
    return max(scores, key=scores.__getitem__)
