"""Results as a person reads them in a terminal."""

from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Column, Table

from arde.cli.console import SENTIMENT_STYLES, plain
from arde.core.record import Record
from arde.insights import wording
from arde.insights.schema import Insights
from arde.text.quotes import excerpt, readable

if TYPE_CHECKING:
    from arde.insights.study import Study

_TOP = 8


def new_table(title: str, *columns: str, numbers: range = range(0)) -> Table:
    """`numbers` are the positions of the columns to align right."""
    made = (
        Column(plain(name), justify="right" if i in numbers else "left", overflow="fold")
        for i, name in enumerate(columns)
    )
    return Table(*made, title=plain(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD)


def show_record(console: Console, record: Record) -> None:
    console.print(plain(record.text, "bold"))
    for part in record.left_out:
        words = excerpt(readable(record.text[part.start : part.end]), 60)
        console.print(plain(f"Left out ({part.reason}): {words}", "dim"))
    if record.findings:
        columns = "finding", "aspect", "sentiment", "confidence", "opinion"
        table = new_table("", *columns, numbers=range(3, 4))
        for finding in record.findings:
            aspect, topic = finding.aspect, f"({finding.topic})" if finding.topic else ""
            kind = finding.sentiment + ", request" * finding.request
            table.add_row(
                plain(finding.text),
                plain(f"{aspect.term if aspect else ''} {topic}".strip()),
                plain(kind, SENTIMENT_STYLES[finding.sentiment]),
                f"{finding.confidence:.0%}",
                plain(", ".join(opinion.text for opinion in aspect.opinions) if aspect else ""),
            )
        console.print(table)
    else:
        console.print(plain(record.error or "No opinion found."))
    if record.not_mentioned:
        console.print(plain("Not mentioned: " + ", ".join(record.not_mentioned)))


def show_study(console: Console, study: "Study") -> None:
    insights = study.answers
    console.print(plain(wording.overview(insights), "bold"), end="\n\n")
    for table in (_fix_first(insights), *_news(insights), _themes(insights)):
        if table.rows:
            console.print(table)
    notes = [wording.columns_used(insights), *insights.notes]
    if insights.rating:
        notes.append(wording.CAUTION)
    if insights.unexplained_rows:
        rows = insights.unexplained_rows
        notes.append(
            f"Low-rated, with no complaint found: {wording.counted(len(rows), 'review')} "
            f"(see row {', '.join(map(str, rows[:_TOP]))}{' …' * (len(rows) > _TOP)})."
        )
    for note in notes:
        console.print(plain(note, "dim"))


def _fix_first(insights: Insights) -> Table:
    rated = ["they rate"] if insights.rating else []
    columns = "problem", "theme", f"of {wording.counted(insights.reviews, 'review')}", *rated
    table = new_table(f"Fix first. {wording.ranking(insights)}", *columns, numbers=range(2, 3))
    table.min_width = len(str(table.title))
    new = {p.id for theme in insights.themes for p in theme.problems if p.suggested}
    for line in insights.fix_first[:_TOP]:
        effect = wording.effect_words(line.rating_effect, insights.rating)
        problem = line.problem or f"such as “{excerpt(line.quotes[0].text, 40)}”"
        cells = problem + " (suggested)" * (line.id in new), line.theme, f"{line.reviews:,}", effect
        table.add_row(*map(plain, cells[: len(columns)]))
    return table


def _news(insights: Insights) -> list[Table]:
    changes = new_table("What changed", "complaint", "change")
    for change in wording.headline(insights.changes, insights)[:_TOP]:
        changes.add_row(plain(wording.subject_name(change)), wording.change_words(change))
    shifts = new_table("What shifted in the mix", "column", "shift")
    for shift in insights.mix_shifts[: _TOP // 2]:
        shifts.add_row(plain(shift.column), plain(wording.shift_words(shift, insights)))
    groups = new_table("Who differs", insights.by or "", "complaint", "how often")
    for line in wording.headline(insights.differences, insights)[:_TOP]:
        cells = line.value, wording.subject_name(line), wording.difference_words(line)
        groups.add_row(*map(plain, cells))
    requests = new_table("What they ask for", "request", "reviews", numbers=range(1, 2))
    for request in insights.requests[:_TOP]:
        requests.add_row(plain(request.name), f"{len(request.rows):,}")
    return [changes, shifts, groups, requests]


def _themes(insights: Insights) -> Table:
    table = new_table("Themes", "theme", "complain", "praise", numbers=range(1, 3))
    for theme in insights.themes:
        table.add_row(
            plain(theme.name + " (suggested)" * theme.suggested),
            plain(f"{len(theme.complaint_rows):,}", SENTIMENT_STYLES["negative"]),
            plain(f"{len(theme.praise_rows):,}", SENTIMENT_STYLES["positive"]),
        )
    return table
