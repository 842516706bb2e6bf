"""The whole pipeline's speed and a cold start, against a release, in alternating rounds."""

import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from arde.corpora.benchmarks import load_examples

RELEASE = "eb03cb0"
ROUNDS = 5
PROGRAM = """
import arde, json, sys, time
nlp, texts = arde.load(), json.load(sys.stdin)
started = time.perf_counter()
list(nlp.pipe(texts))
print(len(texts) / (time.perf_counter() - started))
"""


def measure(source, texts):
    """Return sentences a second, and the seconds that one text takes from a cold start."""
    options = {"env": os.environ | {"PYTHONPATH": str(source)}, "text": True}
    rate = subprocess.check_output([sys.executable, "-c", PROGRAM], input=texts, **options)
    started = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "arde", "analyze", "--text", "Fine."], **options)
    return float(rate), time.perf_counter() - started


def main():
    texts = json.dumps([e.text for e in load_examples("laptop:test", "restaurant:test")])
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"])
        subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
        sources = Path(folder, "src"), Path("src").resolve()
        for source in sources:  # as pip does on installing
            compileall.compile_dir(source, quiet=1)
        rounds = [[measure(source, texts) for source in sources] for _ in range(ROUNDS)]
    for index, name in enumerate(("Sentences a second", "Cold start in seconds")):
        then, now = (median(both[side][index] for both in rounds) for side in (0, 1))
        ratio = median(new[index] / old[index] for old, new in rounds)
        print(f"{name}: {now:.2f} against {then:.2f} at {RELEASE}, a ratio of {ratio:.2f}")


if __name__ == "__main__":
    main()
