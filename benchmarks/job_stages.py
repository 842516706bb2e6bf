"""Where one thread's time goes from CSV to report, on 2,000 of Amazon's reviews."""

import os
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
    """Adds up the time of each stage, with its encoder's apart."""

    def __init__(self):
        self.times, self.stage, self._since = Counter(), Stage.ANALYSING, time.thread_time()

    def lap(self, part="the rest"):
        now = time.thread_time()
        self.times[f"{self.stage}: {part}"] += now - self._since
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


def main(folder):
    os.environ["ARDE_CACHE"] = str(folder / "cache")
    (source := folder / "reviews.csv").write_bytes(reviews_table(2000))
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
    for name, seconds in clock.times.items():
        print(f"| {name} | {seconds:.1f} s | {seconds / clock.times.total():.0%} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
