"""The pictures of `tune` and `explain`, and what the papers' figures share with them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from arde.core.debias import LAMBDA_GRID
from arde.core.errors import require_extra
from arde.core.files import MADE_BY, replacing
from arde.core.types import LABELS, Array

PLOT_SUFFIXES = (".png", ".svg", ".pdf")
# Distinct without colour vision.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
_LABEL_COLOURS = (COLOURS[0], "#999999", COLOURS[1])


def new_figure(width: float, height: float) -> Any:
    require_extra("train", "Drawing a picture")
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: Any, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as scratch:
        figure.savefig(scratch, dpi=110, metadata={"Creator": MADE_BY})


def literal(text: str) -> str:
    """Matplotlib reads text between dollar signs as a formula."""
    return "".join(char if char.isprintable() else " " for char in text).replace("$", r"\$")


def draw_curves(
    axes: Any, curves: Mapping[str, Sequence[float] | Array], lambdas: Sequence[float] = LAMBDA_GRID
) -> None:
    for (name, curve), colour, marker in zip(curves.items(), COLOURS, "os^Dv*", strict=False):
        axes.plot(
            lambdas, 100 * np.array(curve), color=colour, marker=marker, ms=3, label=literal(name)
        )
    axes.set(xlabel="λ", ylabel="accuracy (%)")
    axes.legend(fontsize=9)


def plot_tuning(path: Path, name: str, curve: Sequence[float], chosen: float) -> None:
    figure = new_figure(6, 3.5)
    axes = figure.subplots()
    draw_curves(axes, {name: curve})
    axes.axvline(chosen, color="grey", linestyle=":")
    axes.set_title(f"Accuracy against λ; {chosen:g} is chosen")
    save_figure(figure, path)


def draw_attention(
    axes: Any, tokens: Sequence[str], maps: Mapping[str, Sequence[float] | Array]
) -> None:
    """One row for each map, scaled to its own peak."""
    rows = np.array(list(maps.values()))
    axes.imshow(
        rows / rows.max(axis=1, keepdims=True).clip(1e-9), cmap="Blues", aspect="auto", vmin=0
    )
    axes.set_xticks(
        range(len(tokens)), map(literal, tokens), rotation=60, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks(range(len(maps)), map(literal, maps))


def plot_explanation(
    path: Path,
    cases: Mapping[str, Mapping[str, Array]],
    attention: tuple[Sequence[str], Mapping[str, Array]] | None,
) -> None:
    """A row of bar charts for each case, and below them the attention."""
    figure = new_figure(9, 2.6 * (len(cases) + bool(attention)))
    panels = figure.subfigures(len(cases) + bool(attention), 1, squeeze=False)[:, 0]
    for panel, (title, views) in zip(panels, cases.items(), strict=False):
        panel.suptitle(literal(title))
        for axes, (name, values) in zip(
            panel.subplots(1, 3, sharey=True), views.items(), strict=True
        ):
            axes.bar_label(
                axes.bar(list(map(str, LABELS)), values, color=_LABEL_COLOURS), fmt="%.2f"
            )
            axes.axhline(0, color="black", linewidth=0.8)
            axes.margins(y=0.2)
            axes.set_title(name, fontsize=10)
    if attention:
        panels[-1].suptitle("Attention")
        draw_attention(panels[-1].subplots(), *attention)
    save_figure(figure, path)
