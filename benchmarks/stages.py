"""Where one thread's time goes: by stage of the pipeline, and by operator within the encoder.

`stages.py accurate` profiles another model.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import onnxruntime

import arde
from arde.catalog.folder import WEIGHTS
from arde.catalog.names import model_folder
from arde.corpora.benchmarks import load_examples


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
    options, times = onnxruntime.SessionOptions(), Counter()
    options.intra_op_num_threads, options.enable_profiling = 1, True
    with tempfile.TemporaryDirectory() as folder:
        options.profile_file_prefix = f"{folder}/profile"
        session = onnxruntime.InferenceSession(model_folder(model) / WEIGHTS, options)
        for text in texts:
            session.run(None, scorer.feed(scorer.inputs.bare(text)))
        for event in json.loads(Path(session.end_profiling()).read_text()):
            if event["cat"] == "Node":
                times[event["args"]["op_name"]] += event["dur"]
    return times


def main(model="default"):
    texts = [example.text for example in load_examples("laptop:test", "restaurant:test")]
    nlp = arde.load(model, threads=1)
    show("Stages", stages(nlp, texts[::4]))
    show("Operators", operators(model, nlp.scorer, texts[::16]))


if __name__ == "__main__":
    main(*sys.argv[1:])
