"""Low-rank changes to a frozen encoder (LoRA, Hu et al. 2022)."""

import torch
from torch import nn

from arde.catalog.adapter import DOWN, UP

SCALE = 2.0


class AdaptedLinear(nn.Module):
    def __init__(self, frozen, down, up):
        super().__init__()
        self.frozen, self.learning = frozen, True
        self.down, self.up = nn.Parameter(down), nn.Parameter(up / SCALE)

    def forward(self, states):
        rows = states.flatten(0, -2)
        down, up = (self.down, self.up) if self.learning else (self.down.data, self.up.data)
        changed = torch.addmm(self.frozen(rows), rows @ down.T, up.T, alpha=SCALE)
        return changed.unflatten(0, states.shape[:-1])


def adapt(network, start):
    """Freeze the encoder, and continue from the factors and heads that an adapter stores."""
    network.encoder.requires_grad_(False)
    network.load_state_dict(start, strict=False)
    for name, layer in list(network.named_modules()):
        if f"{name}.weight{UP}" in start:
            factors = (start[f"{name}.weight{side}"].float() for side in (DOWN, UP))
            network.set_submodule(name, AdaptedLinear(layer, *factors))


def freeze_below(network, lowest):
    """Stop the layers under `lowest` from learning, so that no gradient passes through them."""
    for layer in network.encoder.encoder.layer[:lowest].modules():
        if isinstance(layer, AdaptedLinear):
            layer.learning = False


def changes(network):
    """Return the heads and the factors, under the names that an adapter stores."""
    found = {n: p for n, p in network.named_parameters() if not n.startswith("encoder.")}
    for name, layer in network.named_modules():
        if isinstance(layer, AdaptedLinear):
            found |= {f"{name}.weight{UP}": layer.up * SCALE, f"{name}.weight{DOWN}": layer.down}
    return found
