"""Walking and pruning a graph's nodes."""

from collections.abc import Iterable

import onnx
from onnx import NodeProto

RUNTIME_DOMAIN = "com.microsoft"  # ONNX Runtime's fused operators
# Each parameter is a graph input with this prefix, until its values are attached.
PARAMETER = "network."


class Producers:
    """Walks a graph backwards."""

    def __init__(self, nodes: Iterable[NodeProto]) -> None:
        self._nodes = {output: node for node in nodes for output in node.output}

    def follow(self, value: str, *kinds: str) -> NodeProto | None:
        """The last node, if `value` comes from a chain of these operators by first inputs."""
        node = None
        for kind in kinds:
            node = self._nodes.get(value)
            if node is None or node.op_type != kind:
                return None
            value = node.input[0] if node.input else ""
        return node


def keep_needed(graph: onnx.GraphProto, nodes: list[NodeProto]) -> None:
    """Set the graph's nodes to those that an output depends on."""
    needed = {output.name for output in graph.output}
    kept = []
    for node in reversed(nodes):
        if needed.intersection(node.output):
            needed.update(node.input)
            node.doc_string = ""  # the tracer may leave source paths here
            kept.append(node)
    del graph.node[:]
    graph.node.extend(reversed(kept))
