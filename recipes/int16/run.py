"""Run a training command with its large linear layers multiplied in 16-bit fixed point.

    python recipes/int16/run.py -m arde reproduce arde --model bert
    python recipes/int16/run.py recipes/default_model.py

It needs an AVX2 processor and a C compiler with OpenMP. Weights, sums and everything else
stay float32. A product's relative error is under 0.0005, about that of TF32 on a GPU.
"""

import ctypes
import runpy
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

_FLAGS = (
    "-O3 -mavx2 -mfma -fopenmp "
    "-fno-math-errno -fno-trapping-math -fno-signed-zeros -fassociative-math"
)
_SMALLEST = 128  # narrower layers gain nothing
_FEWEST_ROWS = 16  # nor do fewer rows, and the export checks its graph on those exactly


@cache
def _kernel() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("matmul.c"), f"{folder}/matmul.so"
        subprocess.run(["cc", *_FLAGS.split(), "-shared", "-fPIC", source, "-o", built], check=True)
        kernel = ctypes.CDLL(built).matmul
    size, address, flag = ctypes.c_long, ctypes.c_void_p, ctypes.c_int
    kernel.argtypes = [size, size, size, address, flag, address, flag, address, flag, flag]
    return kernel


def matmul(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor:
    """`a @ b + bias`, where each matrix is contiguous or the transpose of one that is."""
    (m, k), n = a.shape, b.shape[1]
    out = a.new_empty(m, n) if bias is None else bias.repeat(m, 1)
    a_across, b_across = not a.is_contiguous(), b.is_contiguous()
    operands = a.data_ptr(), a_across, b.data_ptr(), b_across, out.data_ptr()
    _kernel()(m, n, k, *operands, bias is not None, torch.get_num_threads())
    return out


class Linear(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(rows, weight)
        return matmul(rows, weight.T, bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        (rows, weight), gradient = ctx.saved_tensors, gradients[0].contiguous()
        for_rows, for_weight, for_bias = ctx.needs_input_grad
        return (
            matmul(gradient, weight) if for_rows else None,
            matmul(gradient.T, rows) if for_weight else None,
            gradient.sum(0) if for_bias else None,
        )


def linear(layer: nn.Linear, x: Tensor) -> Tensor:
    weight = layer.weight
    fits = all(size >= _SMALLEST and size % 16 == 0 for size in weight.shape)
    plain = weight.is_cpu and weight.is_contiguous() and x.dtype == weight.dtype == torch.float32
    exempt = torch.jit.is_tracing() or torch.is_autocast_enabled("cpu")  # bfloat16 is faster still
    if exempt or not (fits and plain and x.numel() >= _FEWEST_ROWS * x.shape[-1]):
        return nn.functional.linear(x, weight, layer.bias)
    out: Tensor = Linear.apply(x.reshape(-1, x.shape[-1]).contiguous(), weight, layer.bias)
    return out.view(*x.shape[:-1], -1)


def dropout(layer: nn.Dropout, x: Tensor) -> Tensor:
    """Sixteen random bits a value, since drawing 64 takes a tenth of a small encoder's step."""
    if not (layer.training and layer.p):
        return x
    words = x.new_empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    bits = words.view(torch.int16)[: x.numel()].view(x.shape)
    return x * (bits >= round(layer.p * 2**16) - 2**15).to(x.dtype).mul_(1 / (1 - layer.p))


if __name__ == "__main__":
    nn.Linear.forward = linear  # type: ignore[assignment]
    nn.Dropout.forward = dropout  # type: ignore[assignment]
    if sys.argv[1] == "-m":
        del sys.argv[:2]
        runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
    else:
        del sys.argv[0]
        sys.path[0] = str(Path(sys.argv[0]).parent)
        runpy.run_path(sys.argv[0], run_name="__main__")
