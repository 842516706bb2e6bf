"""The workflow as the package's public functions."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from arde.analysis.analyzer import Analyzer
from arde.analysis.loading import PathLike, load
from arde.analysis.run import OnError, Run
from arde.codebook.book import Codebook, CodebookSource
from arde.coding.settings import coder_of
from arde.core.errors import ArdeError, shorten
from arde.insights.schema import Comparison, Insights, Search
from arde.insights.settings import Settings
from arde.tables import ReadOptions
from arde.tables.dates import DateOrder
from arde.tables.options import header_row_of
from arde.tables.scale import NO_SCALE
from arde.text.requests import Request, check_requests
from arde.workflow.job import Analysis, Job, run_job


def analyze_file(
    source: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    nlp: Analyzer | None = None,
    aspects: Iterable[Request] | None = None,
    text_column: str | Sequence[str] | None = None,
    header_row: int | Literal["none"] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    on_error: Literal["stop", "skip"] = "stop",
    resume: bool = False,
    rating_scale: str | None = None,
    keep_personal_data: bool = False,
    force: bool = False,
    coder: str | None = None,
    coder_budget: int | None = None,
    coder_context: int | None = None,
) -> int:
    """Analyse one file of reviews or several into a result file, and return the number of records.

    The arguments are those of `arde analyze`. `nlp` defaults to `arde.load()`.
    """
    if on_error not in tuple(OnError):
        raise ArdeError(f"on_error is {shorten(on_error)}. Choose 'stop' or 'skip'.")
    sources = [source] if isinstance(source, str | os.PathLike) else list(source)
    if not sources:
        raise ArdeError("The list of sources is empty. Give at least one file of reviews.")
    run = Run(
        sources=[os.fspath(path) for path in sources],
        reading=ReadOptions(
            text_column=text_column,
            header_row=header_row_of(header_row),
            sheet=sheet,
            encoding=encoding,
        ),
        requests=check_requests(aspects),
        on_error=OnError(on_error),
        resume=resume,
    )
    analysis = Analysis(run=run, open_model=lambda: nlp or load())
    settings = Settings(rating_scale=rating_scale, keep_personal_data=keep_personal_data)
    job = Job(
        source=analysis,
        settings=settings,
        results=Path(output),
        summarise=False,
        force=force,
        coder=coder_of(coder, coder_budget, coder_context),
    )
    return run_job(job).records


def _result_paths(results: object) -> list[Path]:
    given = results if isinstance(results, list | tuple) else [results]
    paths = [Path(path) for path in given if isinstance(path, str | os.PathLike)]
    if not paths or len(paths) < len(given):
        raise ArdeError(
            f"results is the path of a result file, or a list of them, not {shorten(results)}. "
            "Write one with arde.analyze_file."
        )
    return paths


def _date_order(given: str | None) -> DateOrder | None:
    if given not in (None, *DateOrder):
        raise ArdeError(f"date_order is {shorten(given)}. Choose 'dmy' or 'mdy'.")
    return DateOrder(given) if given else None


def find_insights(
    results: PathLike | Sequence[PathLike],
    *,
    rating_column: str | None = None,
    rating_scale: str | None = None,
    date_column: str | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    by: str | None = None,
    topics: CodebookSource | None = None,
    save_topics: PathLike | None = None,
    output: PathLike | None = None,
    keep_personal_data: bool = False,
    force: bool = False,
    coder: str | None = None,
    coder_budget: int | None = None,
    coder_context: int | None = None,
) -> Insights:
    """Return the themes, problems, costs, changes and requests in result files.

    The arguments are those of `arde insights`, and the attributes are the keys of its `--json`.
    """
    settings = Settings(
        by=by,
        date_column=date_column,
        date_order=_date_order(date_order),
        rating_column=rating_column,
        rating_scale=rating_scale,
        codebook=None if topics is None else Codebook.open(topics),
        keep_personal_data=keep_personal_data,
    )
    job = Job(
        source=_result_paths(results),
        settings=settings,
        results=None if output is None else Path(output),
        codebook=None if save_topics is None else Path(save_topics),
        keep=[Path(topics)] if isinstance(topics, str | os.PathLike) else [],
        force=force,
        coder=coder_of(coder, coder_budget, coder_context),
    )
    study = run_job(job).study
    assert study
    return study.answers


def compare(
    results: PathLike | Sequence[PathLike],
    between: tuple[str, str],
    *,
    rating_column: str | None = None,
    rating_scale: str | None = None,
    date_column: str | None = None,
    date_order: Literal["dmy", "mdy"] | None = None,
    by: str | None = None,
    topics: CodebookSource | None = None,
    keep_personal_data: bool = False,
) -> Comparison:
    """Return each problem's share on two sides, and what explains the gap in their ratings.

    The arguments are those of `arde compare`, and the attributes are the keys of its `--json`.
    """
    from arde.insights.comparison import compare_sides
    from arde.insights.sides import side_columns

    if not (isinstance(between, list | tuple) and len(between) == 2):
        raise ArdeError(
            f"between is {shorten(between)}. Give two sides, such as ('2026-04', '2026-05')."
        )
    settings = Settings(
        by=by,
        compared=side_columns(between),
        date_column=date_column,
        date_order=_date_order(date_order),
        rating_column=rating_column,
        rating_scale=rating_scale,
        codebook=None if topics is None else Codebook.open(topics),
        keep_personal_data=keep_personal_data,
    )
    study = run_job(Job(source=_result_paths(results), settings=settings)).study
    assert study
    return compare_sides(study, *map(str, between))


def search(
    results: PathLike | Sequence[PathLike],
    query: str,
    *,
    topics: CodebookSource | None = None,
    keep_personal_data: bool = False,
) -> Search:
    """Return the reviews that have the query's words, and apart from them those near in meaning.

    The arguments are those of `arde search`, and the attributes are the keys of its `--json`.
    """
    from arde.insights.search import check_query, search_study

    check_query(query)
    book = None if topics is None else Codebook.open(topics)
    settings = Settings(rating_scale=NO_SCALE, codebook=book, keep_personal_data=keep_personal_data)
    study = run_job(Job(source=_result_paths(results), settings=settings)).study
    assert study
    return search_study(study, query)
