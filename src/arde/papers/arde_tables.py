"""The ARDE paper's tables and figures, from our result files."""

from collections.abc import Iterator
from itertools import product
from statistics import mean
from typing import Any

import numpy as np

from arde.core.debias import LAMBDA_GRID
from arde.evaluation.plots import draw_attention, draw_curves, new_figure
from arde.papers.cells import (
    NAMES,
    NOT_RUN,
    by_strategy,
    figure,
    gain,
    markdown,
    matching,
    oracle_gain,
    published_cell,
    signed,
    with_f1,
)
from arde.papers.grids import BASE_SIZE, DOMAINS, ENCODERS, LANGUAGE_MODELS, Paper
from arde.papers.lambda_rules import rule_tables
from arde.papers.published import CHATGPT, published
from arde.papers.results import WIDE_LAMBDAS, Result

TESTS = {"normal": "normal", "implicit": "implicit", "arts": "ARTS"}
_PUBLISHED = "{accuracy:.2f} ({macro_f1:.2f}) → {accuracy_after:.2f} ({macro_f1_after:.2f})"


def tables(results: list[Result]) -> dict[str, str]:
    trained = [result for result in results if result["model"] in ENCODERS]
    return {
        **rule_tables(trained),
        "baselines": _baselines(trained),
        **{test: _by_cell(trained, test) for test in TESTS},
        "llm": _language_models(results),
    }


def _by_cell(results: list[Result], test: str) -> str:
    def rows() -> Iterator[list[object]]:
        for domain, model in product(DOMAINS, ENCODERS):
            for name, runs in by_strategy(matching(results, model=model, domain=domain)).items():
                theirs = published(Paper.ARDE).get((model, name.partition(",")[0], domain, test))
                row: list[object] = [f"{domain.title()}, {NAMES[model]} {name}"]
                row.append(_PUBLISHED.format(**theirs) if theirs else "none")
                if runs:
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

    def row(name: str, own: list[Result]) -> list[object]:
        cells = [
            runs
            for model, domain in product(BASE_SIZE, DOMAINS)
            if (runs := matching(own, model=model, domain=domain))
        ]
        if not cells:
            return [name, 0, NOT_RUN]
        row: list[object] = [name, len(cells)]
        for test in TESTS:
            ours = mean(mean(figure(run, test) for run in runs) for runs in cells)
            theirs = mean(published_cell(runs[0], test)["accuracy"] for runs in cells)
            row += [f"{ours:.2f}", f"{theirs:.2f}"]
        return row

    pairs = (cell for name in TESTS.values() for cell in (name, "published"))
    rows = (row(name, own) for name, own in by_strategy(results).items())
    return markdown(["Accuracy before ARDE", "Cells", *pairs], rows)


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
