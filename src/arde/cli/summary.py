"""Results as a person reads them in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from arde.cli.console import SENTIMENT_STYLES, plain
from arde.core.record import Record
from arde.insights.summary import Summary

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


def show_summary(console: Console, summary: Summary) -> None:
    totals = (f"{label}: {count:,}" for label, count in summary.totals().items() if count)
    console.print("", ". ".join(totals) + ".", "", sep="\n")
    for title, sentiment in (("Top complaints", "negative"), ("Top praise", "positive")):
        table = new_table(
            title, "aspect", sentiment, "of mentions", "they say", numbers=range(1, 3)
        )
        for tally in summary.top(sentiment, _TOP):
            count = plain(f"{getattr(tally, sentiment):,}", SENTIMENT_STYLES[sentiment])
            said = plain(", ".join(tally.typical(sentiment)))
            table.add_row(plain(tally.name), count, f"{tally.mentions:,}", said)
        console.print(table if table.rows else f"{title}: none.\n")
    if summary.topics:
        table = new_table("Topics", "topic", "negative", "neutral", "positive", numbers=range(1, 4))
        for tally in sorted(summary.topics.values(), key=lambda tally: -tally.negative):
            counts = tally.negative, tally.neutral, tally.positive
            table.add_row(plain(tally.name), *(f"{count:,}" for count in counts))
        console.print(table)
