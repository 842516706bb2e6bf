import numpy as np
import pytest
from onnx import TensorProto, helper

from arde.graphs.nodes import PARAMETER, RUNTIME_DOMAIN
from arde.graphs.quantise import Precision, with_weights
from arde.scorers.session import open_session


def linear_layer():
    nodes = [
        helper.make_node("Transpose", [PARAMETER + "weight"], ["across"]),
        helper.make_node("MatMul", ["x", "across"], ["product"]),
        helper.make_node("Add", [PARAMETER + "bias", "product"], ["y"]),
    ]
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
    graph = helper.make_graph(nodes, "linear", [x], [y])
    return helper.make_model(graph, opset_imports=opsets, ir_version=9)


# Half a step of rounding in each of 64 products, against outputs whose size is about 8.
@pytest.mark.parametrize(
    ("precision", "error"),
    [(Precision.INT8, 0.016), (Precision.INT8_WEIGHTS, 0.007), (Precision.FLOAT32, 1e-6)],
)
def test_one_token_with_a_huge_value_does_not_blur_the_others(precision, error):
    rng = np.random.default_rng(0)
    weight, bias, x = (rng.standard_normal(s, np.float32) for s in [(16, 64), 16, (1, 5, 64)])
    x[0, 0, 0], x[0, 1] = 1000, 0
    graph = with_weights(linear_layer(), {"weight": weight, "bias": bias}, precision)
    [actual] = open_session(graph.SerializeToString()).run(None, {"x": x})
    expected = (x @ weight.T + bias)[0, 1:]
    assert np.linalg.norm(actual[0, 1:] - expected) / np.linalg.norm(expected) < error
