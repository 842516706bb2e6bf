"""How far opinion words lie from their aspect, in SemEval's training sets."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from arde.core.types import Array, Example
from arde.corpora.benchmarks import load_examples
from arde.evaluation.plots import COLOURS, new_figure
from arde.papers.cells import markdown
from arde.papers.grids import DOMAINS

_TOKEN = re.compile(r"\w+(?:['-]\w+)*|\S")
_FARTHEST = 15


def opinion_distances(examples: Iterable[Example]) -> Array:
    """Tokens from each aspect to its nearest opinion word: 1 is adjacent, and 0 is overlapping."""

    def distance(text: str, left: int, right: int) -> int:
        return 0 if left > right else 1 + len(_TOKEN.findall(text[left:right]))

    return np.array(
        [
            min(distance(e.text, min(t.end, end), max(t.start, start)) for start, end in t.opinions)
            for e in examples
            for t in e.labelled
            if t.opinions
        ]
    )


def distance_study(data_dir: Path | None) -> tuple[str, Any]:
    """A table and a figure."""
    made, rows = new_figure(7, 3.2), []
    axes = made.subplots()
    for side, domain in enumerate(DOMAINS):
        found = opinion_distances(load_examples(f"{domain}:full-train", data_dir=data_dir))
        shares = np.bincount(found.clip(max=_FARTHEST), minlength=_FARTHEST + 1) / len(found)
        places = np.arange(_FARTHEST + 1) + 0.4 * side - 0.2
        axes.bar(
            places, 100 * shares, 0.4, color=COLOURS[side], hatch="//" * side, label=domain.title()
        )
        within = (f"{np.mean(found <= reach):.0%}" for reach in (3, 5, 10))
        rows.append([domain.title(), f"{len(found):,}", f"{np.median(found):g}", *within])
    axes.set_xticks(range(_FARTHEST + 1), [*range(_FARTHEST), f"{_FARTHEST}+"])
    axes.set(xlabel="tokens from the aspect to its nearest opinion word", ylabel="aspects (%)")
    axes.legend(frameon=False)
    return markdown(["", "Aspects", "Median", "Within 3", "Within 5", "Within 10"], rows), made
