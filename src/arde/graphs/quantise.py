"""Attaching int8 weights to a traced graph, and reading them back for PyTorch."""

from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, helper, numpy_helper

from arde.core.types import Array
from arde.graphs.nodes import PARAMETER, RUNTIME_DOMAIN, Producers, keep_needed

# A matrix W is stored as integers and one scale for each row: under W.rows for an embedding
# table, and transposed under W.columns for a linear layer.
_ROWS, _COLUMNS, _SCALE = ".rows", ".columns", ".scale"
# Smaller matrices, such as the output heads, cost little and suffer most from rounding.
_MIN_SIDE = 16
# The first in which QuantizeLinear takes blocks. It changes none of the operators that are traced.
_OPSET, _IR_VERSION = 21, 10


class Precision(StrEnum):
    """From fastest to most faithful."""

    INT8 = "int8"
    INT8_WEIGHTS = "int8 weights"  # as small, but computes in float32
    FLOAT32 = "float32"


def _round(matrix: Array, limit: int, at_random: bool) -> tuple[Array, Array]:
    scale = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / limit).astype(np.float32)
    nudge = np.random.default_rng(0).uniform(-0.499, 0.499, matrix.shape) if at_random else 0
    return np.round(matrix / scale[:, None] + nudge).astype(np.int8), scale


class _Rewriter:
    def __init__(
        self,
        nodes: list[NodeProto],
        weights: dict[str, Array],
        precision: Precision,
        at_random: bool,
    ):
        self.at_random = at_random
        self.producers = Producers(nodes)
        self.weights = weights
        self.precision = precision
        self.stored: dict[str, Array] = {}
        self.rounded: set[str] = set()

    def rewrite(self, node: NodeProto) -> list[NodeProto]:
        if node.op_type == "Gather" and self._is_large(node.input[0]):
            return self._embedding(node)
        if node.op_type == "MatMul" and (weight := self._linear_weight(node)):
            return self._linear(node.input[0], weight, None, node.output[0])
        if node.op_type == "Add" and node.input[0] in self.weights:
            product = self.producers.follow(node.input[1], "MatMul")
            if product and (weight := self._linear_weight(product)):
                return self._linear(product.input[0], weight, node.input[0], node.output[0])
        return [node]

    def _is_large(self, name: str) -> bool:
        shape = self.weights[name].shape if name in self.weights else ()
        return (
            self.precision is not Precision.FLOAT32 and len(shape) == 2 and min(shape) >= _MIN_SIDE
        )

    def _linear_weight(self, product: NodeProto) -> str | None:
        transpose = self.producers.follow(product.input[1], "Transpose")
        return transpose.input[0] if transpose and self._is_large(transpose.input[0]) else None

    def _embedding(self, node: NodeProto) -> list[NodeProto]:
        (name, ids), out = node.input, node.output[0]
        integers, scale = _round(self.weights[name], 127, self.at_random)
        self.stored |= {name + _ROWS: integers, name + _SCALE: scale[:, None]}
        return [
            helper.make_node("Gather", [name + _ROWS, ids], [f"{out}/int8"]),
            helper.make_node("Gather", [name + _SCALE, ids], [f"{out}/scale"]),
            helper.make_node("Cast", [f"{out}/int8"], [f"{out}/float"], to=TensorProto.FLOAT),
            helper.make_node("Mul", [f"{out}/float", f"{out}/scale"], [out]),
        ]

    def _linear(self, source: str, name: str, bias: str | None, out: str) -> list[NodeProto]:
        # AVX2's integer multiply saturates on full-range weights, so that path keeps 7 bits.
        integers, scale = _round(
            self.weights[name], 64 if self.precision is Precision.INT8 else 127, self.at_random
        )
        self.stored |= {name + _COLUMNS: integers.T, name + _SCALE: scale}
        multiply = self._int8_product if self.precision is Precision.INT8 else _float_product
        if not bias:
            return multiply(source, name, out)
        add = helper.make_node("Add", [f"{out}/product", bias], [out])
        return [*multiply(source, name, f"{out}/product"), add]

    def _int8_product(self, source: str, name: str, out: str) -> list[NodeProto]:
        """Each token has its own scale, so that no other token changes how it is rounded."""
        after_gelu = self.producers.follow(source, "Gelu") is not None
        width = self.weights[name].shape[1]
        rounding = [] if source in self.rounded else _rounding(source, width, after_gelu)
        self.rounded.add(source)
        inputs = [f"{source}/uint8", name + _COLUMNS, f"{source}/unit", name + _SCALE]
        product = helper.make_node(
            "MatMulIntegerToFloat", [*inputs, f"{source}/zero"], [f"{out}/n"], domain=RUNTIME_DOMAIN
        )
        return [*rounding, product, helper.make_node("Mul", [f"{out}/n", f"{source}/step"], [out])]


