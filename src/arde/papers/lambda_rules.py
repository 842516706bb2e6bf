"""Comparing the ways to choose λ without test data."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.core.design import Strategy
from arde.core.types import Array
from arde.papers.cells import NOT_RUN, gain, markdown, matching, oracle_gain, signed
from arde.papers.grids import DOMAINS
from arde.papers.results import Result

RULES = {
    "development": "Best on the development set",
    "fixed": "Fixed at 0.5",
    "enlarged": "Best on the enlarged development set",
}
_TESTS = ("normal", "implicit", "arts")
_DRAWS = 2000


def _digits(run: Result, name: str) -> Array:
    return np.array([int(digit) for digit in run["arts_groups"][name]])


def arts_interval(runs: Sequence[Result], rule: str, against: str = "none") -> tuple[float, float]:
    """Return the 95% paired bootstrap interval of the runs' mean gain on ARTS, in points.

    Source groups are drawn again within each domain, and all its runs meet the same draw.
    """
    random, total = np.random.default_rng(0), np.zeros(_DRAWS)
    for domain in DOMAINS:
        own = [run for run in runs if run["domain"] == domain]
        if own:
            rows = _digits(own[0], "rows")
            mended = np.sum([_digits(run, rule) - _digits(run, against) for run in own], axis=0)
            draws = random.integers(len(rows), size=(_DRAWS, len(rows)))
            total += mended[draws].sum(axis=1) / rows[draws].sum(axis=1)
    low, high = np.quantile(100 * total / len(runs), [0.025, 0.975])
    return float(low), float(high)


def _gains(runs: Sequence[Result], rule: str, test: str) -> list[float]:
    return [gain(run, test, rule) for run in runs]


def _overall(runs: Sequence[Result]) -> str:
    def interval(rule: str, against: str) -> str:
        return "{:+.2f} to {:+.2f}".format(*arts_interval(runs, rule, against)) if runs else NOT_RUN

    def rows() -> Iterator[list[object]]:
        for rule, name in RULES.items():
            gains = (signed(_gains(runs, rule, test)) for test in _TESTS)
            lead = "" if rule == "development" else interval(rule, "development")
            worst = signed(sorted(_gains(runs, rule, "normal"))[:1])
            yield [name, len(runs), *gains, interval(rule, "none"), lead, worst]
        yield ["Oracle", len(runs), *(signed([oracle_gain(r, t) for r in runs]) for t in _TESTS)]

    intervals = "Its interval", "Its lead over the first rule"
    header = "λ", "Runs", "Normal", "Implicit", "ARTS", *intervals, "Worst run on normal"
    return markdown(header, rows())


def _by_strategy(runs: Sequence[Result]) -> str:
    def cell(strategy: str, rule: str) -> str:
        own = matching(runs, variant=strategy)
        return " / ".join(signed(_gains(own, rule, test)) for test in _TESTS) if own else NOT_RUN

    rows = ([strategy, *(cell(strategy, rule) for rule in RULES)] for strategy in Strategy)
    return markdown(("Normal / implicit / ARTS", *RULES.values()), rows)


def rule_tables(results: Sequence[Result]) -> dict[str, str]:
    """Return each rule's mean gain, over the runs that recorded all the rules."""
    runs = [run for run in results if "rules" in run]
    return {"rules": _overall(runs), "rules-by-strategy": _by_strategy(runs)}
