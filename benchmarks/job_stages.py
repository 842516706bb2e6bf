"""Where one thread's time and memory go from CSV to report, on Amazon's reviews.

The argument is their number, 2,000 unless it is given.
"""

import os
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from app import reviews_table
from onnxruntime import InferenceSession

import arde
from arde.analysis.run import OnError, Run
from arde.insights.settings import Settings
from arde.tables import ReadOptions
from arde.workflow.job import Analysis, Job, run_job
from arde.workflow.progress import Monitor, Stage


class Clock:
    """Adds up the time of each stage, with its encoder's apart, and notes the peak so far."""

    def __init__(self):
        self.times, self.stage, self._since = Counter(), Stage.ANALYSING, time.thread_time()
        self.peaks = {}

    def lap(self, part="the rest"):
        now = time.thread_time()
        self.times[self.stage, part] += now - self._since
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        self.peaks[self.stage] = peak / (1e6 if sys.platform == "darwin" else 1e3)
        self._since = now

    def progress(self, stage, done, note):
        self.lap()
        self.stage = stage

    def timed(self, work):
        def run(*arguments):
            self.lap()
            outputs = work(*arguments)
            self.lap("the encoder")
            return outputs

        return run


def main(folder, count):
    os.environ["ARDE_CACHE"] = str(folder / "cache")
    (source := folder / "reviews.csv").write_bytes(reviews_table(count))
    run = Run(
        sources=[str(source)],
        reading=ReadOptions(),
        requests=None,
        on_error=OnError.STOP,
        resume=False,
    )
    job = Job(
        source=Analysis(run=run, open_model=lambda: arde.load(threads=1)),
        settings=Settings(threads=1),
        results=folder / "results.jsonl",
        report=folder / "report.html",
    )
    clock = Clock()
    InferenceSession.run = clock.timed(InferenceSession.run)
    run_job(job, Monitor(clock.progress))
    clock.lap()
    for (stage, part), seconds in clock.times.items():
        share, peak = seconds / clock.times.total(), clock.peaks[stage]
        print(f"| {stage}: {part} | {seconds:.1f} s | {share:.0%} | {peak:.0f} MB |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), int(sys.argv[1]) if sys.argv[1:] else 2000)
