"""ARDE around any function that returns probabilities."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from arde.core.errors import ArdeError, shorten
from arde.core.types import LABELS, Array, Span
from arde.scorers.base import Query, Scorer, Scores

# A sentence and its aspect. None in place of the span asks for the context view.
Question = tuple[str, Span | None]
Predict = Callable[[list[Question]], Iterable[Any]]


class FunctionScorer(Scorer):
    """Asks each sentence's context view once, however many aspects it has."""

    def __init__(self, predict: Predict) -> None:
        self._predict = predict

    def score(self, queries: Sequence[Query]) -> list[Scores | ArdeError]:
        questions = list(
            dict.fromkeys(
                (text, span) for text, spans in queries for span in (*(spans or ()), None)
            )
        )
        returned = self._predict(list(questions))
        replies = list(returned) if isinstance(returned, Iterable) else []
        if len(replies) != len(questions):
            raise ArdeError(
                f"The function returned {len(replies)} distributions for {len(questions)} inputs. "
                "Return one for each, in order."
            )
        answers = dict(zip(questions, replies, strict=True))
        results: list[Scores | ArdeError] = []
        for text, spans in queries:
            try:
                normal = np.array([_distribution(answers[text, span]) for span in spans or ()])
                results.append(Scores.of(spans or (), normal, _distribution(answers[text, None])))
            except ArdeError as error:
                results.append(error)
        return results


def _distribution(reply: Any) -> Array:
    if isinstance(reply, ArdeError):
        raise reply
    try:
        values = reply
        if isinstance(reply, Mapping):
            named = {str(label).lower(): value for label, value in reply.items()}
            values = [named[label] for label in LABELS]
        row = np.array([float(value) for value in values]).reshape(3)
        if (row >= 0).all() and abs(row.sum() - 1) < 0.02:
            return row
    except (KeyError, TypeError, ValueError):
        pass
    raise ArdeError(
        f"The function returned {shorten(reply)}, which is not a distribution. Return three "
        "probabilities that sum to 1: by name, or in the order positive, neutral, negative."
    )
