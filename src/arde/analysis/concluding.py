"""From a result file to its conclusions."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from arde.analysis.loading import PathLike
from arde.core.errors import ArdeError, shorten
from arde.insights.answers import Insights
from arde.insights.questions import Questions
from arde.results import StoredResults, check_output
from arde.tables.dates import DateOrder
from arde.topics.reading import read_topics
from arde.topics.saving import TOPICS_SUFFIXES, write_topics

if TYPE_CHECKING:
    from arde.insights.study import Study


def study_file(
    results: Path,
    *,
    rating_column: str | None,
    date_column: str | None,
    date_order: DateOrder | None,
    by: str | None,
    topics: object,
    save_topics: Path | None,
    threads: int | None,
) -> "Study":
    """Return the study of a result file, and save its topics if asked."""
    from arde.insights.study import study_of

    records = StoredResults(results)
    if save_topics:
        given = [Path(topics)] if isinstance(topics, str | os.PathLike) else []
        check_output(save_topics, TOPICS_SUFFIXES, [results, *given])
    questions = Questions(
        source=results.name,
        by=by,
        date_column=date_column,
        date_order=date_order,
        rating_column=rating_column,
        topics=None if topics is None else read_topics(topics),
        threads=threads,
    )
    study = study_of(records, questions)
    if save_topics:
        write_topics(save_topics, study.topics)
    return study


def find_insights(
    results: PathLike,
    *,
    rating_column: str | None = None,
    date_column: str | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    by: str | None = None,
    topics: PathLike | Mapping[str, Sequence[str]] | None = None,
    save_topics: PathLike | None = None,
) -> Insights:
    """Return the themes, problems, costs, changes and requests in a result file.

    The arguments are those of `arde insights`, and the attributes are the keys of its `--json`.
    """
    if not isinstance(results, str | os.PathLike):
        raise ArdeError(
            f"find_insights takes the path of a result file, not {shorten(results)}. "
            "Write one with arde.analyze_file."
        )
    if date_order not in (None, *DateOrder):
        raise ArdeError(f"date_order is {shorten(date_order)}. Choose 'dmy' or 'mdy'.")
    return study_file(
        Path(results),
        rating_column=rating_column,
        date_column=date_column,
        date_order=DateOrder(date_order) if date_order else None,
        by=by,
        topics=topics,
        save_topics=None if save_topics is None else Path(save_topics),
        threads=None,
    ).answers
