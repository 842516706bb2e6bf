"""Where one thread's time goes: by stage of the pipeline, and by operator within the encoder.

`stages.py accurate` profiles another model. The encoder's int8 products are also set against the
best rate at which ONNX Runtime multiplies on this processor.
"""

import json
import sys
import tempfile
import time
import timeit
from collections import Counter
from pathlib import Path
from statistics import median

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

import arde
from arde.catalog.folder import WEIGHTS
from arde.catalog.names import model_folder
from arde.corpora.benchmarks import load_examples
from arde.scorers.session import equal_lengths, open_session


def show(title, times):
    print(f"\n{title}")
    for name, spent in Counter(times).most_common(6):
        print(f"| {name} | {spent / sum(times.values()):.1%} |")


def stages(nlp, texts):
    """Each stage is timed inside one real run, so that all meet the same caches and noise."""
    scorer, times = nlp.scorer, Counter()

    def timed(name, work):
        def run(*arguments):
            started = time.thread_time()
            result = work(*arguments)
            times[name] += time.thread_time() - started
            return result

        return run

    scorer.session.run = timed("Encoder", scorer.session.run)
    scorer.inputs.bare = timed("Tokenising", scorer.inputs.bare)
    nlp._plan = timed("Cleaning and splitting", nlp._plan)
    started = time.thread_time()
    list(nlp.pipe(texts))
    rest = time.thread_time() - started - times.total()
    return times | Counter({"Decoding, ARDE and results": rest})


def operators(model, scorer, texts):
    """Return the microseconds of each kind of operator, and the number of tokens."""
    bare = list(map(scorer.inputs.bare, texts))
    lengths = [len(tokens.ids) for tokens in bare]
    options, times = onnxruntime.SessionOptions(), Counter()
    options.intra_op_num_threads, options.enable_profiling = 1, True
    with tempfile.TemporaryDirectory() as folder:
        options.profile_file_prefix = f"{folder}/profile"
        session = onnxruntime.InferenceSession(model_folder(model) / WEIGHTS, options)
        for call in equal_lengths(enumerate(lengths), scorer.call_tokens):
            session.run(None, scorer.feed(*(bare[place] for place in call)))
        for event in json.loads(Path(session.end_profiling()).read_text()):
            if event["cat"] == "Node":
                times[event["args"]["op_name"]] += event["dur"]
    return times, sum(lengths)


def operations(model):
    """Return the int8 multiplications and additions that a token takes."""
    weights = onnx.load(model_folder(model) / WEIGHTS).graph.initializer
    return 2 * sum(np.prod(own.dims) for own in weights if own.name.endswith(".columns"))


def peak(side=768):
    """Return the median and best operations a second of one product that stays in the cache."""
    matrix = numpy_helper.from_array(np.ones((side, side), np.int8), "matrix")
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["rows", "matrix"], ["product"])],
        "peak",
        [helper.make_tensor_value_info("rows", TensorProto.UINT8, None)],
        [helper.make_tensor_value_info("product", TensorProto.INT32, None)],
        [matrix],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    session, feed = (
        open_session(model.SerializeToString()),
        {"rows": np.ones((256, side), np.uint8)},
    )
    seconds = timeit.repeat(lambda: session.run(None, feed), number=5, repeat=300)
    return [5 * 2 * 256 * side**2 / pick(seconds) for pick in (median, min)]


def main(model="default"):
    texts = [example.text for example in load_examples("laptop:test", "restaurant:test")]
    nlp = arde.load(model, threads=1)
    show("Stages", stages(nlp, texts))
    times, tokens = operators(model, nlp.scorer, texts[::2])
    show("Operators", times)
    done = operations(model) * tokens / 1e3
    usual, best = (rate / 1e9 for rate in peak())
    print(
        f"\nBillions of int8 operations a second: {done / times.total():.0f} in the whole encoder, "
        f"{done / times['MatMulIntegerToFloat']:.0f} in its products, and {usual:.0f} "
        f"(at best {best:.0f}) in one product alone"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
