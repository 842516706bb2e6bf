"""Running a model folder with ONNX Runtime."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from arde.core.debias import softmax
from arde.core.design import ContextView
from arde.core.errors import ArdeError
from arde.core.manifest import Manifest
from arde.core.types import Array, Span
from arde.scorers.base import NO_SCORES, Answers, Query, Scorer, Scores, window_bytes
from arde.scorers.session import CALL_TOKENS, equal_lengths, takes_several, usable_cores
from arde.text.inputs import InputBuilder, Tokens, View
from arde.text.tagging import decode_aspects, decode_clauses, decode_opinions

_AHEAD_FROM = 200  # sentences in a batch; a source that gives fewer may be slow to give more
_SMALL_BYTES = 64_000  # of one call's outputs

_Pending = Iterable[Scores | ArdeError]  # a call's answers, which may not be decoded yet


class _Outputs(NamedTuple):
    """One sentence's part of a call."""

    logits: Array
    tags: Array  # probabilities
    links: Array
    more: list[Array]


def _others(own: Span, found: Sequence[Span], logits: Array) -> Array:
    """The other aspects' mean logits. Zeros give an even distribution, which moves no answer."""
    others = [logits[a:b].mean(axis=0) for a, b in found if b <= own[0] or a >= own[1]]
    return np.asarray(np.mean(others, axis=0)) if others else np.zeros_like(logits[0])


def _from_states(view: View, states: Array, head: Array) -> Array:
    """Pool the states, and apply the sentiment head, whose last row is its bias."""
    weighted = (view.pooling[:, None] * states)[view.pooling > 0]
    pooled = weighted.max(axis=0) if view.maximum else weighted.sum(axis=0)
    return np.asarray(pooled @ head[:-1] + head[-1])


