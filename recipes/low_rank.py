"""Low-rank changes to a frozen encoder (LoRA, Hu et al. 2022)."""

import torch
from torch import nn

from arde.catalog.adapter import DOWN, UP

SCALE = 2.0


class AdaptedLinear(nn.Module):
    def __init__(self, frozen, rank):
        super().__init__()
        outputs, inputs = frozen.weight.shape
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(rank, inputs) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states):
        rows = states.flatten(0, -2)
        if torch.is_autocast_enabled("cpu"):  # once, and not for each product
            rows = rows.bfloat16()
        changed = self.frozen(rows)
        changed.addmm_(rows @ self.down.T, self.up.T.to(changed.dtype), alpha=SCALE)
        return changed.unflatten(0, states.shape[:-1])


def adapt(encoder, rank):
    """Freeze the encoder, and give each of its linear layers a change to learn."""
    encoder.requires_grad_(False)
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, nn.Linear):
            encoder.set_submodule(name, AdaptedLinear(layer, rank))


def changes(network):
    """Return the heads and the factors, under the names that an adapter stores."""
    found = {n: p for n, p in network.named_parameters() if not n.startswith("encoder.")}
    for name, layer in network.named_modules():
        if isinstance(layer, AdaptedLinear):
            found |= {f"{name}.weight{UP}": layer.up * SCALE, f"{name}.weight{DOWN}": layer.down}
    return found
