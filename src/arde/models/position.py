"""Position bias as PyTorch modules that fit into any model."""

import torch
from torch import Tensor, nn

from arde.core.design import PositionBias
from arde.core.position import position_bias


def _bias(states: Tensor, spans: Tensor, lengths: Tensor) -> Tensor:
    index = torch.arange(states.shape[1], device=states.device)
    bias: Tensor = position_bias(index[None], spans[:, :1], spans[:, 1:], lengths[:, None])
    return bias.to(states.dtype)[:, :, None]


class PositionWeight(nn.Module):
    """Multiplies token i by p[i]."""

    def forward(self, states: Tensor, spans: Tensor, lengths: Tensor) -> Tensor:
        """
        states: (batch, tokens, width), padded on the right. Padding comes out as 0.
        spans: (batch, 2), each aspect's first token and the one after its last.
        lengths: (batch,), the tokens in each row before padding.
        """
        return states * _bias(states, spans, lengths)


class PositionDropout(nn.Module):
    """In training, keeps token i with probability p[i] and rescales it by 1 / p[i]."""

    def forward(self, states: Tensor, spans: Tensor, lengths: Tensor) -> Tensor:
        """The shapes are those of `PositionWeight`."""
        if not self.training:
            return states
        keep = _bias(states, spans, lengths)
        return states * torch.bernoulli(keep) / keep.masked_fill(keep == 0, 1)


class _NoBias(nn.Module):
    def forward(self, states: Tensor, spans: Tensor, lengths: Tensor) -> Tensor:
        return states


def bias_module(kind: PositionBias) -> nn.Module:
    if kind is PositionBias.NONE:
        return _NoBias()
    return PositionWeight() if kind is PositionBias.WEIGHT else PositionDropout()