class OnnxScorer(Scorer):
    """Sentences of one length share a call, on as many single-threaded workers as cores."""

    batch_growth = 4  # small batches share few calls, and no batch takes long

    def __init__(
        self,
        session: onnxruntime.InferenceSession,
        tokenizer: Tokenizer,
        manifest: Manifest,
        threads: int | None = None,
    ) -> None:
        self.session = session
        self.manifest = manifest
        self.inputs = InputBuilder(tokenizer, manifest.design, manifest.max_tokens)
        self._threads = threads
        self.finds_aspects = manifest.extraction_threshold is not None
        self.sees_aspect = manifest.design.sees_aspect
        self.window_bytes = window_bytes(manifest.max_tokens)
        self._takes_types = any(given.name == "type_ids" for given in self.session.get_inputs())
        self.call_tokens = CALL_TOKENS if takes_several(session) else 1

    @cached_property
    def threads(self) -> int:
        return self._threads or usable_cores()

    def score(self, queries: Sequence[Query]) -> Answers:
        if len(queries) <= 1 or self.threads == 1:
            return self._start(queries, map)()
        [answers] = self.score_batches([queries])
        return answers

    def score_batches(self, batches: Iterable[Sequence[Query]]) -> Iterator[Answers]:
        """The workers go on to the next batch while the caller is busy with one's answers."""
        pool, waiting = None, []
        try:
            for queries in batches:
                if pool is None and len(queries) > 1 and self.threads > 1:
                    pool = ThreadPoolExecutor(self.threads)
                waiting.append(self._start(queries, pool.map if pool else map))
                while len(waiting) > (pool is not None and len(queries) >= _AHEAD_FROM):
                    yield waiting.pop(0)()
            yield from (finish() for finish in waiting)
        finally:
            if pool:
                pool.shutdown(cancel_futures=True)

    def feed(self, *inputs: Tokens) -> dict[str, Array]:
        feed = {"ids": np.array([tokens.ids for tokens in inputs], dtype=np.int64)}
        if self._takes_types:
            feed["type_ids"] = np.array([tokens.type_ids for tokens in inputs], dtype=np.int64)
        return feed

    def _start(
        self, queries: Sequence[Query], each: Callable[..., Iterator[_Pending]]
    ) -> Callable[[], Answers]:
        """Hand the calls to `each`, which is a kind of `map`. Return what collects the answers."""
        bare: dict[int, Tokens] = {}
        answers: dict[int, Scores | ArdeError] = {}
        for place, query in enumerate(queries):
            try:
                bare[place] = self.inputs.bare(query.text)
            except ArdeError as error:
                answers[place] = error
        lengths = ((place, len(tokens.ids)) for place, tokens in bare.items())
        calls = list(equal_lengths(lengths, self.call_tokens))
        results = each(self._answer, [[(queries[i], bare[i]) for i in call] for call in calls])

        def finish() -> Answers:
            for call, own in zip(calls, results, strict=True):
                answers.update(zip(call, own, strict=True))
            return [answers[place] for place in range(len(queries))]

        return finish

    def _answer(self, asked: Sequence[tuple[Query, Tokens]]) -> _Pending:
        if self.manifest.design.strategy is None:
            return [self._score_by_span(query, bare) for query, bare in asked]
        outputs = self.run(*(bare for _, bare in asked))
        answers = self._decoded(asked, outputs)
        # The caller decodes, so that workers seldom wait for Python's lock. But it is not left
        # with further runs of the graph, or with large outputs, which could pile up.
        is_small = sum(output.nbytes for output in outputs) <= _SMALL_BYTES
        return answers if is_small and self.manifest.design.one_pass else list(answers)

    def _decoded(self, asked: Sequence[tuple[Query, Tokens]], outputs: list[Array]) -> _Pending:
        logits, tags, links, *more = outputs
        tags = softmax(tags)
        for row, (query, bare) in enumerate(asked):
            own = _Outputs(logits[row], tags[row], links[row], [output[row] for output in more])
            try:
                yield self._score_by_token(query, bare, own)
            except ArdeError as error:
                yield error

    def run(self, *inputs: Tokens) -> list[Array]:
        """Return the graph's outputs for inputs of one length."""
        outputs: list[Array] = self.session.run(None, self.feed(*inputs))
        return outputs

    def _score_by_token(self, query: Query, bare: Tokens, outputs: _Outputs) -> Scores:
        (text, spans), (logits, tags, links, more) = query, outputs
        thresholds = self.manifest.clause_thresholds
        clauses = thresholds and decode_clauses(text, bare, more[0], thresholds)
        subtract_others = self.manifest.context is ContextView.OTHERS
        found = self._find(text, bare, tags) if spans is None or subtract_others else []
        spans = found if spans is None else spans
        if not spans:
            return Scores([], NO_SCORES.normal, NO_SCORES.context, [], clauses)
        views = [self.inputs.normal(text, bare, span) for span in spans]
        if self.manifest.design.pools_states:
            pooled = [_from_states(view, *more[-2:]) for view in views]
        else:
            pooled = [
                v.pooling @ (logits if v.tokens is bare else self.run(v.tokens)[0][0])
                for v in views
            ]
        both = softmax(np.array([self.inputs.context(bare).pooling @ logits, *pooled]))
        context = both[:1].repeat(len(spans), axis=0)
        if subtract_others:
            ranges = [bare.covering(span) for span in found]
            context = softmax(np.array([_others(view.span, ranges, logits) for view in views]))
        opinions = [self._opinions(text, view, links) for view in views]
        return Scores(spans, both[1:], context, opinions, clauses)

    def _find(self, text: str, bare: Tokens, tags: Array) -> list[Span]:
        assert self.manifest.extraction_threshold is not None
        return decode_aspects(text, bare, tags, self.manifest.extraction_threshold)

    def _opinions(self, text: str, view: View, links: Array) -> list[Span]:
        if not self.manifest.finds_opinions:
            return []
        logits = links[slice(*view.span)].mean(axis=0)
        logits[slice(*view.span)] = -np.inf
        return decode_opinions(text, view.tokens, logits)

    def _score_by_span(self, query: Query, bare: Tokens) -> Scores:
        spans = query.spans or ()
        views = [
            self.inputs.context(bare),
            *(self.inputs.normal(query.text, bare, s) for s in spans),
        ]
        feed = self.feed(bare) | {"spans": np.array([v.span for v in views], dtype=np.int64)}
        both = softmax(self.session.run(None, feed)[0])
        normal = both[1:] if self.sees_aspect else np.tile(both[0], (len(spans), 1))
        return Scores.of(spans, normal, both[0])
