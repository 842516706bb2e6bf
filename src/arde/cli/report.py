"""`arde report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from arde.analysis.concluding import study_file
from arde.cli import options
from arde.cli.console import progress, say
from arde.report import REPORT_SUFFIXES, write_report
from arde.results import check_output


def report(
    results: options.Results,
    output: Annotated[
        Path | None, Option("--output", "-o", "--report", help="Default: RESULTS, ending in .html.")
    ] = None,
    by: options.By = None,
    rating_column: options.RatingColumn = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    title: options.Title = None,
    topics: options.Topics = None,
    save_topics: options.SaveTopics = None,
    threads: options.Threads = None,
) -> None:
    """Make the HTML report from saved results, with no second analysis."""
    output = output or results.parent / f"{results.stem}.html"
    check_output(output, REPORT_SUFFIXES, [results])
    with progress("Finding themes"):
        study = study_file(
            results,
            rating_column=rating_column,
            date_column=date_column,
            date_order=date_order,
            by=by,
            topics=topics,
            save_topics=save_topics,
            threads=threads,
        )
    write_report(output, study, title)
    for message in (*study.answers.notes, *(f"Wrote {p}" for p in (save_topics, output) if p)):
        say(message)
