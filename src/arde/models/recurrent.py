"""The position-bias paper's five recurrent models."""

import copy
from abc import abstractmethod

import torch
from torch import Tensor, nn

from arde.core.design import Architecture, PositionBias
from arde.models.network import Batch, Network, Output
from arde.models.position import bias_module

_HOPS = 3


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    return (states * mask[:, :, None]).sum(dim=1) / mask.sum(dim=1, keepdim=True)


def _softmax(scores: Tensor, mask: Tensor, dim: int = 1) -> Tensor:
    return scores.masked_fill(~mask, -torch.inf).softmax(dim=dim)


def _dot(states: Tensor, query: Tensor) -> Tensor:
    return (states @ query[:, :, None])[:, :, 0]


def _pool(states: Tensor, weights: Tensor) -> Tensor:
    return (weights[:, None] @ states)[:, 0]


def _take(states: Tensor, index: Tensor) -> Tensor:
    """states[b, index[b, t]] for every b and t."""
    return states.gather(1, index[:, :, None].expand(-1, -1, states.shape[2]))


class BiLstm(nn.Module):
    """One bidirectional layer whose output padding cannot change.

    Reversing each row by hand, rather than packing, keeps PyTorch's fast kernel and traces to ONNX.
    """

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, hidden, batch_first=True)
        self.backwards = nn.LSTM(width, hidden, batch_first=True)

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        index = torch.arange(inputs.shape[1], device=inputs.device)
        reverse = (mask.sum(dim=1, keepdim=True) - 1 - index).clamp(min=0)
        backwards = _take(self.backwards(_take(inputs, reverse))[0], reverse)
        return torch.cat([self.forwards(inputs)[0], backwards], dim=2) * mask[:, :, None]


class RecurrentNetwork(Network):
    """Frozen word vectors, position bias and a BiLSTM. Subclasses differ in how they read it."""

    feature_parts = 1

    def __init__(self, vectors: Tensor, hidden: int, bias: PositionBias) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(vectors, freeze=True)
        self.bias = bias_module(bias)
        self.sentence_lstm = BiLstm(vectors.shape[1], hidden)
        self.head = nn.Linear(2 * hidden * self.feature_parts, 3)

    @abstractmethod
    def read(
        self, states: Tensor, mask: Tensor, words: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor | None]:
        """(V, features) to classify and (V, T) attention, from the (V, T, 2 * hidden) states."""

    def for_tracing(self) -> Network:
        """Return a copy with five words, as a full table of vectors can outgrow ONNX's 2 GB."""
        few = nn.Embedding.from_pretrained(
            self.words.weight[torch.arange(5) % len(self.words.weight)]
        )
        return copy.deepcopy(self, {id(self.words): few})

    def _run(self, ids: Tensor, mask: Tensor, spans: Tensor) -> Output:
        words = self.words(ids)
        states = self.sentence_lstm(self.bias(words, spans, mask.sum(dim=1)), mask)
        features, attention = self.read(states, mask, words, spans)
        return Output(self.head(features), attention=attention)

    def forward(self, batch: Batch) -> Output:
        return self._run(batch.ids[batch.rows], batch.mask[batch.rows], batch.spans)

    def single(self, ids: Tensor, other: Tensor) -> tuple[Tensor, ...]:
        ids = ids[torch.zeros_like(other[:, 0])]
        return (self._run(ids, ids >= 0, other).sentiment,)

    def attention(self, batch: Batch) -> Tensor | None:
        return self.forward(batch).attention


class Lstm(RecurrentNetwork):
    """Reads the two final states, and is not given the aspect."""

    def read(
        self, states: Tensor, mask: Tensor, words: Tensor, spans: Tensor
    ) -> tuple[Tensor, None]:
        hidden = self.sentence_lstm.forwards.hidden_size
        last = _take(states, mask.sum(dim=1, keepdim=True) - 1)[:, 0, :hidden]
        return torch.cat([last, states[:, 0, hidden:]], dim=1), None


class AspectNetwork(RecurrentNetwork):
    """Also encodes the aspect's own words, without position bias, in a second BiLSTM."""

    def __init__(self, vectors: Tensor, hidden: int, bias: PositionBias) -> None:
        super().__init__(vectors, hidden, bias)
        self.aspect_lstm = BiLstm(vectors.shape[1], hidden)

    def encode_aspect(self, words: Tensor, spans: Tensor) -> tuple[Tensor, Tensor]:
        longest = (spans[:, 1] - spans[:, 0]).max()
        index = spans[:, :1] + torch.arange(longest, device=words.device)  # type: ignore[call-overload]
        mask = index < spans[:, 1:]
        return self.aspect_lstm(_take(words, index * mask), mask), mask


class LstmAttention(AspectNetwork):
    def read(
        self, states: Tensor, mask: Tensor, words: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        attention = _softmax(_dot(states, _mean(*self.encode_aspect(words, spans))), mask)
        return _pool(states, attention), attention


class MemNet(AspectNetwork):
    def __init__(self, vectors: Tensor, hidden: int, bias: PositionBias) -> None:
        super().__init__(vectors, hidden, bias)
        self.hop = nn.Linear(2 * hidden, 2 * hidden)

    def read(
        self, states: Tensor, mask: Tensor, words: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        query = _mean(*self.encode_aspect(words, spans))
        for _ in range(_HOPS):
            query = self.hop(query)
            attention = _softmax(_dot(states, query), mask)
            query = query + _pool(states, attention)
        return query, attention


class _BilinearAttention(nn.Module):
    """Scores each state h as tanh(h W q + b)."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.map = nn.Linear(width, width, bias=False)
        self.offset = nn.Parameter(torch.zeros(1))

    def forward(self, states: Tensor, mask: Tensor, query: Tensor) -> Tensor:
        return _softmax(torch.tanh(_dot(states, self.map(query)) + self.offset), mask)


class Ian(AspectNetwork):
    feature_parts = 2

    def __init__(self, vectors: Tensor, hidden: int, bias: PositionBias) -> None:
        super().__init__(vectors, hidden, bias)
        self.over_sentence = _BilinearAttention(2 * hidden)
        self.over_aspect = _BilinearAttention(2 * hidden)

    def read(
        self, states: Tensor, mask: Tensor, words: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        aspect, aspect_mask = self.encode_aspect(words, spans)
        attention = self.over_sentence(states, mask, _mean(aspect, aspect_mask))
        on_aspect = self.over_aspect(aspect, aspect_mask, _mean(states, mask))
        return torch.cat([_pool(states, attention), _pool(aspect, on_aspect)], dim=1), attention


class Aoa(AspectNetwork):
    def read(
        self, states: Tensor, mask: Tensor, words: Tensor, spans: Tensor
    ) -> tuple[Tensor, Tensor]:
        aspect, aspect_mask = self.encode_aspect(words, spans)
        pairs = states @ aspect.transpose(1, 2)  # (V, sentence, aspect)
        for_each_word = _softmax(pairs, mask[:, :, None], dim=1)
        word_weights = _mean(_softmax(pairs, aspect_mask[:, None], dim=2), mask)
        attention = _dot(for_each_word, word_weights)
        return _pool(states, attention), attention


RECURRENT: dict[Architecture, type[RecurrentNetwork]] = {
    Architecture.LSTM: Lstm,
    Architecture.LSTM_ATTN: LstmAttention,
    Architecture.IAN: Ian,
    Architecture.MEMNET: MemNet,
    Architecture.AOA: Aoa,
}
