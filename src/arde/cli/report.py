"""`arde report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.cli import options
from arde.cli.console import say
from arde.report import REPORT_SUFFIXES, ReportOptions, write_report
from arde.results import StoredResults, check_output


def report(
    results: Annotated[Path, Argument(help="A file that `arde analyze -o` wrote.")],
    output: Annotated[
        Path | None, Option("--output", "-o", "--report", help="Default: RESULTS, ending in .html.")
    ] = None,
    by: options.By = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    title: options.Title = None,
) -> None:
    """Make the HTML report from saved results, with no second analysis."""
    records = StoredResults(results)
    output = output or results.with_suffix(".html")
    check_output(output, REPORT_SUFFIXES, [results])
    layout = ReportOptions(
        source=results.name, title=title, by=by, date_column=date_column, date_order=date_order
    )
    write_report(output, records, layout)
    say(f"Wrote {output}")
