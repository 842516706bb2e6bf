"""Train and export the clause encoder, with which themes and problems are found."""

import argparse
import time
from copy import deepcopy
from functools import partial
from pathlib import Path

import numpy as np
import onnx
import torch
from clause_network import ClauseNetwork, tokenizer
from fault_data import trades
from fault_training import finishing_plan, main_plan, train
from sklearn.metrics import roc_auc_score

from arde.codebook.names import FOLDER
from arde.graphs.quantise import Precision, with_weights
from arde.models.graph import trace

EPOCHS = 3
FINISHING_SHARE = 0.6  # of the last epoch's change. All of it costs accuracy on real clauses.


def export(network, folder):
    folder.mkdir(parents=True, exist_ok=True)
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    onnx.save(with_weights(trace(network), weights, Precision.INT8), folder / "model.onnx")
    network.encoder.set_attn_implementation("sdpa")
    tokenizer().save(str(folder / "tokenizer.json"), pretty=False)


@torch.no_grad()
def name_vectors(network, names):
    """Return the published encoder's vector for each name."""
    vectors, reader = {}, tokenizer()
    reader.enable_padding()
    names = sorted(names, key=len)
    for start in range(0, len(names), 128):
        tokens = reader.encode_batch(names[start : start + 128])
        ids = torch.tensor([own.ids for own in tokens])
        states = network.states(ids, torch.zeros_like(ids), ids > 0) * (ids > 0)[..., None]
        means = torch.nn.functional.normalize(states.sum(dim=1), dim=-1)
        vectors.update(zip(names[start : start + 128], means, strict=True))
    return vectors


@torch.no_grad()
def show_development(states, development):
    """Print how often a wording's nearest name is its own, and how well faults are told apart."""
    right, stated, chances = {True: [], False: []}, [], []
    for trade in development:
        own = [(i, text) for i, fault in enumerate(trade.faults) for text in fault.wordings]
        vectors, logits = states.encode([text for _, text in own] + [t for t, _ in trade.others])
        names, _ = states.encode([fault.name for fault in trade.faults])
        nearest = (vectors[: len(own)] @ names.T).argmax(dim=1).tolist()
        right[trade.written] += [i == found for (i, _), found in zip(own, nearest, strict=True)]
        if not trade.written:
            stated += [True] * len(own) + [False] * len(trade.others)
            chances += logits[:, 0].tolist()
    print(
        time.strftime("%H:%M:%S"),
        f"own name: new trades {np.mean(right[True]):.3f}, real {np.mean(right[False]):.3f};",
        f"states a fault: AUC {roc_auc_score(stated, chances):.3f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--output", type=Path, default=FOLDER)
    parser.add_argument("--checkpoint", type=Path, default=Path("clauses.checkpoint"))
    given = parser.parse_args()
    torch.manual_seed(1)
    torch.set_flush_denormal(True)  # tiny gradients would slow the processor several times
    network, (training, development) = ClauseNetwork().eval(), trades()
    names = {fault.name for trade in training if not trade.written for fault in trade.faults}
    named, show = name_vectors(network, names), partial(show_development, development=development)
    train(network, main_plan(training, given.epochs), named, given.checkpoint, show)
    before = deepcopy(network.faults.state_dict())
    finishing = given.checkpoint.with_stem(f"{given.checkpoint.stem}-finishing")
    train(network, finishing_plan(training), named, finishing, show, rate=0.6)
    after = network.faults.state_dict()
    network.faults.load_state_dict({k: before[k].lerp(after[k], FINISHING_SHARE) for k in after})
    export(network, given.output)


if __name__ == "__main__":
    main()
