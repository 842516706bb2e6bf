"""`arde analyze`."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from arde import __version__
from arde.cli import options
from arde.cli.console import make_console, progress, say
from arde.cli.summary import show_record, show_summary
from arde.errors import ArdeError
from arde.files import sha256
from arde.io.manifest import DEFAULT_MODEL, MANIFEST, model_folder
from arde.io.results import RESULT_SUFFIXES, check_output, write_results
from arde.io.results.journal import Journal, journal_path
from arde.io.results.records import Record, encode
from arde.io.results.summary import Summary
from arde.io.tables import STANDARD_INPUT, ReadOptions, TextFormat, open_table, table_of_texts
from arde.io.tables.table import Table
from arde.loading import load
from arde.report import REPORT_SUFFIXES, ReportOptions, write_report
from arde.rows import BadRowError, analyse_table
from arde.text.requests import check_requests

_INPUT = "Reading the file"


class OnError(StrEnum):
    STOP = "stop"
    SKIP = "skip"


def analyze(
    source: Annotated[
        str | None,
        Argument(
            metavar="FILE", help="CSV, workbook, JSON, Parquet or text; - for standard input."
        ),
    ] = None,
    text: Annotated[
        list[str] | None, Option(help="A review, in place of a file. Repeatable.")
    ] = None,
    aspects: Annotated[str | None, Option(help="Answer only these terms: battery,screen")] = None,
    topics: options.Topics = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write .csv, .xlsx, .jsonl or .parquet.")
    ] = None,
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    resume: Annotated[bool, Option("--resume", help="Continue an interrupted run.")] = False,
    on_error: Annotated[OnError, Option(help="skip records a bad row and goes on.")] = OnError.STOP,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
    text_column: Annotated[
        str | None, Option(help="Default: found.", rich_help_panel=_INPUT)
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
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    title: options.Title = None,
) -> None:
    """Find every aspect in reviews, and its sentiment."""
    if source is None and text is None and not sys.stdin.isatty():
        source = STANDARD_INPUT
    if (source is None) == (text is None):
        raise ArdeError("Give either a file of reviews or --text. Try: arde analyze reviews.csv")
    if report is None and any((by, date_column, date_order, title)):
        raise ArdeError(
            "--by, --date-column, --date-order and --title shape the report. Add --report."
        )
    _check_outputs(output, report, source, topics)
    if resume and not ((output or report) and source and Path(source).is_file()):
        raise ArdeError("--resume needs an input file, and the -o of the run that it continues.")
    terms = (
        None if aspects is None else [term.strip() for term in aspects.split(",") if term.strip()]
    )
    if terms == []:
        raise ArdeError("--aspects names no term. Write it as: --aspects battery,screen")
    reading = ReadOptions(text_column=text_column, sheet=sheet, encoding=encoding, format=format_)
    name = Path(source).name if source and source != STANDARD_INPUT else ""
    layout = ReportOptions(
        source=name, title=title, by=by, date_column=date_column, date_order=date_order
    )

    with _open(source, text, reading) as table:
        layout.resolved(
            [column for column in table.columns if column != table.text_column], table.name
        )
        if len(table.columns) > 1 and text_column is None:
            say(f"Reading reviews from the column {table.text_column!r} (see --text-column).")
        analyzer = load(model, lambda_=lambda_, topics=topics, threads=threads, device=device)
        journal = None
        if anchor := output or report:
            settings = [asdict(reading), terms, analyzer.lambda_, on_error, _digest(topics)]
            identity = {
                "input": _digest(source),
                "model": [model, _digest(model_folder(model) / MANIFEST), __version__],
                "options": settings,
            }
            journal = Journal(anchor, identity, resume)
        fresh = analyse_table(
            analyzer,
            table,
            check_requests(terms),
            skip_errors=on_error is OnError.SKIP,
            skip_rows=journal.done if journal else 0,
        )
        records = fresh if journal is None else _journalled(journal, fresh)
        summary = _consume(records, table, pipe=output is None, each=text is not None)
    if journal:
        if output:
            write_results(output, journal, table.columns, table.text_column)
            say(f"Wrote {output}")
        if report:
            write_report(report, journal, layout, summary)
            say(f"Wrote {report}")
        journal.close(keep=False)
    if summary.failed:
        say(f"Skipped {summary.failed:,} of {summary.reviews:,} rows; see their 'error' field.")


def _open(
    source: str | None, texts: list[str] | None, reading: ReadOptions
) -> AbstractContextManager[Table]:
    return (
        nullcontext(table_of_texts(texts or [])) if source is None else open_table(source, reading)
    )


def _check_outputs(
    output: Path | None, report: Path | None, source: str | None, topics: Path | None
) -> None:
    # Standard input may itself be redirected from the output's file.
    inputs = [Path("/dev/stdin" if source == STANDARD_INPUT else source or os.devnull)]
    inputs += [topics] if topics else []
    for path, suffixes in ((output, RESULT_SUFFIXES), (report, REPORT_SUFFIXES)):
        if path:
            check_output(path, suffixes, inputs)
            check_output(journal_path(path), (".partial",), inputs)


def _digest(path: Any) -> str | None:
    return sha256(Path(path)) if path and Path(path).is_file() else None


def _journalled(journal: Journal, fresh: Iterator[Record]) -> Iterator[Record]:
    """The records of an earlier attempt, then the new ones, each saved as it passes."""

    def saving() -> Iterator[Record]:
        try:
            for record in fresh:
                journal.add(record)
                yield record
        except BadRowError:  # the same input and options would only fail here again
            journal.close(keep=False)
            raise

    return chain(journal, saving())


def _consume(records: Iterable[Record], table: Table, *, pipe: bool, each: bool) -> Summary:
    """Stream JSON Lines into a pipe, or else show each text or a summary."""
    pipe = pipe and not sys.stdout.isatty()
    console = make_console(stderr=not sys.stdout.isatty())
    summary, shown = Summary(), []
    with progress("Analysing") as update:
        for record in records:
            summary.add(record)
            if pipe:
                sys.stdout.buffer.write(encode(record))
                sys.stdout.buffer.flush()
            elif each:
                shown.append(record)
            if summary.reviews % 32 == 0:
                update(table.share_read(), f"row {summary.reviews:,}")
    for record in shown:
        show_record(console, record)
    if not pipe and not each:
        show_summary(console, summary)
    return summary
