"""Comparing the ways to choose λ without test data."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.core.types import Array
from arde.papers.cells import NOT_RUN, figure, markdown, oracle_gain, signed
from arde.papers.grids import DOMAINS
from arde.papers.results import Result

RULES = {
    "development": "Best on the development set",
    "fixed": "Fixed at 0.5",
    "enlarged": "Best on the enlarged development set",
}
_DRAWS = 2000


def _digits(run: Result, name: str) -> Array:
    return np.array([int(digit) for digit in run["arts_groups"][name]])


def arts_interval(runs: Sequence[Result], rule: str) -> tuple[float, float]:
    """Return the 95% paired bootstrap interval of the runs' mean gain on ARTS, in points.

    Source groups are drawn again within each domain, and all its runs meet the same draw.
    """
    random, total = np.random.default_rng(0), np.zeros(_DRAWS)
    for domain in DOMAINS:
        own = [run for run in runs if run["domain"] == domain]
        if own:
            rows = _digits(own[0], "rows")
            mended = np.sum([_digits(run, rule) - _digits(run, "none") for run in own], axis=0)
            draws = random.integers(len(rows), size=(_DRAWS, len(rows)))
            total += mended[draws].sum(axis=1) / rows[draws].sum(axis=1)
    low, high = np.quantile(100 * total / len(runs), [0.025, 0.975])
    return float(low), float(high)


def rules_table(results: Sequence[Result]) -> str:
    """Return each rule's mean gain, over the runs that recorded all the rules."""
    runs = [run for run in results if "rules" in run]
    tests = ("normal", "implicit", "arts")

    def rows() -> Iterator[list[object]]:
        for rule, name in RULES.items():
            gains = (
                [figure(run, test, lambda_=run["rules"][rule]) - figure(run, test) for run in runs]
                for test in tests
            )
            interval = "{:+.2f} to {:+.2f}".format(*arts_interval(runs, rule)) if runs else NOT_RUN
            yield [name, len(runs), *map(signed, gains), interval]
        yield ["Oracle", len(runs), *(signed([oracle_gain(r, t) for r in runs]) for t in tests)]

    return markdown(("λ", "Runs", "Normal", "Implicit", "ARTS", "Its 95% interval"), rows())
