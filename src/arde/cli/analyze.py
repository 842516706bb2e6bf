"""`arde analyze`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.analysis.loading import load
from arde.analysis.run import OnError, Run
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import make_console, say, write_out
from arde.cli.jobs import run_with_progress
from arde.cli.summary import show_record, show_study
from arde.codebook.book import Codebook
from arde.coding.settings import coder_of
from arde.core.errors import ArdeError
from arde.core.record import Record, encode
from arde.insights.settings import Settings
from arde.tables import STANDARD_INPUT, ReadOptions, TextFormat
from arde.tables.options import header_row_of
from arde.text.requests import Request
from arde.workflow.job import Analysis, Job

_INPUT = "Reading the file"


def analyze(
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="FILE...",
            help="CSV, workbook, JSON, Parquet or text, also in .gz or .zip; - for standard input.",
        ),
    ] = None,
    text: Annotated[
        list[str] | None, Option(help="A review, in place of a file. Repeatable.")
    ] = None,
    aspects: Annotated[str | None, Option(help="Answer only these terms: battery,screen")] = None,
    topics: options.Topics = None,
    save_topics: options.SaveTopics = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write .csv, .xlsx, .jsonl or .parquet.")
    ] = None,
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    resume: Annotated[bool, Option("--resume", help="Continue an unfinished run.")] = False,
    on_error: Annotated[OnError, Option(help="skip records a bad row and goes on.")] = OnError.STOP,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
    text_column: Annotated[
        list[str] | None, Option(help="Repeatable. Default: found.", rich_help_panel=_INPUT)
    ] = None,
    header_row: Annotated[
        str | None, Option(help="A row's number, or none. Default: found.", rich_help_panel=_INPUT)
    ] = None,
    sheet: Annotated[
        str | None, Option(help="Name or number. Default: the longest.", rich_help_panel=_INPUT)
    ] = None,
    encoding: Annotated[
        str | None, Option(help="Default: Unicode or Windows-1252.", rich_help_panel=_INPUT)
    ] = None,
    format_: Annotated[
        TextFormat | None, Option("--format", help="Default: found.", rich_help_panel=_INPUT)
    ] = None,
    report: Annotated[
        Path | None, Option(help="Write an HTML report.", rich_help_panel="Report")
    ] = None,
    by: options.By = None,
    rating_column: options.RatingColumn = None,
    rating_scale: options.RatingScale = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    title: options.Title = None,
    keep_personal_data: options.KeepPersonalData = False,
    force: options.Force = False,
    coder: options.Coder = None,
    coder_budget: options.CoderBudget = None,
    coder_context: options.CoderContext = None,
) -> None:
    """Find every aspect in reviews, and its sentiment."""
    if not sources and not text and not sys.stdin.isatty():
        sources = [STANDARD_INPUT]
    if bool(sources) == bool(text):
        raise ArdeError("Give either a file of reviews or --text. Try: arde analyze reviews.csv")
    piped = output is None and not sys.stdout.isatty()
    if title and not report:
        raise ArdeError("--title names the report. Add --report.")
    reading = ReadOptions(
        text_column=text_column,
        header_row=header_row_of(header_row),
        sheet=sheet,
        encoding=encoding,
        format=format_,
    )
    run = Run(
        sources=sources or (),
        texts=text or (),
        reading=reading,
        requests=_terms(aspects),
        on_error=on_error,
        resume=resume,
    )
    book = Codebook.open(topics) if topics else None
    shown: list[Record] = []

    def on_record(record: Record) -> bool:
        if piped:
            return write_out(encode(record))
        shown.append(record)
        return True

    job = Job(
        source=Analysis(
            run=run,
            open_model=partial(
                load, model, lambda_=lambda_, topics=book, threads=threads, device=device
            ),
            on_record=on_record if piped or text else None,
        ),
        settings=Settings(
            by=by,
            date_column=date_column,
            date_order=date_order,
            rating_column=rating_column,
            rating_scale=rating_scale,
            threads=threads,
            keep_personal_data=keep_personal_data,
        ),
        results=output,
        report=report,
        title=title,
        codebook=save_topics,
        summarise=not piped and not text,
        keep=[topics] if topics else [],
        force=force,
        coder=coder_of(coder, coder_budget, coder_context, threads),
    )
    if any((by, rating_column, rating_scale, date_column, date_order)) and not job.wants_study:
        raise ArdeError(
            "--by, --rating-column, --rating-scale, --date-column and --date-order shape the "
            "summary, which a pipe does not get. Add --report."
        )
    study = run_with_progress(job).study
    console = make_console(stderr=not sys.stdout.isatty())
    for record in shown:
        show_record(console, record)
    if job.summarise and study:
        show_study(console, study)
    elif job.summarise:
        say(f"For a summary, and each finding's problem, run: arde insights {output} -o FILE")


def _terms(aspects: str | None) -> list[Request] | None:
    if aspects is None:
        return None
    terms = dict.fromkeys(term.strip() for term in aspects.split(",") if term.strip())
    if not terms:
        raise ArdeError("--aspects names no term. Write it as: --aspects battery,screen")
    return list(terms)
