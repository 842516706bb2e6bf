"""Comparing the ways to choose λ without test data."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.core.design import DEFAULT_POOLING, Strategy
from arde.core.types import Array
from arde.papers.cells import (
    NOT_RUN,
    by_strategy,
    gain,
    markdown,
    oracle_gain,
    published_cell,
    signed,
)
from arde.papers.grids import BASE_SIZE, DOMAINS
from arde.papers.results import Result

RULES = {"development": "Plain", "fixed": "Fixed", "enlarged": "Enlarged"}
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


def _rows(runs: Sequence[Result]) -> Iterator[list[object]]:
    def interval(rule: str, against: str) -> str:
        return "{:+.2f} to {:+.2f}".format(*arts_interval(runs, rule, against))

    def theirs(test: str) -> list[float]:
        cells = (published_cell(run, test) for run in runs)
        return [cell["accuracy_after"] - cell["accuracy"] for cell in cells]

    for rule, name in RULES.items():
        gains = (signed(_gains(runs, rule, test)) for test in _TESTS)
        lead = "" if rule == "development" else interval(rule, "development")
        worst = signed(sorted(_gains(runs, rule, "normal"))[:1])
        yield [name, *gains, interval(rule, "none"), lead, worst]
    yield ["Oracle", *(signed([oracle_gain(run, test) for run in runs]) for test in _TESTS)]
    yield ["Published", *(signed(theirs(test)) for test in _TESTS)]


def _overall(runs: Sequence[Result]) -> str:
    """Weighted also stands apart, as it gains the most."""
    groups = by_strategy(runs)
    others = [run for strategy in Strategy for run in groups.pop(strategy, ())]
    together = {
        "the paper's grid": others + groups[f"{Strategy.WEIGHTED}, {DEFAULT_POOLING}"],
        "paired, marked and averaged": others,
    }
    rows: list[list[object]] = []
    for name, own in (together | groups).items():
        rows += [
            [f"**{name}**: {len(own)} run{'s' * (len(own) != 1)}"],
            *(_rows(own) if own else ()),
        ]
    intervals = "Its interval", "Its lead over the plain rule"
    return markdown(("λ", "Normal", "Implicit", "ARTS", *intervals, "Worst run on normal"), rows)


def _by_strategy(runs: Sequence[Result]) -> str:
    def cell(own: Sequence[Result], rule: str) -> str:
        return " / ".join(signed(_gains(own, rule, test)) for test in _TESTS) if own else NOT_RUN

    groups = by_strategy(runs)
    rows = ([name, *(cell(own, rule) for rule in RULES)] for name, own in groups.items())
    return markdown(("Normal / implicit / ARTS", *RULES.values()), rows)


def rule_tables(results: Sequence[Result]) -> dict[str, str]:
    """Return each rule's mean gain, over the base-size runs that recorded all the rules."""
    runs = [run for run in results if "rules" in run and run["model"] in BASE_SIZE]
    return {"rules": _overall(runs), "rules-by-strategy": _by_strategy(runs)}
