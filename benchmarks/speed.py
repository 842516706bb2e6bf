"""The pipeline's speed on the 1,600 SemEval test sentences, beside its parts and a baseline.

`--quick` measures only the bundled models, and needs no PyTorch.
"""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import arde
from arde.catalog.names import model_folder
from arde.corpora.benchmarks import load_examples
from arde.scorers.session import equal_lengths, usable_cores

ROUNDS = 5
PIPELINE, SINGLE, BARE = "Whole pipeline", "The same on one thread", "The bare ONNX session"
BASELINE, OTHERS = "Baseline, padded to 80", ("fast", "accurate", "multilingual")
RATIOS = (
    *((name, BASELINE) for name in (PIPELINE, *OTHERS)),
    ("fast", PIPELINE),
    (PIPELINE, BARE),
    (PIPELINE, SINGLE),
)


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def show(name, *values, unit="sentences/s", digits=1):
    low, middle, high = (f"{pick(values):,.{digits}f}" for pick in (min, median, max))
    spread = f" ({low} to {high})" if len(values) > 1 else ""
    print(f"| {name} | {middle} {unit}{spread} |", flush=True)


def cold_start(model):
    """Before this process grows: a child's peak memory starts from its parent's."""
    text = "Great food, slow service."
    command = [sys.executable, "-m", "arde", "analyze", "--text", text, "--model", model]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)  # builds the model if need be
    times = []
    for _ in range(ROUNDS):
        started = time.perf_counter()
        _, _, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
        times.append(time.perf_counter() - started)
    show(f"{model}: `arde analyze --text` from a cold start", *times, unit="s", digits=2)
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    show(f"{model}: its peak memory", megabytes, unit="MB", digits=0)


def other_uses(nlp, texts):
    latencies = [seconds(lambda text=text: nlp(text)) for text in texts[::8]]
    show(f"{nlp.model}: one sentence, median", 1000 * median(latencies), unit="ms")
    reviews = [example.text for example in load_examples("dmaste:test")][::8]
    rate = len(reviews) / seconds(lambda: list(nlp.pipe(reviews)))
    show(f"{nlp.model}: whole DMASTE reviews", rate, unit="reviews/s")


def piping(nlp, texts):
    return lambda: seconds(lambda: list(nlp.pipe(texts)))


def bare_session(scorer, texts):
    bare = list(map(scorer.inputs.bare, texts))
    calls = equal_lengths(enumerate(len(tokens.ids) for tokens in bare), scorer.call_tokens)
    feeds = [scorer.feed(*(bare[place] for place in call)) for call in calls]

    def run():
        with ThreadPoolExecutor(usable_cores()) as pool:
            list(pool.map(lambda feed: scorer.session.run(None, feed), feeds))

    return lambda: seconds(run)


def side_by_side(timers, count):
    """A shared machine's speed drifts, so ratios are taken within rounds that time everything."""
    rounds = [{name: timer() for name, timer in timers.items()} for _ in range(ROUNDS)]
    for name in timers:
        show(name, *(count / times[name] for times in rounds))
    for name, other in RATIOS:
        if name in timers and other in timers:
            ratios = (times[other] / times[name] for times in rounds)
            show(f"{name} / {other}", *ratios, unit="times", digits=2)


def with_pytorch(timers, examples, nlp):
    from baseline import Baseline

    from arde.models.building import open_model

    texts = [example.text for example in examples]
    # Our token counts stand in for DeBERTa's own.
    baseline = Baseline(examples, lambda text: len(nlp.scorer.inputs.bare(text).ids))
    side_by_side(timers | {BASELINE: lambda: baseline.padded(80)}, len(texts))
    model = open_model(model_folder("default"))
    show("Our encoder in PyTorch, batched", len(texts) / seconds(lambda: model.tag(texts)))
    show("Baseline, no padding waste", len(texts) / baseline.unpadded())
    show("Baseline, padded to 256", len(texts) / baseline.padded(256))


def main(quick):
    print(f"{usable_cores()} cores")
    others = OTHERS[:1] if quick else OTHERS
    for model in ("default", *others):
        cold_start(model)
    examples = load_examples("laptop:test", "restaurant:test")
    nlp, texts = arde.load(), [example.text for example in examples]
    other_uses(nlp, texts)
    timers = {
        BARE: bare_session(nlp.scorer, texts),
        PIPELINE: piping(nlp, texts),
        SINGLE: piping(arde.load(threads=1), texts),
    }
    for other in map(arde.load, others):
        other_uses(other, texts)
        timers[other.model] = piping(other, texts)
    if quick:
        side_by_side(timers, len(texts))
    else:
        with_pytorch(timers, examples, nlp)


if __name__ == "__main__":
    main("--quick" in sys.argv)
