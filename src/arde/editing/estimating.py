"""From an analyst's answers about a stratified sample to a count with a 90% interval."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from arde.core.errors import ArdeError

StratumName = Literal["pinned", "member", "near", "farther"]
_DRAWS = 40_000


class _Prior(NamedTuple):
    """The log odds that a stratum's review has the problem, before any answer."""

    mean: float
    spread: float
    shared: float  # the spread that the strata outside have in common


_PRIORS: dict[StratumName, _Prior] = {
    "pinned": _Prior(1.5, 1.4, 0),
    "member": _Prior(0.8, 1.2, 0),
    "near": _Prior(-0.9, 0.7, 1.0),
    "farther": _Prior(-2.4, 0.7, 1.0),
}
# Those who have the problem but are in no stratum, for each who is in one: a log-normal ratio.
_BEYOND, _BEYOND_SPREAD = 0.17, 1.1


@dataclass(frozen=True)
class Stratum:
    name: StratumName
    reviews: int
    findings: tuple[int, ...]  # one for each review that was drawn


@dataclass(frozen=True, kw_only=True)
class CheckSample:
    id: str
    findings: tuple[int, ...]  # shuffled, so that their order does not suggest an answer
    strata: tuple[Stratum, ...]
    reviews: int  # in the file


@dataclass(frozen=True)
class CountEstimate:
    count: int
    low: int
    high: int


def estimate_count(sample: CheckSample, answers: Mapping[int, bool]) -> CountEstimate:
    """Return how many reviews have the problem. `answers` are by finding, and may skip some.

    It uses the strata as they were drawn, so pinning the answers changes nothing.
    """
    if not answers:
        raise ArdeError("No quote was judged. Answer yes or no for at least one.")
    if not answers.keys() <= set(sample.findings):
        raise ArdeError("Some answers are about quotes outside this sample. Start the check again.")
    random = np.random.default_rng(0)
    shared = random.standard_normal(_DRAWS)
    counts, likelihood = np.zeros(_DRAWS), np.ones(_DRAWS)
    for stratum in sample.strata:
        prior = _PRIORS[stratum.name]
        odds = prior.mean + prior.shared * shared + prior.spread * random.standard_normal(_DRAWS)
        share = 1 / (1 + np.exp(-odds))
        given = [bool(answers[finding]) for finding in stratum.findings if finding in answers]
        likelihood *= share ** sum(given) * (1 - share) ** (len(given) - sum(given))
        counts += sum(given) + random.binomial(stratum.reviews - len(given), share)
    beyond = random.poisson(counts * _BEYOND * random.lognormal(0, _BEYOND_SPREAD, _DRAWS))
    counts += np.minimum(beyond, sample.reviews - sum(s.reviews for s in sample.strata))
    order = np.argsort(counts, kind="stable")
    below = np.cumsum(likelihood[order]) / likelihood.sum()
    return CountEstimate(*map(int, counts[order][np.searchsorted(below, [0.5, 0.05, 0.95])]))
