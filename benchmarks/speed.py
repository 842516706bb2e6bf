"""The pipeline's speed on the 1,600 SemEval test sentences, beside its parts and a baseline.

`--quick` leaves out everything that needs PyTorch.
"""

import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import arde
from arde.io.benchmarks import load_examples
from arde.io.manifest import model_folder
from arde.scorers.batching import by_length
from arde.scorers.onnx import usable_cores

ROUNDS = 3
BASELINE_BATCH = 32


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(name, value, unit="sentences/s"):
    print(f"| {name} | {value:,.1f} {unit} |", flush=True)


def cold_start():
    """First, while this process is small: a child's peak memory starts from its parent's."""
    command = [sys.executable, "-m", "arde", "analyze", "--text", "Great food, slow service."]
    times = []
    for _ in range(5):
        started = time.perf_counter()
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        times.append(time.perf_counter() - started)
    show("Cold start of `arde analyze --text`", 1000 * statistics.median(times), "ms")
    show("Its peak memory", usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), "MB")


def ours(texts):
    nlp, single = arde.load(), arde.load(threads=1)
    scorer = nlp.scorer
    feeds = [scorer.feed(scorer.inputs.bare(text)) for text in texts]

    def bare():
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(lambda feed: scorer.session.run(None, feed), feeds))

    works = {
        "Whole pipeline": lambda: list(nlp.pipe(texts)),
        "Bare ONNX session": bare,
        "Whole pipeline, one thread": lambda: list(single.pipe(texts)),
    }
    rounds = [{name: seconds(work) for name, work in works.items()} for _ in range(ROUNDS)]
    for name in works:
        show(name, len(texts) / statistics.median(times[name] for times in rounds))
    latencies = [seconds(lambda text=text: nlp(text)) for text in texts[:400]]
    show("One sentence, median", 1000 * statistics.median(latencies), "ms")
    reviews = [example.text for example in load_examples("dmaste:test")][::5]
    show(
        "Whole DMASTE reviews", len(reviews) / seconds(lambda: list(nlp.pipe(reviews))), "reviews/s"
    )


def in_pytorch(texts):
    from arde.models.building import open_model

    model = open_model(model_folder("default"))
    show("Our encoder in PyTorch, batched", len(texts) / seconds(lambda: model.tag(texts)))


def baseline(examples):
    """DeBERTa-v3-base with random weights: one pass for each text, and one for each aspect."""
    import torch
    import transformers

    config = transformers.DebertaV2Config(
        vocab_size=128_100,
        hidden_size=768,
        num_hidden_layers=12,
        num_attention_heads=12,
        intermediate_size=3072,
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        share_att_key=True,
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
    )
    encoder = transformers.DebertaV2Model(config).eval().requires_grad_(False)
    inputs = arde.load().scorer.inputs  # its token counts stand in for DeBERTa's own
    lengths = []
    for example in examples:
        size = len(inputs.bare(example.text).ids)
        terms = (example.text[t.start : t.end] for t in example.targets)
        lengths += [size, *(size + len(inputs.bare(term).ids) - 1 for term in terms)]

    def cost(rows, length):
        return seconds(lambda: encoder(torch.randint(1000, (rows, length))))

    cost(2, 8)
    for length in (80, 256):  # padded batches all cost the same, so a few stand for the rest
        each = min(cost(BASELINE_BATCH, length) for _ in range(2)) / BASELINE_BATCH
        show(f"Baseline, padded to {length}", len(examples) / (each * len(lengths)))
    batches = list(by_length(lengths, int))
    each = statistics.mean(cost(len(batch), batch[-1]) for batch in batches[3::8])
    show("Baseline, no padding waste", len(examples) / (each * len(batches)))


def main():
    print(f"{usable_cores()} cores")
    cold_start()
    examples = load_examples("laptop:test", "restaurant:test")
    texts = [example.text for example in examples]
    ours(texts)
    if "--quick" not in sys.argv:
        in_pytorch(texts)
        baseline(examples)


if __name__ == "__main__":
    main()
