"""The time and memory of `arde report` on analysed Amazon reviews, against their analysis."""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import arde
from arde.core.record import make_record
from arde.corpora.benchmarks import data_folder
from arde.results.json_lines import write_json_lines


def analysed(count):
    path = data_folder() / "dmaste-unlabelled" / "electronics.txt"
    lines = random.Random(0).sample(path.read_text(encoding="utf-8").splitlines(), count)
    stars, texts = zip(*(line.split(" #### ", 1) for line in lines), strict=True)
    nlp = arde.load()
    for row, (rating, document) in enumerate(zip(stars, nlp.pipe(texts), strict=True), 1):
        yield make_record(nlp.model, nlp.lambda_, row, document.text, {"stars": rating}, document)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=1000)
    count = parser.parse_args().reviews
    with tempfile.TemporaryDirectory() as folder:
        results, started = Path(folder) / "results.jsonl", time.process_time()
        write_json_lines(results, analysed(count))
        analysis = time.process_time() - started
        subprocess.run([sys.executable, "-m", "arde", "report", results], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{count:,} reviews: {analysis:.0f} s of CPU to analyse, and {seconds:.0f} s to report")
    print(f"The report's peak memory is {usage.ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
