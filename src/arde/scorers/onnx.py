"""Running a model folder with ONNX Runtime."""

import io
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from functools import cached_property

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from arde.core.debias import softmax
from arde.core.design import ContextView
from arde.core.errors import ArdeError
from arde.core.manifest import Manifest
from arde.core.types import Array, Span
from arde.scorers.base import NO_SCORES, Query, Scorer, Scores, window_bytes
from arde.text.inputs import InputBuilder, Tokens, View
from arde.text.tagging import decode_aspects, decode_clauses, decode_opinions

CUDA = "CUDAExecutionProvider"


def usable_cores() -> int:
    """The cores this process may run on, within a container's CPU quota."""
    from joblib import cpu_count  # slow to import, and one sentence needs no count

    return int(cpu_count())


def open_session(model: str | bytes, device: str = "cpu") -> onnxruntime.InferenceSession:
    # ORT_DISABLE_TELEMETRY does nothing on Windows, or once a program has started the library.
    if os.environ.get("ORT_DISABLE_TELEMETRY") != "0":
        onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # failures arrive as exceptions
    providers = [CUDA] * (device == "cuda") + ["CPUExecutionProvider"]
    # A fallback would announce itself on standard output, among the results.
    with redirect_stdout(io.StringIO()) if device == "cuda" else nullcontext():
        session = onnxruntime.InferenceSession(
            model, options, providers=providers, enable_fallback=False
        )
    session.disable_fallback()  # ONNX Runtime 1.20 ignores the keyword
    return session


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
    """One sentence a call, on as many single-threaded workers as there are cores.

    Dynamic int8 takes its scale from the whole input, so batching would let a sentence's
    neighbours change its result.
    """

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

    @cached_property
    def threads(self) -> int:
        return self._threads or usable_cores()

    def score(self, queries: Sequence[Query]) -> list[Scores | ArdeError]:
        if len(queries) <= 1 or self.threads == 1:
            return [self._try(query) for query in queries]
        with ThreadPoolExecutor(self.threads) as pool:
            return list(pool.map(self._try, queries))

    def feed(self, tokens: Tokens) -> dict[str, Array]:
        feed = {"ids": np.array([tokens.ids], dtype=np.int64)}
        if self._takes_types:
            feed["type_ids"] = np.array([tokens.type_ids], dtype=np.int64)
        return feed

    def _try(self, query: Query) -> Scores | ArdeError:
        try:
            bare = self.inputs.bare(query.text)
            if self.manifest.design.strategy is None:
                return self._score_by_span(query, bare)
            return self._score_by_token(query, bare)
        except ArdeError as error:
            return error

    def _run(self, tokens: Tokens) -> list[Array]:
        return [output[0] for output in self.session.run(None, self.feed(tokens))]

    def _score_by_token(self, query: Query, bare: Tokens) -> Scores:
        text, spans = query
        logits, tags, links, *more = self._run(bare)
        thresholds = self.manifest.clause_thresholds
        clauses = thresholds and decode_clauses(text, bare, more[0], thresholds)
        subtract_others = self.manifest.context is ContextView.OTHERS
        found = self._find(text, bare, tags) if spans is None or subtract_others else []
        spans = found if spans is None else spans
        if not spans:
            return replace(NO_SCORES, clauses=clauses)
        views = [self.inputs.normal(text, bare, span) for span in spans]
        if self.manifest.design.pools_states:
            pooled = [_from_states(view, *more[-2:]) for view in views]
        else:
            pooled = [
                v.pooling @ (logits if v.tokens is bare else self._run(v.tokens)[0]) for v in views
            ]
        both = softmax(np.array([self.inputs.context(bare).pooling @ logits, *pooled]))
        context = np.tile(both[0], (len(spans), 1))
        if subtract_others:
            ranges = [bare.covering(span) for span in found]
            context = softmax(np.array([_others(view.span, ranges, logits) for view in views]))
        opinions = [self._opinions(text, view, links) for view in views]
        return Scores(spans, both[1:], context, opinions, clauses)

    def _find(self, text: str, bare: Tokens, tags: Array) -> list[Span]:
        assert self.manifest.extraction_threshold is not None
        return decode_aspects(text, bare, softmax(tags), self.manifest.extraction_threshold)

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
