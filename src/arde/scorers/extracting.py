"""Pairing a scorer that cannot find aspects with one that can."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from arde.core.errors import ArdeError
from arde.scorers.base import NO_SCORES, Query, Scorer, Scores


class ExtractingScorer(Scorer):
    finds_aspects = True

    def __init__(self, scorer: Scorer, open_extractor: Callable[[], Scorer]) -> None:
        self._scorer = scorer
        self._extractor = cache(open_extractor)  # given aspects never need it
        self.sees_aspect = scorer.sees_aspect
        self.window_bytes = scorer.window_bytes

    def score(self, queries: Sequence[Query]) -> list[Scores | ArdeError]:
        results: list[Scores | ArdeError] = [NO_SCORES] * len(queries)
        asked = {i: query for i, query in enumerate(queries) if query.spans}
        opinions = {}
        if open_ended := [i for i, query in enumerate(queries) if query.spans is None]:
            extracted = self._extractor().score([queries[i] for i in open_ended])
            for i, found in zip(open_ended, extracted, strict=True):
                results[i] = found if isinstance(found, ArdeError) else NO_SCORES
                if isinstance(found, Scores) and found.spans:
                    asked[i], opinions[i] = Query(queries[i].text, found.spans), found.opinions
        answers = self._scorer.score(list(asked.values())) if asked else []
        for i, answer in zip(asked, answers, strict=True):
            keeps_opinions = i in opinions and isinstance(answer, Scores)
            results[i] = replace(answer, opinions=opinions[i]) if keeps_opinions else answer  # type: ignore[type-var]
        return results
