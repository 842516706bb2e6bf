"""The time and memory of `arde report` on 100,000 analysed reviews, against the analysis's time.

A sample of Amazon reviews is analysed and timed. Its results are then repeated, with dates and
products drawn at random and two words added to every clause, so that no clause repeats.
"""

import argparse
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from arde.topics.vocabulary import FUNCTION_WORDS
from msgspec.structs import replace

import arde
from arde.core.record import encode, make_record
from arde.corpora.benchmarks import data_folder
from arde.results import StoredResults

FILLERS = sorted(FUNCTION_WORDS)


def analysed(count, model, threads):
    """Return the records of some reviews, and the seconds that each took."""
    path = data_folder() / "dmaste-unlabelled" / "electronics.txt"
    lines = random.Random(0).sample(path.read_text(encoding="utf-8").splitlines(), count)
    stars, texts = zip(*(line.split(" #### ", 1) for line in lines), strict=True)
    nlp, started = arde.load(model, threads=threads), time.perf_counter()
    records = [
        make_record(nlp.model, nlp.lambda_, row, document.text, {"stars": rating}, document)
        for row, (rating, document) in enumerate(zip(stars, nlp.pipe(texts), strict=True), 1)
    ]
    return records, (time.perf_counter() - started) / count


def repeated(records, count):
    rng = random.Random(0)
    for row in range(1, count + 1):
        record = records[row % len(records)]
        day = date(2026, 1, 1) + timedelta(days=rng.randrange(365))
        fields = {"id": row, "date": str(day), "product": f"product {rng.randrange(20)}"}
        findings = [
            replace(finding, text=" ".join([finding.text, *rng.sample(FILLERS, 2)]))
            for finding in record.findings
        ]
        yield replace(record, row=row, fields=record.fields | fields, findings=findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=100_000)
    parser.add_argument("--sample", type=int, default=1500)
    parser.add_argument("--results", type=Path, help="repeat these, and do not time an analysis")
    parser.add_argument("--model")
    parser.add_argument("--threads", type=int)
    given = parser.parse_args()
    if given.results:
        records, each = list(StoredResults(given.results)), None
    else:
        records, each = analysed(given.sample, given.model, given.threads)
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder) / "results.jsonl"
        with results.open("wb") as file:
            file.writelines(map(encode, repeated(records, given.reviews)))
        threads = ["--threads", str(given.threads)] if given.threads else []
        started = time.perf_counter()
        command = [sys.executable, "-m", "arde", "report", results, "--by", "product", *threads]
        subprocess.run(command, check=True)
        seconds, size = time.perf_counter() - started, results.with_suffix(".html").stat().st_size
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{given.reviews:,} reviews: {seconds:.0f} s ({usage.ru_utime:.0f} s of CPU)")
    print(f"Peak memory {usage.ru_maxrss / 1024:.0f} MB; the report is {size / 1e6:.1f} MB")
    if each:
        analysis = each * given.reviews
        print(
            f"The analysis would take {analysis:.0f} s, so this is {seconds / analysis:.0%} of it"
        )


if __name__ == "__main__":
    main()
