"""`arde evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from arde.analysis.loading import load
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import make_console, plain, progress, say
from arde.cli.labelled import LabelledReader
from arde.cli.summary import new_table
from arde.codebook.book import Codebook
from arde.codebook.coded_table import codebook_of_table
from arde.core.errors import ArdeError
from arde.core.types import LABELS, Target, count_labelled
from arde.corpora.predictions import read_predictions
from arde.evaluation import pipeline
from arde.evaluation.figures import Figures, label_figures
from arde.evaluation.topics import TopicScores, score_topics
from arde.training.splitting import without


def evaluate(
    data: Annotated[list[str], Argument(help="Labelled files, or names such as laptop:arts.")],
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    as_json: options.AsJson = False,
    column: Annotated[
        str | None, Option(help="Score this column of predictions, in DATA or in --predictions.")
    ] = None,
    predictions: Annotated[
        Path | None, Option(help="A table of predictions for DATA, matched by its id column.")
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(help="Leave out sentences that this data has too. Repeatable.")
    ] = None,
    extraction: Annotated[bool, Option(help="Also measure finding aspects and opinions.")] = True,
    topics: Annotated[
        Path | None, Option(help="Score these topics instead. DATA is a table of text and topic.")
    ] = None,
    labels: options.Labels = None,
    data_dir: options.DataDir = None,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
) -> None:
    """Measure a model before and after ARDE, or score someone else's predictions."""
    if topics:
        if len(data) > 1 or column or predictions or exclude:
            raise ArdeError("--topics scores one table of text and topic. Give only that file.")
        wanted = Codebook.open(topics)
        analyzer = load(model, lambda_=lambda_, topics=wanted, threads=threads, device=device)
        scores = score_topics(analyzer, wanted, codebook_of_table(Path(data[0])))
        if as_json:
            print(json.dumps(scores))
        else:
            _show_topics(scores)
        return
    if column and not predictions:
        if len(data) > 1 or exclude:
            raise ArdeError(
                "--column alone scores one whole table. Give one file and no --exclude."
            )
        figures = _score_predictions(Path(data[0]), column, None)
    else:
        read = LabelledReader(data_dir, labels)
        given = read(data)
        examples = without(given, read(exclude))
        if exclude:
            say(f"Leaving out {len(given) - len(examples):,} of {len(given):,} texts.")
        gold = [target for example in examples for target in example.labelled]
        if not gold and (predictions or not count_labelled(examples)):
            raise ArdeError("No labelled aspects are left. Exclude less, or label some.")
        if predictions:
            figures = _score_predictions(predictions, column or "prediction", gold)
        else:
            if extraction and gold and not gold[0].group and not examples[0].exhaustive:
                say("An aspect that is found, but not in your table, counts against precision.")
            analyzer = load(model, lambda_=lambda_, threads=threads, device=device)
            with progress("Scoring") as update:
                figures = pipeline.evaluate(analyzer, examples, extraction, update)
    if as_json:
        print(json.dumps(figures))
        return
    if figures["n"]:
        _show_sentiment(figures)
    _show_finding(figures)


def _score_predictions(path: Path, column: str, gold: list[Target] | None) -> Figures:
    targets, predicted = read_predictions(path, column, gold)
    return label_figures(targets, np.array([LABELS.index(label) for label in predicted]))


def _percent(*shares: float) -> list[str]:
    return [f"{100 * share:.2f}" for share in shares]


def _show_sentiment(figures: Figures) -> None:
    console = make_console()
    stages = {"": figures}
    if figures.get("lambda"):
        stages = {"before ARDE": figures["before"], f"at λ = {figures['lambda']:g}": figures}
    heads = [f"{metric} {stage}" for metric in ("accuracy", "macro-F1") for stage in stages]
    table = new_table("Sentiment of given aspects (%)", "rows", "n", *heads, numbers=range(1, 6))
    for name in ("all", *figures["slices"]):
        parts = [stage["slices"].get(name, stage) for stage in stages.values()]
        shares = [part["accuracy"] for part in parts] + [part["macro_f1"] for part in parts]
        table.add_row(name, f"{parts[0]['n']:,}", *_percent(*shares))
    if "ars" in figures:
        table.add_row("ARS", "", *_percent(*(stage["ars"] for stage in stages.values())))
    console.print(table)
    gain = figures.get("gain")
    if gain and not figures["lambda"]:
        console.print("λ is 0, so ARDE changes nothing. Try one with --lambda 0.5.")
    elif gain:
        points, low, high = (
            f"{100 * share:+.2f}" for share in (gain["accuracy"], *gain["interval"])
        )
        console.print(f"Gain from ARDE: {points} points (95% interval {low} to {high}).")
    elif "gain" in figures:
        console.print("Gain from ARDE: not applicable, as this model is never told the aspect.")
    if "calibration_error" in figures:
        console.print(f"Expected calibration error: {figures['calibration_error']:.3f}\n")
    for stage, part in stages.items():
        heads = ["precision", "recall", "F1", *(f"called {label}" for label in LABELS)]
        table = new_table(f"By class {stage}", "gold", *heads, numbers=range(1, 7))
        for (label, row), counts in zip(part["per_class"].items(), part["confusion"], strict=True):
            table.add_row(
                label, *_percent(row["precision"], row["recall"], row["f1"]), *map(str, counts)
            )
        console.print(table)


def _show_finding(figures: Figures) -> None:
    columns = "match", "precision", "recall", "F1"
    table = new_table("Finding aspects and opinions (%)", *columns, numbers=range(1, 4))
    for kind, scores in (
        ("span", figures.get("extraction")),
        ("span, sentiment", figures.get("end_to_end")),
        ("span, sentiment, opinion", figures.get("triplet")),
        *((f"sentence has {kind}", row) for kind, row in figures.get("findings", {}).items()),
    ):
        if scores:
            table.add_row(kind, *_percent(scores["precision"], scores["recall"], scores["f1"]))
    if table.rows:
        make_console().print(table)


def _show_topics(scores: TopicScores) -> None:
    title = f"Topics of {scores['reviews']:,} reviews (%)"
    table = new_table(title, "topic", "n", "precision", "recall", "F1", numbers=range(1, 5))
    for name, row in scores["per_topic"].items():
        table.add_row(
            plain(name), f"{row['n']:,}", *_percent(row["precision"], row["recall"], row["f1"])
        )
    table.add_row("all", "", *_percent(scores["precision"], scores["recall"], scores["f1"]))
    make_console().print(table)
    if scores["learnt_from"]:
        say(f"Left out {scores['learnt_from']:,} reviews that the topics were learnt from.")
