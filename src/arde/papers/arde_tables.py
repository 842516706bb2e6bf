"""The ARDE paper's tables and figures, from our result files."""

from collections.abc import Iterator, Sequence
from itertools import product
from statistics import mean
from typing import Any

import numpy as np

from arde.core.debias import LAMBDA_GRID
from arde.core.design import Strategy
from arde.evaluation.plots import draw_attention, draw_curves, new_figure
from arde.papers.cells import (
    NAMES,
    NOT_RUN,
    figure,
    gain,
    markdown,
    matching,
    oracle_gain,
    signed,
    with_f1,
)
from arde.papers.grids import BASE_SIZE, DOMAINS, ENCODERS, LANGUAGE_MODELS, Paper
from arde.papers.lambda_rules import rule_tables
from arde.papers.published import CHATGPT, published
from arde.papers.results import WIDE_LAMBDAS, Result

TESTS = {"normal": "normal", "implicit": "implicit", "arts": "ARTS"}


def tables(results: list[Result]) -> dict[str, str]:
    trained = [result for result in results if result["model"] in ENCODERS]
    return {
        "mean-gains": _mean_gains(trained),
        **rule_tables(trained),
        "baselines": _baselines(trained),
        **{test: _by_cell(trained, test) for test in TESTS},
        "llm": _language_models(results),
    }


def _by_cell(results: list[Result], test: str) -> str:
    def rows() -> Iterator[list[object]]:
        for domain, model, strategy in product(DOMAINS, ENCODERS, Strategy):
            theirs = published(Paper.ARDE).get((model, strategy, domain, test))
            template = (
                "{accuracy:.2f} ({macro_f1:.2f}) → {accuracy_after:.2f} ({macro_f1_after:.2f})"
            )
            row: list[object] = [f"{domain.title()}, {NAMES[model]} {strategy}"]
            row.append(template.format(**theirs) if theirs else "none")
            if runs := matching(results, model=model, variant=strategy, domain=domain):
                row.append(f"{with_f1(runs, test)} → {with_f1(runs, test, after=True)}")
                row.append(signed([gain(run, test) for run in runs], spread=True))
                row.append(signed([oracle_gain(run, test) for run in runs]))
                row.append(", ".join(f"{run['lambda']:g}" for run in runs))
            else:
                row.append(NOT_RUN)
            yield row

    header = ("", "Published", "Ours", "Gain ± σ", "Oracle gain", "λ of each seed")
    return markdown(header, rows())


def _baselines(results: list[Result]) -> str:
    """Each cell that was run counts once, on our side and on theirs."""

    def row(name: str, *models: str) -> list[object]:
        cells = {
            (model, strategy, domain): runs
            for model, strategy, domain in product(models, Strategy, DOMAINS)
            if (runs := matching(results, model=model, variant=strategy, domain=domain))
        }
        if not cells:
            return [name, 0, NOT_RUN]
        row: list[object] = [name, len(cells)]
        for test in TESTS:
            ours = mean(mean(figure(run, test) for run in runs) for runs in cells.values())
            theirs = mean(published(Paper.ARDE)[*cell, test]["accuracy"] for cell in cells)
            row += [f"{ours:.2f}", f"{theirs:.2f}"]
        return row

    rows = [*(row(NAMES[model], model) for model in BASE_SIZE), row("Both", *BASE_SIZE)]
    pairs = (cell for name in TESTS.values() for cell in (name, "published"))
    return markdown(["Accuracy before ARDE", "Cells", *pairs], rows)


def _mean_gains(results: list[Result]) -> str:
    def row(
        name: str, strategies: Sequence[str] = tuple(Strategy), models: Sequence[str] = (*ENCODERS,)
    ) -> list[object]:
        runs = [run for run in results if run["variant"] in strategies and run["model"] in models]
        cells: list[object] = [name, len(runs)]
        for test in TESTS:
            theirs = [
                cell["accuracy_after"] - cell["accuracy"]
                for (_, strategy, _, kind), cell in published(Paper.ARDE).items()
                if strategy in strategies and kind == test
            ]
            ours, oracle = ([measure(run, test) for run in runs] for measure in (gain, oracle_gain))
            cells.append(f"{signed(ours, spread=True)} / {signed(oracle)} / {signed(theirs)}")
        return cells

    header = ["", "Runs", *(f"{name}: ours ± σ / oracle / published" for name in TESTS.values())]
    by_backbone = [
        row("BERT and RoBERTa", models=BASE_SIZE),
        row("MiniLM-L6", models=("minilm",)),
    ]
    return markdown(header, [*(row(s, [s]) for s in Strategy), *by_backbone, row("all")])


def _language_models(results: list[Result]) -> str:
    rows: list[list[object]] = [["ChatGPT, published, on a sample", *CHATGPT.values()]]
    for model, name in LANGUAGE_MODELS.items():
        cells = [NOT_RUN]
        for run in matching(results, model=model):
            cells = [f"{figure(run, 'arts', lambda_=lambda_):.2f}" for lambda_ in CHATGPT]
            cells.append(f"{figure(run, 'arts', lambda_=run['lambda']):.2f} at {run['lambda']:g}")
            cells.append(f"{figure(run, 'arts') + oracle_gain(run, 'arts'):.2f}")
        rows.append([name, *cells])
    return markdown(
        ["", *(f"λ = {lambda_:g}" for lambda_ in CHATGPT), "Development λ", "Oracle"], rows
    )


def figures(results: list[Result]) -> Iterator[tuple[str, Any]]:
    for model in ENCODERS:
        if runs := matching(results, model=model, variant="averaged", domain="laptop"):
            yield f"lambda-{model}", _lambda_figure(runs, NAMES[model])
            attention = new_figure(8, 2.4)
            axes = attention.subplots()
            draw_attention(axes, **runs[0]["attention"])
            axes.set_title(f"{NAMES[model]} averaged: last-layer attention")
            yield f"attention-{model}", attention
    for model in LANGUAGE_MODELS:
        for run in matching(results, model=model):
            sweep = new_figure(6, 3.4)
            curves = {"Laptop ARTS": run["sets"]["arts"], "development": run["sets"]["dev"]}
            axes = sweep.subplots()
            draw_curves(axes, {name: curve["accuracy"] for name, curve in curves.items()})
            axes.set_title(run["pretrained"])
            yield f"lambda-{model}", sweep


def _lambda_figure(runs: list[Result], name: str) -> Any:
    made = new_figure(9, 3.4)
    studies = (
        ("accuracy", LAMBDA_GRID, "All rows"),
        ("mended", WIDE_LAMBDAS, "Rows that are wrong at λ = 0"),
    )
    for axes, (metric, lambdas, title) in zip(made.subplots(1, 2), studies, strict=True):
        curves = {
            TESTS[t]: np.mean([run["sets"][t][metric] for run in runs], axis=0) for t in TESTS
        }
        draw_curves(axes, curves, lambdas)
        axes.set_title(title)
    made.axes[0].get_legend().remove()  # the other panel has room for it
    made.suptitle(f"{name} averaged, Laptop")
    return made
