"""`arde compare`."""

import sys
from typing import Annotated

from rich.console import Console
from rich.table import Table
from typer import Option

from arde.cli import options
from arde.cli.console import make_console, plain
from arde.cli.jobs import run_with_progress
from arde.cli.summary import new_table
from arde.codebook.book import Codebook
from arde.core.record import encode
from arde.insights import wording
from arde.insights.schema import ComparedProblem, Comparison, Gap, Side
from arde.insights.settings import Settings
from arde.workflow.job import Job

_TOP, _TOP_VALUES = 12, 4


def compare(
    results: options.Results,
    between: Annotated[
        tuple[str, str],
        Option(
            metavar="A B",
            help="Each a period (2026-05, 2026-Q2), COLUMN=VALUE, detractors, promoters or rest.",
        ),
    ],
    rating_column: options.RatingColumn = None,
    rating_scale: options.RatingScale = None,
    date_column: options.DateColumn = None,
    date_order: options.Order = None,
    by: Annotated[
        str | None, Option(help="Hold this column equal. Default: the product and the file.")
    ] = None,
    topics: options.Topics = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
    keep_personal_data: options.KeepPersonalData = False,
) -> None:
    """Say how two periods or groups differ, and what explains the gap in their ratings."""
    from arde.insights.comparison import compare_sides
    from arde.insights.sides import side_columns

    settings = Settings(
        by=by,
        compared=side_columns(between),
        date_column=date_column,
        date_order=date_order,
        rating_column=rating_column,
        rating_scale=rating_scale,
        codebook=Codebook.open(topics) if topics else None,
        threads=threads,
        keep_personal_data=keep_personal_data,
    )
    study = run_with_progress(Job(source=results, settings=settings)).study
    assert study
    comparison = compare_sides(study, *between)
    if as_json:
        sys.stdout.buffer.write(encode(comparison))
    else:
        _show(make_console(), comparison)


def _show(console: Console, comparison: Comparison) -> None:
    in_percent = bool(comparison.scale and comparison.scale.unit == "share")
    for side in (comparison.a, comparison.b):
        console.print(plain(_side_words(side, in_percent), "bold"))
    if comparison.scale:
        console.print(plain(wording.ratings_used(comparison.scale)))
    console.print()
    tables = _parts(comparison, in_percent), _problems(comparison, in_percent), _mix(comparison)
    for table in tables:
        if table.rows:
            console.print(table)
    notes = [*wording.held_equal(comparison.held_equal), *comparison.notes]
    if len(comparison.problems) > _TOP:
        notes.insert(0, f"{len(comparison.problems) - _TOP:,} more lines are in --json.")
    for note in [*notes, wording.CAUTION] if comparison.rating else notes:
        console.print(plain(note, "dim"))


def _side_words(side: Side, in_percent: bool) -> str:
    said = (
        f"{side.name}: {side.complaining:,} of {wording.counted(side.reviews, 'review')} complain"
    )
    if side.rating is not None and in_percent:
        said += f", and {side.rating:.0%} of the ratings are good"
    elif side.rating is not None:
        said += f", and the average rating is {side.rating:.2f}"
    return said + ("." if side.nps is None else f". The NPS is {side.nps:+.0f}.")


def _points(value: float | None, in_percent: bool) -> str:
    if value is None:
        return ""
    return f"{round(value, 3) + 0:+.1%}" if in_percent else f"{round(value, 2) + 0:+.2f}"


def _parts(comparison: Comparison, in_percent: bool) -> Table:
    measures = {"rating": comparison.rating, "NPS": comparison.nps}
    gaps: dict[str, Gap] = {name: gap for name, gap in measures.items() if gap}
    table = new_table("What explains the gap", "part", *gaps, numbers=range(1, 3))
    if comparison.rating:
        whole = f"{comparison.b.name} less {comparison.a.name}"
        whole += "" if comparison.rating.clear else ", which may be chance"
        labels = {"problems": "the complaints below", "mix": "the mix", "rest": "the rest"}
        for part, label in (labels | {"gap": whole}).items():
            if part != "mix" or comparison.held_equal:
                cells = (_points(getattr(gap, part), in_percent) for gap in gaps.values())
                table.add_row(plain(label), *cells, style="bold" if part == "gap" else None)
    return table


def _problems(comparison: Comparison, in_percent: bool) -> Table:
    columns = ["complaint", comparison.a.name, comparison.b.name]
    columns += ["in the same mix" if comparison.held_equal else "differs"]
    columns += ["part of the gap"] if comparison.rating else []
    table = new_table("What they complain of", *columns, numbers=range(1, 5))
    for line in comparison.problems[:_TOP]:
        cells = [
            line.problem or f"{line.theme}: other complaints",
            f"{len(line.rows_a):,} ({wording.percent(line.share_a)})",
            f"{len(line.rows_b):,} ({wording.percent(line.share_b)})",
            _difference_words(line),
            _points(line.rating_part, in_percent),
        ]
        table.add_row(*map(plain, cells[: len(columns)]))
    return table


def _mix(comparison: Comparison) -> Table:
    columns = "column", "value", comparison.a.name, comparison.b.name
    table = new_table("The mix", *columns, numbers=range(2, 4))
    for line in sorted(comparison.mix, key=lambda v: -abs(v.share_b - v.share_a))[:_TOP_VALUES]:
        shares = map(wording.percent, (line.share_a, line.share_b))
        table.add_row(plain(line.column), plain(line.value), *shares)
    return table


def _difference_words(line: ComparedProblem) -> str:
    size = f"{round(100 * line.difference):+d} in 100"
    return size if line.clear else f"perhaps {size}"
