"""Train the position paper's RoBERTa baseline with the aspect and each side tokenised apart.

That leaves a stray `Ġ` before the aspect, in a model that is meant not to be told the aspect.
"""

import logging
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from arde.corpora.benchmarks import load_examples
from arde.evaluation.scored import score_examples
from arde.models.architectures import new_model
from arde.papers.grids import Paper, Run
from arde.papers.provenance import provenance
from arde.papers.results import sweep, write_result
from arde.text.inputs import InputBuilder, Tokens, View
from arde.training.loop import fit, halved

RESULT = Path("results/stray_marker.json")


class TokenisedApart(InputBuilder):
    def normal(self, text, bare, span):
        pieces = text[: span[0]], text[slice(*span)], text[span[1] :]
        left, aspect, right = (
            self.tokenizer.encode(piece, add_special_tokens=False).ids for piece in pieces
        )
        ids = [bare.ids[0], *left, *aspect, *right, bare.ids[-1]]
        n = len(ids)
        tokens = Tokens(ids, [0] * n, [(0, 0)] * n, [None] * n, (1, n - 1))
        return View(tokens, (1 + len(left), 1 + len(left) + len(aspect)), np.zeros(n))


def main():
    logging.basicConfig(level=logging.INFO)
    run = Run(Paper.POSITION, "roberta", "none", "laptop", 1)
    torch.manual_seed(run.seed)
    model = new_model(run.design, run.encoder)
    model.inputs = TokenisedApart(model.inputs.tokenizer, run.design, model.inputs.max_tokens)
    model.sees_aspect = True
    about = asdict(run) | provenance(model)
    checkpoint = RESULT.with_suffix(".checkpoint")
    fit(model, load_examples("laptop:train"), load_examples("laptop:dev"), run.settings, checkpoint)
    tests = {"normal": "laptop:test", "ood": "restaurant:test", "arts": "laptop:arts"}
    with halved(model):
        sets = {k: sweep(score_examples(model, load_examples(test))) for k, test in tests.items()}
    write_result(RESULT, about | {"settings": asdict(run.settings), "sets": sets})
    checkpoint.unlink()


if __name__ == "__main__":
    main()
