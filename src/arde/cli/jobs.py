"""Running the workflow from a command."""

from contextlib import ExitStack
from typing import Any

from arde.cli.console import progress
from arde.workflow.job import Job, Outcome, run_job
from arde.workflow.progress import Monitor, Stage


def run_with_progress(job: Job) -> Outcome:
    """Show one stage at a time, each with its own estimate of the time left."""
    updates: dict[Stage, Any] = {}
    with ExitStack() as shown:

        def show(stage: Stage, done: float | None, note: str) -> None:
            if stage not in updates:
                shown.close()
                updates[stage] = shown.enter_context(progress(stage))
            updates[stage](done, note)

        return run_job(job, Monitor(show))
