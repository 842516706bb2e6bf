"""The whole job and `nlp.pipe`, beside an earlier release and BERTopic. Run it on an idle machine.

The reviews are Amazon's. A shared machine's speed drifts, so each round times every side, and
ratios are taken within rounds. BERTopic is left out unless it is installed.
"""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from app import reviews_table

RELEASE, ITS_OWN_LIBRARY = "8996914", "pycld2"
ROUNDS, FEW = 3, 2000  # a larger file gets only the first measure
READ = "import csv; texts = [r['review'] for r in csv.DictReader(open('reviews.csv', newline=''))]"
PIPE = f"""{READ}
import arde, sys, time
nlp = arde.load(sys.argv[1])
started = time.perf_counter()
list(nlp.pipe(texts))
print(time.perf_counter() - started)
"""
BERTOPIC = f"{READ}; import bertopic; bertopic.BERTopic().fit_transform(texts)"


def sources(folder):
    archive = folder / "release.tar"
    subprocess.run(["git", "archive", "--output", archive, RELEASE, "src"], check=True)
    subprocess.run(["tar", "xf", archive, "-C", folder], check=True)
    found = {RELEASE: folder / "src", "now": Path("src").resolve()}
    install = ["-m", "pip", "install", "--quiet", "--target", found[RELEASE], ITS_OWN_LIBRARY]
    subprocess.run([sys.executable, *install], check=True)
    for source in found.values():  # as pip does on installing
        compileall.compile_dir(source, quiet=1)
    return found


def run(folder, source, *arguments):
    """Return the seconds, the peak megabytes, and the busy cores. The output goes to `printed`."""
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    with (folder / "printed").open("w") as printed:
        started = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            env=environment | {"ARDE_CACHE": str(folder / "cache")},
            stdout=printed,
            stderr=subprocess.STDOUT,
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit((folder / "printed").read_text())
    seconds, unit = time.perf_counter() - started, 1e6 if sys.platform == "darwin" else 1e3
    return seconds, usage.ru_maxrss / unit, (usage.ru_utime + usage.ru_stime) / seconds


def one_round(sides, table, is_small):
    """Yield each measure's name, side and figures."""
    for side, source in sides.items():
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "reviews.csv").write_bytes(table)
            if source is None:
                yield "CSV to report", side, run(folder, None, "-c", BERTOPIC)
                continue
            job = "analyze", "reviews.csv", "-o", "results.jsonl", "--report", "report.html"
            yield "CSV to report", side, run(folder, source, "-m", "arde", *job)
            if not is_small:
                continue
            again = run(folder, source, "-m", "arde", "insights", "results.jsonl")
            yield "A second question", side, again
            for model in ("default", "fast"):
                _, *rest = run(folder, source, "-c", PIPE, model)
                seconds = float((folder / "printed").read_text())
                yield f"`nlp.pipe`, `{model}`", side, (seconds, *rest)


def show(count, measured):
    for name, sides in measured.items():
        for side, rounds in sides.items():
            seconds, megabytes, cores = map(median, zip(*rounds, strict=True))
            ratios = [own[0] / now[0] for own, now in zip(rounds, sides["now"], strict=True)]
            print(
                f"| {count:,} | {name} | {side} | {seconds:.1f} s | {megabytes:.0f} MB "
                f"| {cores:.2f} cores | {median(ratios):.2f} times as long as now "
                f"({min(ratios):.2f} to {max(ratios):.2f}) |",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=int, nargs="*", default=[FEW, 20_000])
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sides = sources(Path(folder)) | ({"BERTopic": None} if find_spec("bertopic") else {})
        for count in given.reviews:
            with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts from its parent's
                table = apart.submit(reviews_table, count).result()
            measured = defaultdict(lambda: defaultdict(list))
            for _ in range(given.rounds):
                for name, side, figures in one_round(sides, table, count <= FEW):
                    measured[name][side].append(figures)
            show(count, measured)


if __name__ == "__main__":
    main()
