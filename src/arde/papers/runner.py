"""Making one run of either grid: train, score, and write its result file."""

from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from arde.core.debias import FIXED_LAMBDA
from arde.core.types import Example, Progress
from arde.corpora.benchmarks import load_examples
from arde.evaluation.scored import score_examples
from arde.models.architectures import new_model
from arde.models.attention import attention_study
from arde.models.model import Model
from arde.papers.grids import DOMAINS, LANGUAGE_MODELS, Paper, Run
from arde.papers.provenance import provenance
from arde.papers.results import right_by_group, sweep, write_result
from arde.scorers.base import Scorer
from arde.scorers.function import FunctionScorer
from arde.scorers.language_model import LanguageModel
from arde.training.augment import enlarge
from arde.training.loop import fit, halved

# Invented for the attention study: two aspects whose opinions differ.
STUDY_SENTENCES = {
    "laptop": (
        "The screen is bright and sharp, but the battery drains far too fast.",
        "screen",
        "battery",
    ),
    "restaurant": (
        "The pasta was fresh and tasty, but our waiter was slow and rude.",
        "pasta",
        "waiter",
    ),
}


def execute(
    run: Run,
    result_path: Path,
    *,
    data_dir: Path | None,
    vectors: Path | None,
    device: str,
    progress: Progress,
) -> None:
    def read(split: str, domain: str = run.domain) -> list[Example]:
        return load_examples(f"{domain}:{split}", data_dir=data_dir)

    sets = {"dev": read("dev"), "arts": read("arts")}
    checkpoint = result_path.with_suffix(".checkpoint")
    scorer: Scorer
    about: dict[str, Any]
    if name := LANGUAGE_MODELS.get(run.model):
        scorer = FunctionScorer(LanguageModel(name, device, None))
        about = provenance(scorer) | {"pretrained": name}
    else:
        sets["normal"] = read("test")
        if run.paper is Paper.POSITION:
            sets["ood"] = read("test", DOMAINS[1 - DOMAINS.index(run.domain)])
        torch.manual_seed(run.seed)
        scorer = model = new_model(run.design, run.encoder, vectors)
        model.network.to(device)
        about = provenance(model)
        history = fit(model, read("train"), sets["dev"], run.settings, checkpoint, progress)
        about |= {
            "pretrained": model.manifest.encoder["name"],
            "pooling": run.design.pooling,
            "settings": asdict(run.settings),
            "dev_accuracy_by_epoch": [round(epoch["accuracy"], 4) for epoch in history.epochs],
        }

    sets["enlarged"] = enlarged_development(run.domain, data_dir)
    with halved(scorer) if isinstance(scorer, Model) else nullcontext():
        scored = {name: score_examples(scorer, examples) for name, examples in sets.items()}
    sweeps = {name: sweep(rows) for name, rows in scored.items()}
    if isinstance(scorer, Model):
        sweeps["implicit"] = sweep(scored["normal"], implicit_only=True)
        about["attention"] = _attention(scorer, *STUDY_SENTENCES[run.domain])
    rules = {
        "development": scored["dev"].best_lambda(),
        "fixed": FIXED_LAMBDA,
        "enlarged": scored["enlarged"].best_lambda(),
    }
    found = {
        "sees_aspect": scorer.sees_aspect,
        "lambda": rules["development"],
        "rules": rules,
        "sets": sweeps,
        "arts_groups": right_by_group(scored["arts"], {"none": 0.0} | rules),
    }
    write_result(result_path, asdict(run) | about | found)
    checkpoint.unlink(missing_ok=True)


def enlarged_development(domain: str, data_dir: Path | None = None) -> list[Example]:
    dev, source = (load_examples(f"{domain}:{s}", data_dir=data_dir) for s in ("dev", "full-train"))
    return enlarge(_with_opinions(dev, source))


def _with_opinions(examples: list[Example], source: list[Example]) -> list[Example]:
    """Add the opinion words that the split's files lack, from the same rows in SemEval's own."""
    known = {(e.text, target.span): target.opinions for e in source for target in e.targets}
    return [
        replace(
            e, targets=tuple(replace(t, opinions=known.get((e.text, t.span))) for t in e.targets)
        )
        for e in examples
    ]


def _attention(model: Model, text: str, *terms: str) -> dict[str, Any] | None:
    spans = {term: (text.index(term), text.index(term) + len(term)) for term in terms}
    if (study := attention_study(model, text, spans)) is None:
        return None
    tokens, maps = study
    return {
        "tokens": tokens,
        "maps": {k: np.round(v.astype(float), 4).tolist() for k, v in maps.items()},
    }
