"""What every network takes and returns."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from arde.core.types import Array
from arde.text.inputs import Tokens, View


class Batch(NamedTuple):
    """B inputs of T tokens, padded on the right, and V views of them."""

    ids: Tensor  # (B, T)
    type_ids: Tensor  # (B, T)
    mask: Tensor  # (B, T), true for a real token
    rows: Tensor  # (V,), the input that each view reads
    spans: Tensor  # (V, 2)
    pooling: Tensor  # (V, T)
    maximum: Tensor  # (V,)


class Output(NamedTuple):
    sentiment: Tensor  # (V, 3) logits
    tags: Tensor | None = None  # (B, T, 3) logits
    opinions: Tensor | None = None  # (V, T) logits: does token t carry view v's opinion?
    clauses: Tensor | None = None  # (B, T, 4) logits: praise, complaint, request, clause start
    attention: Tensor | None = None  # (V, T)


class Network(nn.Module, ABC):
    # The names of the exported graph's inputs and outputs, in the order of `single`.
    graph_inputs: tuple[str, ...] = ("ids", "spans")
    graph_outputs: tuple[str, ...] = ("sentiment",)

    @abstractmethod
    def forward(self, batch: Batch) -> Output: ...

    @abstractmethod
    def single(self, ids: Tensor, other: Tensor) -> tuple[Tensor, ...]:
        """The exported computation: inputs of one length, with no padding. With spans, only one."""

    @abstractmethod
    def attention(self, batch: Batch) -> Tensor | None:
        """(V, T) weights that show where each view looks, if the network has any."""

    def for_tracing(self) -> "Network":
        """Return the network to trace and check, in which the token ids below 5 are valid."""
        return self

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device


def pad(rows: Sequence[Sequence[float] | Array], width: int, fill: float, like: type) -> Tensor:
    table: Array = np.full((len(rows), width), fill, dtype=like)
    for target, row in zip(table, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(table)


def make_batch(inputs: Sequence[Tokens], views: Sequence[View], device: torch.device) -> Batch:
    width = max(len(tokens.ids) for tokens in inputs)
    row_of = {tokens: row for row, tokens in enumerate(inputs)}
    tensors = (
        pad([tokens.ids for tokens in inputs], width, 0, np.int64),
        pad([tokens.type_ids for tokens in inputs], width, 0, np.int64),
        pad([[True] * len(tokens.ids) for tokens in inputs], width, False, np.bool_),
        torch.tensor([row_of[view.tokens] for view in views], dtype=torch.long),
        torch.tensor([view.span for view in views], dtype=torch.long).reshape(-1, 2),
        pad([view.pooling for view in views], width, 0, np.float32),
        torch.tensor([view.maximum for view in views], dtype=torch.bool),
    )
    return Batch(*(tensor.to(device) for tensor in tensors))
