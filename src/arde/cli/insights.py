"""`arde insights`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from arde.cli import options
from arde.cli.console import make_console
from arde.cli.jobs import run_with_progress
from arde.cli.summary import show_study
from arde.codebook.book import Codebook
from arde.coding.settings import coder_of
from arde.core.record import encode
from arde.insights.settings import Settings
from arde.workflow.job import Job


def insights(
    results: options.Results,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="Write the results again, with these themes and problems."),
    ] = None,
    rating_column: options.RatingColumn = None,
    rating_scale: options.RatingScale = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    by: options.By = None,
    topics: options.Topics = None,
    save_topics: options.SaveTopics = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
    keep_personal_data: options.KeepPersonalData = False,
    force: options.Force = False,
    coder: options.Coder = None,
    coder_budget: options.CoderBudget = None,
    coder_context: options.CoderContext = None,
) -> None:
    """Say what to fix first, for how many customers, and what changed, from saved results."""
    settings = Settings(
        by=by,
        date_column=date_column,
        date_order=date_order,
        rating_column=rating_column,
        rating_scale=rating_scale,
        codebook=Codebook.open(topics) if topics else None,
        threads=threads,
        keep_personal_data=keep_personal_data,
    )
    job = Job(
        source=results,
        settings=settings,
        results=output,
        codebook=save_topics,
        keep=[topics] if topics else [],
        force=force,
        coder=coder_of(coder, coder_budget, coder_context, threads),
    )
    study = run_with_progress(job).study
    assert study
    if as_json:
        sys.stdout.buffer.write(encode(study.answers))
    else:
        show_study(make_console(), study)
