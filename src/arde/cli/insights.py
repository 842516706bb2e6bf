"""`arde insights`."""

import sys

from arde.analysis.concluding import study_file
from arde.cli import options
from arde.cli.console import make_console, progress, say
from arde.cli.summary import show_study
from arde.core.record import encode


def insights(
    results: options.Results,
    rating_column: options.RatingColumn = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    by: options.By = None,
    topics: options.Topics = None,
    save_topics: options.SaveTopics = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
) -> None:
    """Say what to fix first, for how many customers, and what changed, from saved results."""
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
    if as_json:
        sys.stdout.buffer.write(encode(study.answers))
    else:
        show_study(make_console(), study)
    if save_topics:
        say(f"Wrote {save_topics}")
