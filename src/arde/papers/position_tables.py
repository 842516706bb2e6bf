"""The position-bias paper's tables and attention maps, from our result files."""

from collections.abc import Iterator
from itertools import product
from statistics import mean
from typing import Any

from arde.evaluation.plots import draw_attention, new_figure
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
from arde.papers.grids import DOMAINS, ENCODERS, POSITION_MODELS, Paper
from arde.papers.published import published
from arde.papers.results import Result

TESTS = {"normal": "In domain", "ood": "Out of domain", "arts": "ARTS"}
VARIANTS = {"none": "Plain", "dropout": "Dropout", "weight": "Weight"}
_RECURRENT = [model for model in POSITION_MODELS if model not in ENCODERS]


def tables(results: list[Result]) -> dict[str, str]:
    return {
        "mean-changes": _mean_changes(results),
        **{test: _by_cell(results, test) for test in TESTS},
        "arde-gains": _arde_gains(results),
    }


def _cells() -> Iterator[tuple[str, str, str]]:
    for domain, model in product(DOMAINS, POSITION_MODELS):
        yield f"{domain.title()}, {NAMES[model]}", model, domain


def _by_cell(results: list[Result], test: str) -> str:
    rows = []
    for name, model, domain in _cells():
        runs = [matching(results, model=model, variant=v, domain=domain) for v in VARIANTS]
        row: list[object] = [name, " / ".join(str(len(found)) for found in runs)]
        for variant, ours in zip(VARIANTS, runs, strict=True):
            theirs = published(Paper.POSITION).get((model, variant, domain, test))
            row += [
                with_f1(ours, test),
                "{accuracy:.2f} ({macro_f1:.2f})".format(**theirs) if theirs else "none",
            ]
        rows.append(row)
    pairs = (cell for name in VARIANTS.values() for cell in (name, "published"))
    return markdown(["Trained on", "Seeds", *pairs], rows)


def _mean_changes(results: list[Result]) -> str:
    """Each (model, domain) pair that was run counts once, on our side and on theirs."""
    rows = []
    for (family, models), variant in product(
        (("Recurrent", _RECURRENT), ("RoBERTa", ["roberta"])), ("weight", "dropout")
    ):
        row = [f"{family}, {variant}"]
        for test in TESTS:
            ours, theirs = [], []
            for model, domain in product(models, DOMAINS):
                plain, biased = (
                    matching(results, model=model, variant=v, domain=domain)
                    for v in ("none", variant)
                )
                if plain and biased:
                    ours.append(
                        mean(figure(r, test) for r in biased) - mean(figure(r, test) for r in plain)
                    )
                    before, after = (
                        published(Paper.POSITION).get((model, v, domain, test))
                        for v in ("none", variant)
                    )
                    theirs += [after["accuracy"] - before["accuracy"]] if before and after else []
            better = f", up in {sum(change > 0 for change in ours)} of {len(ours)}" if ours else ""
            row += [signed(ours) + better, signed(theirs) if theirs else "none"]
        rows.append(row)
    return markdown(
        ["Against plain", *(c for name in TESTS.values() for c in (name, "published"))], rows
    )


def _arde_gains(results: list[Result]) -> str:
    def cell(runs: list[Result]) -> str:
        if not runs:
            return NOT_RUN
        runs = [run for run in runs if run["sees_aspect"]]
        if not runs:
            return "not applicable"
        gains = " / ".join(signed([gain(run, test) for run in runs]) for test in TESTS)
        return f"{gains} ({signed([oracle_gain(run, 'arts') for run in runs])})"

    rows = [
        [name, *(cell(matching(results, model=model, variant=v, domain=domain)) for v in VARIANTS)]
        for name, model, domain in _cells()
    ]
    rows.append(["Mean", *(cell(matching(results, variant=variant)) for variant in VARIANTS)])
    return markdown(["Trained on", *VARIANTS.values()], rows)


def figures(results: list[Result]) -> Iterator[tuple[str, Any]]:
    """For each domain, the first seed's attention with and without the weight."""
    for domain in DOMAINS:
        panels = {}
        for model in POSITION_MODELS:
            runs = {
                v: matching(results, model=model, variant=v, domain=domain)
                for v in ("none", "weight")
            }
            if all(found and found[0]["attention"] for found in runs.values()):
                studies = {
                    VARIANTS[variant]: found[0]["attention"] for variant, found in runs.items()
                }
                terms = list(studies["Weight"]["maps"])[:-1]  # the last is the context view
                maps = {
                    f"{t}, {name.lower()}": s["maps"][t]
                    for t in terms
                    for name, s in studies.items()
                }
                panels[NAMES[model]] = studies["Weight"]["tokens"], maps
        if panels:
            made = new_figure(8, 1.9 * len(panels))
            for axes, (name, study) in zip(
                made.subplots(len(panels), squeeze=False)[:, 0], panels.items(), strict=True
            ):
                draw_attention(axes, *study)
                axes.set_title(name, fontsize=11)
            yield f"attention-{domain}", made
