"""The position-bias paper's RoBERTa model."""

from typing import Any

import torch
from torch import Tensor, nn

from arde.core.design import PositionBias
from arde.models.network import Batch, Output
from arde.models.position import bias_module
from arde.models.transformer import EncoderNetwork


class MaxPoolNetwork(EncoderNetwork):
    """Position bias on the last states, then max-pooling."""

    def __init__(self, encoder: Any, bias: PositionBias) -> None:
        super().__init__(encoder)
        width = encoder.config.hidden_size
        self.bias = bias_module(bias)
        self.head = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 3))

    def _pool(self, states: Tensor, spans: Tensor, mask: Tensor) -> Any:
        biased = self.bias(states, spans, mask.sum(dim=1))
        return biased.masked_fill(~mask[:, :, None], -torch.inf).max(dim=1)

    def forward(self, batch: Batch) -> Output:
        states = self.states(batch.ids, batch.type_ids, batch.mask)[batch.rows]
        pooled = self._pool(states, batch.spans, batch.mask[batch.rows])
        return Output(self.head(pooled.values))

    def single(self, ids: Tensor, other: Tensor) -> tuple[Tensor, ...]:
        rows = torch.zeros_like(other[:, 0])
        states = self.states(ids, torch.zeros_like(ids), None)[rows]
        return (self.head(self._pool(states, other, ids[rows] >= 0).values),)

    def attention(self, batch: Batch) -> Tensor:
        """The share of the pooled features that each token supplies."""
        states = self.states(batch.ids, batch.type_ids, batch.mask)[batch.rows]
        winners = self._pool(states, batch.spans, batch.mask[batch.rows]).indices
        shares: Tensor = nn.functional.one_hot(winners, states.shape[1]).float().mean(dim=1)
        return shares
