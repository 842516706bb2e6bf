"""The small result file of one run, from which every table and figure is made."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from arde.core.debias import LAMBDA_GRID
from arde.core.design import Pooling, Strategy
from arde.core.errors import ArdeError
from arde.core.files import write_text
from arde.evaluation.metrics import classification, robustness_score
from arde.evaluation.scored import Scored

FORMAT = 1
# The ARDE paper's second λ study, on the rows that are wrong at λ = 0.
WIDE_LAMBDAS = tuple(step / 2 for step in range(11))

Result = dict[str, Any]


def sweep(scored: Scored, implicit_only: bool = False) -> dict[str, Any]:
    """Each figure at every λ of the grid."""
    rows = np.array([bool(target.implicit) or not implicit_only for target in scored.targets])
    gold = scored.gold[rows]
    predictions = [scored.predicted(lambda_)[rows] for lambda_ in LAMBDA_GRID]
    figures = [classification(gold, predicted) for predicted in predictions]
    curves = {name: [row[name] for row in figures] for name in ("accuracy", "macro_f1")}
    if scored.targets[0].group is not None:
        groups = [target.group for target in scored.targets]
        curves["ars"] = [robustness_score(predicted == gold, groups) for predicted in predictions]
    wrong = predictions[0] != gold
    curves["mended"] = [
        float((scored.predicted(lambda_)[rows] == gold)[wrong].sum() / max(1, wrong.sum()))
        for lambda_ in WIDE_LAMBDAS
    ]
    return {"n": len(gold)} | {name: np.round(c, 5).tolist() for name, c in curves.items()}


def right_by_group(scored: Scored, lambdas: Mapping[str, float]) -> dict[str, str]:
    """Return one digit for each ARTS source group: its rows, and how many are right at each λ."""
    _, groups = np.unique([str(target.group) for target in scored.targets], return_inverse=True)
    flags = {"rows": np.ones(len(groups), dtype=bool)}
    flags |= {name: scored.predicted(value) == scored.gold for name, value in lambdas.items()}
    return {
        name: "".join(str(int(count)) for count in np.bincount(groups, weights=right))
        for name, right in flags.items()
    }


def write_result(path: Path, result: Mapping[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **result}, indent=1)
    one_line_lists = re.sub(r"\[[^\[\]{}]*\]", lambda m: re.sub(r"\n\s*", "", m[0]), text)
    write_text(path, one_line_lists + "\n")


def read_results(folder: Path) -> list[Result]:
    results = []
    for path in sorted(folder.glob("*.json")):
        try:
            result = json.loads(path.read_bytes())
            newer = result["format"] > FORMAT
        except (ValueError, KeyError, TypeError):
            raise ArdeError(f"{path} is not a result file. Move it away, or rerun it.") from None
        if newer:
            raise ArdeError(f"{path} has the newer format {result['format']}. Upgrade arde.")
        if result.get("variant") == Strategy.WEIGHTED:
            result.setdefault("pooling", Pooling.MEAN)  # the only one when files named none
        results.append(result)
    return results
