"""Labelled rows beside a scorer's two distributions: all that a λ sweep needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arde.core.calibration import Calibration, fit_calibration
from arde.core.debias import LAMBDA_GRID, decide
from arde.core.errors import ArdeError
from arde.core.types import LABELS, Array, Example, Target, count_labelled
from arde.evaluation.metrics import accuracy
from arde.scorers.base import NO_SCORES, Query, Scorer


def label_indices(targets: Sequence[Target]) -> Array:
    return np.array([LABELS.index(target.sentiment) for target in targets], dtype=int)


@dataclass(frozen=True)
class Scored:
    examples: Sequence[Example]
    normal: Array  # one row for each labelled target of the examples, in order
    context: Array

    @cached_property
    def targets(self) -> list[Target]:
        return [target for example in self.examples for target in example.labelled]

    @cached_property
    def gold(self) -> Array:
        return label_indices(self.targets)

    def first(self, count: int) -> "Scored":
        """Return the rows of the first `count` examples."""
        examples = self.examples[:count]
        rows = count_labelled(examples)
        return Scored(examples, self.normal[:rows], self.context[:rows])

    def predicted(self, lambda_: float) -> Array:
        return decide(self.normal, self.context, lambda_)

    def accuracy(self, lambda_: float) -> float:
        return accuracy(self.gold, self.predicted(lambda_))

    def best_lambda(self) -> float:
        """The most accurate λ on the grid. 0 is allowed, and a tie goes to the smaller."""
        return max(LAMBDA_GRID, key=self.accuracy)

    def proven_lambda(self) -> float:
        """The best λ if it beats 0 by two standard errors of a sign test, and otherwise 0."""
        best = self.best_lambda()
        change = (self.predicted(best) == self.gold).astype(int) - (self.predicted(0) == self.gold)
        return best if change.sum() > 2 * np.count_nonzero(change) ** 0.5 else 0.0

    def answer_probability(self, lambda_: float) -> Array:
        return np.asarray(self.normal[np.arange(len(self.gold)), self.predicted(lambda_)])

    def calibration(self, lambda_: float) -> Calibration | None:
        correct = self.predicted(lambda_) == self.gold
        return fit_calibration(self.answer_probability(lambda_), correct)


def score_examples(scorer: Scorer, examples: Sequence[Example]) -> Scored:
    """Score each example as one input, with no sentence splitting."""
    queries = [Query(e.text, [t.span for t in e.labelled]) for e in examples if e.labelled]
    normal, context = [NO_SCORES.normal], [NO_SCORES.context]
    for scores in scorer.score(queries):
        if isinstance(scores, ArdeError):
            raise scores
        normal.append(scores.normal)
        context.append(scores.context)
    return Scored(examples, np.concatenate(normal), np.concatenate(context))
