"""`arde audit`."""

import json
import random
from collections.abc import Iterable
from typing import Annotated

from typer import Argument, Option

from arde.analysis.loading import load
from arde.analysis.rows import entries_of
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import make_console, plain, progress, say
from arde.core.types import Document
from arde.evaluation.audit import Audit
from arde.evaluation.audit import audit as measure
from arde.tables.answers import is_answer
from arde.tables.inputs import open_inputs
from arde.tables.options import ReadOptions, header_row_of


def audit(
    source: Annotated[str, Argument(metavar="FILE", help="Reviews, as for analyze. No labels.")],
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    sample: Annotated[int, Option(min=1, help="How many reviews to draw from the file.")] = 500,
    text_column: Annotated[list[str] | None, Option(help="Repeatable. Default: found.")] = None,
    header_row: Annotated[str | None, Option(help="A number, or none. Default: found.")] = None,
    sheet: Annotated[str | None, Option(help="Name or number. Default: the longest.")] = None,
    as_json: options.AsJson = False,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
) -> None:
    """Measure how often clauses about other things flip a model's answers on your reviews."""
    reading = ReadOptions(
        text_column=text_column, header_row=header_row_of(header_row), sheet=sheet
    )
    with open_inputs([source], reading) as inputs:
        inputs.tell(text=not text_column, date=None, rating=None)
        entries = entries_of(inputs)
        texts = _draw((e.text for e in entries if not e.problem and is_answer(e.text)), sample)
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
