"""`arde analyze`."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.analysis.loading import load
from arde.analysis.run import OnError, Run
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import make_console, progress, say
from arde.cli.summary import show_record, show_summary
from arde.core.errors import ArdeError
from arde.core.record import Record, encode
from arde.insights.summary import Summary
from arde.report import REPORT_SUFFIXES, ReportOptions, write_report
from arde.results import RESULT_SUFFIXES, write_results
from arde.tables import STANDARD_INPUT, ReadOptions, TextFormat, open_table, table_of_texts
from arde.tables.table import Table
from arde.text.requests import Request

_INPUT = "Reading the file"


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
    run = Run(
        source=source,
        reading=ReadOptions(
            text_column=text_column, sheet=sheet, encoding=encoding, format=format_
        ),
        requests=_terms(aspects),
        on_error=on_error,
        resume=resume,
    )
    for path, suffixes in ((output, RESULT_SUFFIXES), (report, REPORT_SUFFIXES)):
        if path:
            run.check_output(path, suffixes, *filter(None, [topics]))
    name = Path(source).name if source and source != STANDARD_INPUT else ""
    layout = ReportOptions(
        source=name, title=title, by=by, date_column=date_column, date_order=date_order
    )
    opening = open_table(source, run.reading) if source else nullcontext(table_of_texts(text or []))
    with opening as table:
        layout.resolved([c for c in table.columns if c != table.text_column], table.name)
        if len(table.columns) > 1 and text_column is None:
            say(f"Reading reviews from the column {table.text_column!r} (see --text-column).")
        nlp = load(model, lambda_=lambda_, topics=topics, threads=threads, device=device)
        with run.journal(nlp, output or report) as journal:
            records = run.records(nlp, table, journal)
            summary = _consume(records, table, pipe=output is None, each=text is not None)
            if journal and output:
                write_results(output, journal, table.columns, table.text_column)
                say(f"Wrote {output}")
            if journal and report:
                write_report(report, journal, layout, summary)
                say(f"Wrote {report}")
    if summary.failed:
        say(f"Skipped {summary.failed:,} of {summary.reviews:,} rows; see their 'error' field.")


def _terms(aspects: str | None) -> list[Request] | None:
    if aspects is None:
        return None
    terms = dict.fromkeys(term.strip() for term in aspects.split(",") if term.strip())
    if not terms:
        raise ArdeError("--aspects names no term. Write it as: --aspects battery,screen")
    return list(terms)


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
