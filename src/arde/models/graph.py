"""Tracing a network into an ONNX graph, and fusing its attention."""

import io
import warnings

import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from arde.graphs.nodes import PARAMETER, RUNTIME_DOMAIN, Producers, keep_needed
from arde.models.network import Network
from arde.models.transformer import EncoderNetwork


class _Single(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, other: Tensor) -> tuple[Tensor, ...]:
        return self.network.single(ids, other)


def sample_inputs(network: Network, length: int) -> tuple[Tensor, Tensor]:
    ids = (torch.arange(length) + torch.arange(length // 3)[:, None]) % 3 + 2
    if "spans" in network.graph_inputs:
        return ids[:1], torch.tensor([[0, length], *([i, i + 2] for i in range(length // 3))])
    return ids, torch.zeros_like(ids)


def trace(network: Network) -> onnx.ModelProto:
    """The graph without its weights, so that each keeps its PyTorch name.

    The newer exporter of PyTorch 2.13 fails on IAN's spans, and takes thirty times as long on LSTM.
    """
    if isinstance(network, EncoderNetwork):
        network.encoder.set_attn_implementation("eager")
    shape = {1: "tokens"} if "spans" in network.graph_inputs else {0: "sentences", 1: "tokens"}
    axes = {"ids": shape, "type_ids": shape, "spans": {0: "views"}}
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the export is checked by its results instead
        torch.onnx.export(
            _Single(network).eval(),
            sample_inputs(network, 7),
            buffer,  # type: ignore[arg-type]
            dynamo=False,
            export_params=False,
            do_constant_folding=False,
            opset_version=20,
            input_names=list(network.graph_inputs),
            output_names=list(network.graph_outputs),
            dynamic_axes={name: axes[name] for name in network.graph_inputs},
        )
    model = onnx.load_from_string(buffer.getvalue())
    # The tracer makes parameters that happen to be equal copies of one. Each needs its own values.
    names = {PARAMETER + name for name in network.state_dict()}
    keep_needed(model.graph, [n for n in model.graph.node if names.isdisjoint(n.output)])
    model.opset_import.append(helper.make_opsetid(RUNTIME_DOMAIN, 1))
    if isinstance(network, EncoderNetwork):
        _fuse_attention(model.graph, getattr(network.encoder.config, "num_attention_heads", 0))
    return model


def _fuse_attention(graph: onnx.GraphProto, heads: int) -> None:
    """Make each plain attention block one operator. Other kinds stay as they were traced."""
    producers = Producers(graph.node)
    follow = producers.follow
    for node in graph.node:
        mixing = node.op_type == "Reshape" and follow(node.input[0], "Transpose", "MatMul")
        scaling = mixing and follow(mixing.input[0], "Softmax", "Mul")
        scores = scaling and follow(scaling.input[0], "MatMul")
        if not (heads and mixing and scaling and scores):
            continue
        scale = follow(scaling.input[1], "Constant")
        query = follow(scores.input[0], "Transpose", "Reshape")
        key = follow(scores.input[1], "Transpose", "Reshape")
        value = follow(mixing.input[1], "Transpose", "Reshape")
        if scale and query and key and value:
            fused = helper.make_node(
                "MultiHeadAttention",
                [query.input[0], key.input[0], value.input[0]],
                list(node.output),
                domain=RUNTIME_DOMAIN,
                num_heads=heads,
                scale=float(numpy_helper.to_array(scale.attribute[0].t)),
            )
            node.CopyFrom(fused)
