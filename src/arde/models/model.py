"""A network in memory, with what it needs to read text."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from arde.core.debias import softmax
from arde.core.manifest import Manifest
from arde.core.types import Array
from arde.models.network import Network, Output, make_batch
from arde.scorers.base import Query, Scorer, Scores, window_bytes
from arde.scorers.batching import by_length
from arde.text.inputs import InputBuilder, Tokens, View


class Tagged(NamedTuple):
    tokens: Tokens
    tags: Array  # (tokens, 3) probabilities
    clauses: Array  # (tokens, 4) logits


def _length(tokens: Tokens) -> int:
    return len(tokens.ids)


@dataclass
class Model(Scorer):
    """As a scorer it answers given aspects with no int8, for development and reproduction."""

    network: Network
    inputs: InputBuilder
    manifest: Manifest

    def __post_init__(self) -> None:
        self.sees_aspect = self.manifest.design.sees_aspect
        self.window_bytes = window_bytes(self.manifest.max_tokens)

    def score(self, queries: Sequence[Query]) -> list[Scores]:
        asked = []
        for text, spans in queries:
            bare = self.inputs.bare(text)
            normal = [self.inputs.normal(text, bare, span) for span in spans or ()]
            asked.append([self.inputs.context(bare), *(normal if self.sees_aspect else ())])
        by_input: dict[Tokens, list[View]] = defaultdict(list)
        for view in (view for views in asked for view in views):
            by_input[view.tokens].append(view)
        answers: dict[int, Array] = {}
        for inputs in by_length(by_input, _length):
            views = [view for tokens in inputs for view in by_input[tokens]]
            logits = self._run(inputs, views).sentiment.float().cpu().numpy()
            answers.update(zip(map(id, views), softmax(logits), strict=True))
        results = []
        for (_, spans), views in zip(queries, asked, strict=True):
            context, *rest = (answers[id(view)] for view in views)
            spans = spans or ()
            results.append(Scores.of(spans, np.array(rest or [context] * len(spans)), context))
        return results

    def tag(self, texts: Sequence[str]) -> list[Tagged]:
        bare = [self.inputs.bare(text) for text in texts]
        tagged: dict[Tokens, Tagged] = {}
        for inputs in by_length(bare, _length):
            output = self._run(inputs, [])
            assert output.tags is not None and output.clauses is not None
            tags = softmax(output.tags.float().cpu().numpy())
            clauses = output.clauses.float().cpu().numpy()
            tagged.update(zip(inputs, map(Tagged, inputs, tags, clauses), strict=True))
        return [tagged[tokens] for tokens in bare]

    @torch.no_grad()
    def attention(self, view: View) -> Array | None:
        self.network.eval()
        weights = self.network.attention(make_batch([view.tokens], [view], self.network.device))
        return None if weights is None else weights[0].cpu().numpy()

    @torch.no_grad()
    def _run(self, inputs: Sequence[Tokens], views: Sequence[View]) -> Output:
        self.network.eval()
        output: Output = self.network(make_batch(inputs, views, self.network.device))
        return output
