"""Multiplying by a frozen matrix in the fastest numbers that the processor has.

The rounding disturbs a gradient less than dropout does, and the exported model rounds too.
"""

import torch

from arde.training.loop import has_bfloat16

_MIDDLE = 128


class Int8Matrix:
    """Computes rows @ matrix.T, with a scale for each row of either."""

    def __init__(self, matrix):
        # AVX2's integer multiply saturates on full-range weights.
        self.scale = matrix.abs().amax(dim=1).clamp(min=1e-12) / 63
        integers = (matrix / self.scale[:, None]).round().to(torch.int8).contiguous()
        self.packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self.zeros = torch.zeros(len(matrix), dtype=torch.long)

    def __call__(self, rows):
        peak = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
        step = peak.clamp(min=1e-20) / 127
        levels = torch.addcdiv(torch.tensor(_MIDDLE + 0.5), rows, step).to(torch.uint8)
        weights, plain = (self.packed, self.scale, self.zeros), (torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _MIDDLE, *weights, None, 1.0, 0, *plain
        )
        return product.mul_(step)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context, rows, layer):
        context.layer = layer
        product = layer.forwards(rows / layer.evening)
        return product if layer.bias is None else product.add_(layer.bias)

    @staticmethod
    def backward(context, gradient):
        return context.layer.backwards(gradient.float()), None


class Int8Linear(torch.nn.Module):
    """Stands in for a frozen linear layer while training. It keeps that layer's weights' names."""

    def __init__(self, linear):
        super().__init__()
        self.weight, self.bias, self.forwards = linear.weight, linear.bias, None

    def forward(self, states):
        rows = states.flatten(0, -2).float()
        if self.forwards is None:
            # A few inputs are always huge, so the weights take on half of their size (SmoothQuant).
            sizes = rows.detach().square().mean(dim=0).sqrt()
            self.evening = (sizes / sizes.median()).clamp(min=1).sqrt()
            self.forwards = Int8Matrix(self.weight * self.evening)
            self.backwards = Int8Matrix(self.weight.T)
        return _Product.apply(rows, self).unflatten(0, states.shape[:-1])


class HalvedLinear(torch.nn.Module):
    """The same in bfloat16, rounded once where autocast would round it at every step."""

    def __init__(self, linear):
        super().__init__()
        self.weight, self.bias = linear.weight, linear.bias
        self.halves = [weight.detach().bfloat16() for weight in linear.parameters()]

    def forward(self, states):
        product = torch.nn.functional.linear(states.bfloat16(), *self.halves)
        return product if torch.is_autocast_enabled("cpu") else product.float()


def quicken_frozen(encoder):
    stand_in = HalvedLinear if has_bfloat16(encoder.device) else Int8Linear
    for name, layer in list(encoder.named_modules()):
        if isinstance(layer, torch.nn.Linear):
            encoder.set_submodule(name, stand_in(layer))
