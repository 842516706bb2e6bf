"""`arde audit`."""

import json
import random
from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from arde.analysis.loading import load
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import make_console, plain, progress, say
from arde.core.types import Document
from arde.evaluation.audit import Audit
from arde.evaluation.audit import audit as measure
from arde.tables import ReadOptions, open_table


def audit(
    source: Annotated[str, Argument(metavar="FILE", help="Reviews, as for analyze. No labels.")],
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    sample: Annotated[int, Option(min=1, help="How many reviews to draw from the file.")] = 500,
    text_column: Annotated[str | None, Option(help="Default: found.")] = None,
    sheet: Annotated[str | None, Option(help="Name or number. Default: the longest.")] = None,
    as_json: options.AsJson = False,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
) -> None:
    """Measure how often clauses about other things flip a model's answers on your reviews."""
    with open_table(source, ReadOptions(text_column=text_column, sheet=sheet)) as table:
        if len(table.columns) > 1:
            say(f"Reading reviews from the column {table.text_column!r}.")
        values = (row.values.get(table.text_column) for row in table.rows if not row.error)
        texts = _draw((text for text in values if isinstance(text, str) and text.strip()), sample)
    analyzer = load(model, lambda_=lambda_, threads=threads, device=device)
    with progress("Auditing") as update:
        documents = []
        for done, result in enumerate(analyzer.run_jobs((text, None) for text in texts)):
            update(done / len(texts) / 3)
            if isinstance(result, Document):
                documents.append(result)
            else:
                say(f"Leaving out a review: {result}")
        figures = measure(analyzer, documents, lambda done: update((1 + 2 * done) / 3))
    if as_json:
        print(json.dumps(figures))
    else:
        _show(figures)


def _draw(texts: Iterable[str], size: int) -> list[str]:
    """An even sample that never holds the whole file."""
    rng, kept = random.Random(0), list[str]()
    for seen, text in enumerate(texts):
        if seen < size:
            kept.append(text)
        elif (slot := rng.randint(0, seen)) < size:
            kept[slot] = text
    return kept


def _show(figures: Audit) -> None:
    console = make_console()
    console.print(f"{figures['n']:,} changed sentences, from {figures['reviews']:,} reviews.")
    if figures["failed"]:
        console.print(f"The model failed on {figures['failed']:,} more.")
    console.print(f"Answers that flip without ARDE: {figures['flip_rate_without_arde']:.1%}")
    if figures["lambda"]:
        low, high = (100 * share for share in figures["change_interval"])
        console.print(
            f"Answers that flip at λ = {figures['lambda']:g}: {figures['flip_rate']:.1%} "
            f"(95% interval for the change: {low:+.1f} to {high:+.1f} points)"
        )
    else:
        console.print("This model's λ is 0, so ARDE changes nothing. Try one with --lambda 0.5.")
    for flip in figures["worst"]:
        console.print(
            "", plain(f"{flip['term']}: {flip['before']} → {flip['after']}", "bold"), sep="\n"
        )
        console.print(plain(f"  {flip['changed']}"))
