"""Time and peak memory of `arde analyze` from CSV to CSV, and the size of the report.

The rows are distinct, so no cache could help. The arguments are the numbers of rows to try.
"""

import csv
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLES = Path(__file__).parent.parent / "examples" / "reviews.csv"
SIZES = (10_000, 100_000)


def write_rows(path, count):
    with EXAMPLES.open(encoding="utf-8", newline="") as file:
        short = [row for row in csv.DictReader(file) if len(row["review"]) <= 50]
    rng = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "date", "product", "review"])
        for number in range(count):
            row = rng.choice(short)
            text = f"Order {100_000 + number * 7919 % 900_000}: {row['review']}"
            writer.writerow([f"{number:06}", row["date"], row["product"], text])


def run(*arguments):
    """Seconds, and peak resident memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "arde", *arguments], stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"arde {arguments[0]} failed")
    return time.perf_counter() - started, usage.ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )


def main(sizes):
    with tempfile.TemporaryDirectory() as folder:
        source, results, report = (Path(folder, name) for name in ("in.csv", "out.csv", "out.html"))
        for count in sizes:
            write_rows(source, count)
            seconds, memory = run("analyze", source, "-o", results)
            print(f"{count:,} rows: {1000 * seconds / count:.2f} ms a row, {memory:.0f} MB")
        seconds, memory = run("report", results, "--by", "product")
        print(
            f"Report: {seconds:.1f} s, {memory:.0f} MB, file {report.stat().st_size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main(map(int, sys.argv[1:] or SIZES))