def _rounding(source: str, width: int, after_gelu: bool) -> list[NodeProto]:
    """Return the nodes that turn each token's values into bytes, and find its step."""

    def node(kind: str, inputs: str, output: str, **attributes: Any) -> NodeProto:
        names = [source if name == "source" else f"{source}/{name}" for name in inputs.split()]
        return helper.make_node(kind, names, [f"{source}/{output}"], **attributes)

    def constant(name: str, value: ArrayLike) -> NodeProto:
        return node("Constant", "", name, value=numpy_helper.from_array(np.asarray(value)))

    if after_gelu:  # never under -0.17, so with a peak of 1 or more, few bytes need be negative
        zero, peak = 38, [node("ReduceMax", "source last", "top"), node("Max", "top unit", "peak")]
    else:
        zero, peak = 128, [node("Abs", "source", "size"), node("ReduceMax", "size last", "peak")]
    return [
        constant("last", np.array([-1], np.int64)),
        constant("steps", np.float32(255 - zero)),
        constant("unit", np.float32(1)),
        constant("zero", np.uint8(zero)),
        *peak,
        node("Div", "peak steps", "step"),
        node("Shape", "step", "shape"),
        node("Expand", "zero shape", "zeros"),
        node("QuantizeLinear", "source step zeros", "uint8", axis=-1, block_size=width),
    ]


def _float_product(source: str, name: str, out: str) -> list[NodeProto]:
    return [
        helper.make_node("Cast", [name + _COLUMNS], [f"{out}/float"], to=TensorProto.FLOAT),
        helper.make_node("Mul", [f"{out}/float", name + _SCALE], [f"{out}/weight"]),
        helper.make_node("MatMul", [source, f"{out}/weight"], [out]),
    ]


def with_weights(
    traced: onnx.ModelProto,
    weights: dict[str, Array],
    precision: Precision,
    at_random: bool = False,
) -> onnx.ModelProto:
    """A runnable copy of a traced graph.

    Weights that were trained on from an int8 folder have mostly moved by less than one step, and
    rounding to the nearest would move them back. Rounding `at_random` keeps the move on average.
    """
    model = onnx.ModelProto()
    model.CopyFrom(traced)
    graph = model.graph
    next(own for own in model.opset_import if not own.domain).version = _OPSET
    model.ir_version = max(model.ir_version, _IR_VERSION)
    named = {PARAMETER + name: value for name, value in weights.items()}
    rewriter = _Rewriter(list(graph.node), named, precision, at_random)
    keep_needed(graph, [new for node in list(graph.node) for new in rewriter.rewrite(node)])
    used = {name for node in graph.node for name in node.input}
    for name, value in (named | rewriter.stored).items():
        if name in used:
            graph.initializer.append(numpy_helper.from_array(np.ascontiguousarray(value), name))
    inputs = [given for given in graph.input if given.name not in named]
    del graph.input[:]
    graph.input.extend(inputs)
    return model


def read_weights(path: Path) -> dict[str, Array]:
    """The float32 weights under their PyTorch names."""
    stored = {
        tensor.name.removeprefix(PARAMETER): numpy_helper.to_array(tensor)
        for tensor in onnx.load(path, load_external_data=False).graph.initializer
    }
    weights = {}
    for name, value in stored.items():
        base, dot, kind = name.rpartition(".")
        if dot + kind in (_ROWS, _COLUMNS):
            product = value * stored[base + _SCALE]
            weights[base] = product if dot + kind == _ROWS else product.T
        elif dot + kind != _SCALE:
            weights[name] = value.copy()
    return weights
