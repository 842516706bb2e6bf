"""`arde analyze`."""

import sys
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.analysis.loading import load
from arde.analysis.run import OnError, Run
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import make_console, progress, say, write_out
from arde.cli.summary import show_record, show_study
from arde.core.errors import ArdeError
from arde.core.record import Record, encode
from arde.insights.questions import Questions
from arde.report import REPORT_SUFFIXES, write_report
from arde.results import RESULT_SUFFIXES, write_results
from arde.tables import STANDARD_INPUT, ReadOptions, TextFormat, table_of_texts
from arde.tables.inputs import Inputs, open_inputs
from arde.tables.options import header_row_of
from arde.text.requests import Request
from arde.topics.reading import read_topics
from arde.topics.saving import TOPICS_SUFFIXES, write_topics

_INPUT = "Reading the file"
_MOST_SUMMARISED = 200_000  # records; past it, a summary that nobody asked for takes too long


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
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    title: options.Title = None,
) -> None:
    """Find every aspect in reviews, and its sentiment."""
    if not sources and not text and not sys.stdin.isatty():
        sources = [STANDARD_INPUT]
    if bool(sources) == bool(text):
        raise ArdeError("Give either a file of reviews or --text. Try: arde analyze reviews.csv")
    piped = output is None and not sys.stdout.isatty()
    summarised = not piped and not text
    is_workbook = output is not None and output.suffix.lower() == ".xlsx"
    studied = bool(report or save_topics or is_workbook)
    if title and not report:
        raise ArdeError("--title names the report. Add --report.")
    if any((by, rating_column, date_column, date_order)) and not (studied or summarised):
        raise ArdeError(
            "--by, --rating-column, --date-column and --date-order shape the summary, which a "
            "pipe does not get. Add --report."
        )
    run = Run(
        sources=sources or (),
        reading=ReadOptions(
            text_column=text_column,
            header_row=header_row_of(header_row),
            sheet=sheet,
            encoding=encoding,
            format=format_,
        ),
        requests=_terms(aspects),
        on_error=on_error,
        resume=resume,
    )
    written = (output, RESULT_SUFFIXES), (report, REPORT_SUFFIXES), (save_topics, TOPICS_SUFFIXES)
    for path, suffixes in written:
        if path:
            run.check_output(path, suffixes, *filter(None, [topics]))
    questions = Questions(
        source=_source_name(run),
        by=by,
        date_column=date_column,
        date_order=date_order,
        rating_column=rating_column,
        topics=read_topics(topics) if topics else None,
        topics_applied=True,
        threads=threads,
    )
    given = Inputs([table_of_texts(text)]) if text else None
    with nullcontext(given) if given else open_inputs(run.sources, run.reading) as inputs:
        questions = _settled(questions, inputs, not text_column, studied or summarised)
        nlp = load(model, lambda_=lambda_, topics=questions.topics, threads=threads, device=device)
        with run.journal(nlp, output or report or save_topics) as journal:
            records = run.records(nlp, inputs, journal)
            keep = not piped and (bool(text) or journal is None)
            count, kept = _consume(records, inputs, piped=piped, finish=studied, keep=keep)
            layout = inputs.columns, inputs.text_columns[0]
            if journal and output and not is_workbook:  # first, as it needs no study
                write_results(output, journal, *layout)
                say(f"Wrote {output}")
            study = None
            if studied or (summarised and (journal is None or count <= _MOST_SUMMARISED)):
                from arde.insights.study import study_of

                with progress("Finding themes"):
                    study = study_of(journal or kept, questions)
            if journal and output and is_workbook:
                write_results(output, journal, *layout, study)
                say(f"Wrote {output}")
            if study and report:
                write_report(report, study, title)
                say(f"Wrote {report}")
            if study and save_topics:
                write_topics(save_topics, study.topics)
                say(f"Wrote {save_topics}")
    console = make_console(stderr=not sys.stdout.isatty())
    for record in kept if text else ():
        show_record(console, record)
    if summarised and study:
        show_study(console, study)
    elif summarised:
        say(f"For a summary, run: arde insights {output}")


def _terms(aspects: str | None) -> list[Request] | None:
    if aspects is None:
        return None
    terms = dict.fromkeys(term.strip() for term in aspects.split(",") if term.strip())
    if not terms:
        raise ArdeError("--aspects names no term. Write it as: --aspects battery,screen")
    return list(terms)


def _source_name(run: Run) -> str:
    names = [Path(source).name for source in run.sources if source != STANDARD_INPUT]
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more files"


def _settled(asked: Questions, inputs: Inputs, text_was_found: bool, used: bool) -> Questions:
    """Return the questions with the date and rating columns filled in, and say what was found."""
    asked = asked.resolved(inputs.fields, inputs.name)
    date, rating = inputs.date_and_rating() if used else (None, None)
    date, rating = None if asked.date_column else date, None if asked.rating_column else rating
    inputs.tell(text=text_was_found, date=date, rating=rating)
    if used and not (date or asked.date_column) and inputs.unread_dates():
        say(f"No dates could be read in {inputs.unread_dates()[0]!r}. Write them as 2026-03-14.")
    return replace(
        asked, date_column=asked.date_column or date, rating_column=asked.rating_column or rating
    )


def _consume(
    records: Iterable[Record], inputs: Inputs, *, piped: bool, finish: bool, keep: bool
) -> tuple[int, list[Record]]:
    """Return the number of records and, with `keep`, the records. A pipe gets them as they come.

    A pipe that closes ends the run, unless it must `finish` for the sake of a file.
    """
    count, kept = 0, []
    with progress("Analysing") as update:
        for count, record in enumerate(records, 1):
            if piped and not write_out(encode(record)):
                piped = False
                if not finish:
                    break
            if keep:
                kept.append(record)
            if count % 32 == 0:
                update(inputs.share_read(), f"row {record.row:,}")
    return count, kept
