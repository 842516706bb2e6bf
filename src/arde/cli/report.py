"""`arde report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from arde.cli import options
from arde.cli.console import say
from arde.cli.jobs import run_with_progress
from arde.codebook.book import Codebook
from arde.coding.settings import coder_of
from arde.insights.settings import Settings
from arde.workflow.job import Job


def report(
    results: options.Results,
    output: Annotated[
        Path | None, Option("--output", "-o", "--report", help="Default: RESULTS, ending in .html.")
    ] = None,
    by: options.By = None,
    rating_column: options.RatingColumn = None,
    rating_scale: options.RatingScale = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    title: options.Title = None,
    topics: options.Topics = None,
    save_topics: options.SaveTopics = None,
    threads: options.Threads = None,
    keep_personal_data: options.KeepPersonalData = False,
    force: options.Force = False,
    coder: options.Coder = None,
    coder_budget: options.CoderBudget = None,
    coder_context: options.CoderContext = None,
) -> None:
    """Make the HTML report from saved results, with no second analysis."""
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
    # The first file may have a report of its own, which this one must not replace.
    stem = results[0].stem + "-joined" * (len(results) > 1)
    job = Job(
        source=results,
        settings=settings,
        report=output or results[0].parent / f"{stem}.html",
        title=title,
        codebook=save_topics,
        keep=[topics] if topics else [],
        force=force,
        coder=coder_of(coder, coder_budget, coder_context, threads),
    )
    study = run_with_progress(job).study
    assert study
    for note in study.answers.notes:
        say(note)
