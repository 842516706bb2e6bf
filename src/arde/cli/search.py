"""`arde search`."""

import sys
from typing import Annotated

from rich.console import Console
from typer import Argument

from arde.cli import options
from arde.cli.console import make_console, plain
from arde.cli.jobs import run_with_progress
from arde.cli.summary import new_table
from arde.codebook.book import Codebook
from arde.core.record import encode
from arde.insights.schema import Matches
from arde.insights.settings import Settings
from arde.insights.wording import counted
from arde.tables.scale import NO_SCALE
from arde.workflow.job import Job

_QUOTES, _PROBLEMS = 15, 3


def search(
    results: options.Results,
    query: Annotated[str, Argument(help="A word, or a phrase in quotes.")],
    topics: options.Topics = None,
    threads: options.Threads = None,
    as_json: options.AsJson = False,
    keep_personal_data: options.KeepPersonalData = False,
) -> None:
    """Count the reviews that have a word or phrase, and apart from them those near in meaning."""
    from arde.insights.search import check_query, search_study

    check_query(query)
    book = Codebook.open(topics) if topics else None
    settings = Settings(
        rating_scale=NO_SCALE, codebook=book, threads=threads, keep_personal_data=keep_personal_data
    )
    study = run_with_progress(Job(source=results, settings=settings)).study
    assert study
    found = search_study(study, query)
    if as_json:
        sys.stdout.buffer.write(encode(found))
        return
    console, searched = make_console(), counted(found.reviews, "review")
    _show(
        console,
        f"Exact matches of “{found.query}”: {found.exact.reviews:,} of {searched}",
        found.exact,
    )
    _show(console, f"Near in meaning, without those words: {found.near.reviews:,} more", found.near)
    for note in found.notes:
        console.print(plain(note, "dim"))


def _show(console: Console, heading: str, matches: Matches) -> None:
    console.print(plain(f"{heading}.", "bold"))
    if not matches.reviews:
        return
    console.print(
        f"Complain: {len(matches.complaint_rows):,}. Praise: {len(matches.praise_rows):,}. "
        f"Ask for something: {len(matches.request_rows):,}."
    )
    if problems := [f"{p.problem} ({p.reviews:,})" for p in matches.problems[:_PROBLEMS]]:
        console.print(plain(f"Counted under: {', '.join(problems)}."))
    table = new_table("", "row", "says", numbers=range(1))
    for quote in matches.quotes[:_QUOTES]:
        text = plain(quote.text)
        text.highlight_words([plain(quote.match).plain], "bold")
        table.add_row(str(quote.row), text)
    if matches.reviews > _QUOTES:
        table.add_row("", plain(f"{matches.reviews - _QUOTES:,} more are in --json.", "dim"))
    console.print(table)
