"""From text and character spans to model inputs. Training and inference both come through here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding, Tokenizer

from arde.core.debias import proximity_weights
from arde.core.design import Design, Pooling, PositionBias, Strategy
from arde.core.errors import ArdeError, shorten
from arde.core.position import position_bias
from arde.core.types import Array, Span

# Punctuation has a trained embedding in every encoder; a new token would start as noise.
MARKER = "@"


@dataclass(frozen=True, eq=False)
class Tokens:
    """One input sequence. `content` is the token range of the sentence itself."""

    ids: list[int]
    type_ids: list[int]
    offsets: list[Span]
    words: list[int | None]
    content: Span

    def covering(self, span: Span) -> Span:
        """The range of the tokens that overlap a character span, or else of the nearest one."""
        candidates = range(*self.content)
        hits = [
            i for i in candidates if self.offsets[i][0] < span[1] and self.offsets[i][1] > span[0]
        ]
        if hits:
            return hits[0], hits[-1] + 1
        nearest = min(candidates, key=lambda i: abs(self.offsets[i][0] - span[0]))
        return nearest, nearest + 1


class View(NamedTuple):
    """One question to a network: an input, the aspect's token range, and weights to pool by."""

    tokens: Tokens
    span: Span
    pooling: Array
    maximum: bool = False  # of the weighted states whose weight is not 0, in place of their sum


def _uniform(tokens: Tokens, span: Span) -> View:
    pooling = np.zeros(len(tokens.ids), dtype=np.float32)
    pooling[slice(*span)] = 1 / (span[1] - span[0])
    return View(tokens, span, pooling)


def _with_neighbours(view: View) -> View:
    """Half from the aspect's own tokens, and half from the sentence under position bias."""
    (first, last), (start, end) = view.tokens.content, view.span
    bias = position_bias(np.arange(last - first), start - first, end - first, last - first)
    pooling = view.pooling / 2
    pooling[first:last] += bias / bias.sum() / 2
    return view._replace(pooling=pooling)


class InputBuilder:
    """Builds each strategy's normal and context view. Position-bias models have no strategy."""

    def __init__(self, tokenizer: Tokenizer, design: Design, max_tokens: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a review is only text
        self.tokenizer = tokenizer
        self.strategy = design.strategy
        self.position_bias = design.position_bias
        self.pooling = design.pooling
        self.max_tokens = max_tokens

    def bare(self, text: str) -> Tokens:
        return self._encode(text, None)

    def normal(self, text: str, bare: Tokens, span: Span) -> View:
        start, end = bare.covering(span)
        match self.strategy:
            case Strategy.PAIRED:
                return _uniform(self._encode(text, text[slice(*span)]), (0, 1))
            case Strategy.MARKED:
                return _uniform(self._checked(self._mark(bare, start, end), text), (0, 1))
            case Strategy.WEIGHTED:
                first, last = bare.content
                pooling = np.zeros(len(bare.ids), dtype=np.float32)
                weights = proximity_weights(last - first, start - first, end - first)
                pooling[first:last] = weights / (
                    weights.sum() if self.pooling is Pooling.MEAN else 1
                )
                return View(bare, (start, end), pooling, self.pooling is Pooling.MAX)
            case Strategy.AVERAGED if self.position_bias is PositionBias.WEIGHT:
                return _with_neighbours(_uniform(bare, (start, end)))
            case _:
                return _uniform(bare, (start, end))

    def context(self, bare: Tokens) -> View:
        match self.strategy:
            case Strategy.PAIRED | Strategy.MARKED:
                return _uniform(bare, (0, 1))
            case Strategy.AVERAGED | Strategy.WEIGHTED:
                return _uniform(bare, bare.content)
            case _:
                # With the whole input as the aspect, every p[i] is 1: no position bias is left.
                return _uniform(bare, (0, len(bare.ids)))

    def _encode(self, text: str, pair: str | None) -> Tokens:
        encoding: Encoding = self.tokenizer.encode(text, pair)
        own = [i for i, sequence in enumerate(encoding.sequence_ids) if sequence == 0]
        if not own:  # only characters that the tokenizer drops
            return self._encode(".", pair)
        content = own[0], own[-1] + 1
        tokens = Tokens(
            encoding.ids, encoding.type_ids, encoding.offsets, encoding.word_ids, content
        )
        return self._checked(tokens, text)

    def _checked(self, tokens: Tokens, text: str) -> Tokens:
        if len(tokens.ids) > self.max_tokens:
            raise ArdeError(
                f"{shorten(text)} makes {len(tokens.ids)} tokens, and the model reads at most "
                f"{self.max_tokens}. Shorten the sentence or the aspect."
            )
        return tokens

    def _mark(self, bare: Tokens, start: int, end: int) -> Tokens:
        marker = self.tokenizer.encode(MARKER, add_special_tokens=False).ids[-1]
        ids, offsets, words = list(bare.ids), list(bare.offsets), list(bare.words)
        for position in (end, start):
            ids.insert(position, marker)
            offsets.insert(position, (0, 0))
            words.insert(position, None)
        return Tokens(ids, [0] * len(ids), offsets, words, (bare.content[0], bare.content[1] + 2))
