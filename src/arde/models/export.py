"""Writing the files that let a network run without PyTorch."""

from pathlib import Path

import numpy as np
import onnx
import torch

from arde.catalog.folder import TOKENIZER, WEIGHTS
from arde.core.errors import ArdeError
from arde.core.types import Array
from arde.graphs.nodes import keep_needed
from arde.graphs.quantise import Precision, with_weights
from arde.models.graph import sample_inputs, trace
from arde.models.model import Model
from arde.models.network import Network
from arde.scorers.session import open_session


class Export:
    """Traces a model once, to write it at any precision."""

    def __init__(self, model: Model) -> None:
        model.network.cpu()
        self._tokenizer = model.inputs.tokenizer
        self.traced = _checked_trace(model.network.for_tracing())
        if model.manifest.clause_thresholds is None:  # that head is untrained
            _drop_output(self.traced.graph, "clauses")
        self._weights = _weights(model.network)

    def write(self, folder: Path, precision: Precision, at_random: bool = False) -> None:
        self._tokenizer.save(str(folder / TOKENIZER), pretty=False)
        onnx.save(with_weights(self.traced, self._weights, precision, at_random), folder / WEIGHTS)


def _drop_output(graph: onnx.GraphProto, name: str) -> None:
    for output in [output for output in graph.output if output.name == name]:
        graph.output.remove(output)
    keep_needed(graph, list(graph.node))
    used = {name for node in graph.node for name in node.input}
    for unused in [given for given in graph.input if given.name not in used]:
        graph.input.remove(unused)


def _weights(network: Network) -> dict[str, Array]:
    return {name: value.numpy() for name, value in network.state_dict().items()}


def _checked_trace(network: Network) -> onnx.ModelProto:
    """A trace can bake in its sample's length, so compare the two on another."""
    inputs = sample_inputs(network, 13)
    with torch.no_grad():
        expected = network.single(*inputs)[0].numpy()
    try:
        traced = trace(network)
        graph = with_weights(traced, _weights(network), Precision.FLOAT32)
        session = open_session(graph.SerializeToString())
        given = dict(zip(network.graph_inputs, inputs, strict=True))
        actual = session.run(None, {i.name: given[i.name].numpy() for i in session.get_inputs()})[0]
        np.testing.assert_allclose(actual, expected, atol=2e-3, rtol=1e-3)
    except Exception as error:  # noqa: BLE001  (the two libraries' errors share no narrower base)
        cause = " ".join(str(error).split())[:200]
        raise ArdeError(
            f"This encoder does not export to ONNX faithfully ({cause}). Choose another --encoder."
        ) from None
    return traced
