"""`arde explain`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from rich.console import Console
from typer import Argument, Option

from arde.analysis.loading import load
from arde.catalog.folder import Wrapper
from arde.catalog.names import DEFAULT_MODEL, Kind, ModelName
from arde.catalog.opening import read_or_build
from arde.cli import options
from arde.cli.console import SENTIMENT_STYLES, make_console, plain, say
from arde.cli.summary import new_table
from arde.core.debias import debias
from arde.core.errors import ArdeError
from arde.core.types import LABELS, Array, Aspect
from arde.evaluation.plots import PLOT_SUFFIXES, plot_explanation
from arde.results import check_output, check_own_output
from arde.text.cleaning import clean
from arde.text.passages import locate, passages

_BAR = 14


def explain(
    text: Annotated[str, Argument(help="One review.")],
    aspect: Annotated[
        list[str] | None,
        Option(help="A term in the text. Repeatable. Default: all that are found."),
    ] = None,
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    attention: Annotated[
        bool, Option("--attention", help="Show where the model looks. Needs the train extra.")
    ] = False,
    plot: Annotated[
        Path | None, Option("--plot", "-o", help="Draw it too: .png, .svg or .pdf.")
    ] = None,
    force: options.Force = False,
) -> None:
    """Show an aspect's normal view, the context view, and what is left after subtracting."""
    if plot:
        check_output(plot, PLOT_SUFFIXES, [])
        if not force:
            check_own_output(plot)
    analyzer = load(model, lambda_=lambda_)
    document = analyzer(text, aspects=aspect)
    if document.not_mentioned or not document.aspects:
        missing = (
            f"The text does not mention {document.not_mentioned[0]!r}"
            if aspect
            else "No aspect was found"
        )
        raise ArdeError(f"{missing}. Give --aspect a word of the text.")
    console, cases = make_console(), {}
    for found in document.aspects:
        normal, context = (np.array(list(view.values())) for view in (found.normal, found.context))
        title = f"{found.term} ({found.start}-{found.end}): {found.sentiment}"
        cases[title] = {
            "normal view": normal,
            "context view": context,
            f"score: normal − {analyzer.lambda_:g} × context": debias(
                normal, context, analyzer.lambda_
            ),
        }
        _show_bars(console, title, cases[title])
    if not analyzer.scorer.sees_aspect:
        console.print("This model is never told the aspect, so ARDE is not applicable.")
    study = (
        _study(model, text, document.aspects, analyzer.scorer.window_bytes) if attention else None
    )
    if study:
        _show_attention(console, *study)
    if plot:
        plot_explanation(plot, cases, study)
        say(f"Wrote {plot}")


def _show_bars(console: Console, title: str, views: dict[str, Array]) -> None:
    table = new_table(title, "", *views)
    for index, label in enumerate(LABELS):
        values = (view[index] for view in views.values())
        bars = (
            f"{v:5.2f} {('█' if v > 0 else '░') * round(min(abs(v), 1) * _BAR)}" for v in values
        )
        table.add_row(label, *(plain(bar, SENTIMENT_STYLES[label]) for bar in bars))
    console.print(table)


def _show_attention(console: Console, tokens: Sequence[str], maps: dict[str, Array]) -> None:
    table = new_table("Attention", "token", *maps)
    for index, token in enumerate(tokens):
        bars = (
            f"{m[index]:.2f} {'█' * round(8 * m[index] / max(m.max(), 1e-9))}"
            for m in maps.values()
        )
        table.add_row(plain(token), *bars)
    console.print(table)


def _study(
    model: str, text: str, aspects: Sequence[Aspect], window: int
) -> tuple[list[str], dict[str, Array]]:
    """Return the attention maps over the sentence of the first aspect."""
    text = clean(text)
    parts = passages(text, window)
    places = [locate(text, parts, (aspect.start, aspect.end))[0] for aspect in aspects]
    part = parts[places[0][0]]
    sentence = text[part.start : part.end]
    named = ModelName.of(model)
    saved = read_or_build(named)
    if isinstance(saved, Wrapper):
        named = ModelName.of(saved.model)
    if named.kind is Kind.CLASSIFIER:
        from arde.scorers.classifier import PairClassifier

        tokens, weights = PairClassifier(named.name, "cpu", None).attention(sentence)
        return tokens, {"context view": weights}
    if not named.wrapped:
        from arde.models.architectures import open_model
        from arde.models.attention import attention_study

        spans = {
            f"{aspect.term} ({aspect.start})": span
            for aspect, (index, span) in zip(aspects, places, strict=True)
            if index == places[0][0]
        }
        if study := attention_study(open_model(named.folder), sentence, spans):
            return study
    raise ArdeError(f"The model {model!r} has no attention to show. Drop --attention.")
