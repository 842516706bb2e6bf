"""From labelled examples to length-sorted batches, and their loss."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor
from torch.nn import functional

from arde.core.types import LABELS, Array, Example, Target
from arde.models.model import Model
from arde.models.network import Network, make_batch, pad
from arde.text.inputs import Tokens, View
from arde.text.tagging import IGNORED, encode_tags


class Item(NamedTuple):
    """One input sequence and all that it teaches."""

    tokens: Tokens
    views: list[View]
    targets: list[Target]
    tags: Array | None


def make_items(model: Model, examples: Sequence[Example], tagging: bool) -> Iterator[Item]:
    recurrent = model.manifest.design.architecture.recurrent
    for example in examples:
        bare, targets = model.inputs.bare(example.text), example.labelled
        views = [model.inputs.normal(example.text, bare, target.span) for target in targets]
        if tagging:
            yield Item(bare, views, targets, encode_tags(bare, example.targets, example.exhaustive))
        elif recurrent or any(view.tokens is not bare for view in views):
            for view, target in zip(views, targets, strict=True):
                yield Item(view.tokens, [view], [target], None)
        elif views:
            yield Item(bare, views, targets, None)


def make_batches(items: Sequence[Item], size: int, rng: random.Random) -> list[list[Item]]:
    """Similar lengths go together to save padding; noise varies the company from epoch to epoch."""
    ordered = sorted(items, key=lambda item: len(item.tokens.ids) * rng.uniform(0.9, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


def _opinion_flags(view: View, target: Target) -> Array:
    flags = np.full(len(view.tokens.ids), IGNORED)
    if target.opinions is not None:
        flags[slice(*view.tokens.content)] = 0
        for span in target.opinions:
            flags[slice(*view.tokens.covering(span))] = 1
    return flags


def batch_loss(network: Network, items: Sequence[Item], typical_views: float) -> Tensor:
    """Sums are divided by the run's typical count, not the batch's own.

    Batches of short sentences hold few aspects, which would otherwise count many times over.
    """
    pairs = [pair for item in items for pair in zip(item.views, item.targets, strict=True)]
    batch = make_batch([item.tokens for item in items], [view for view, _ in pairs], network.device)
    output = network(batch)
    wanted = [t.soft or [t.sentiment == label for label in LABELS] for _, t in pairs]
    labels = output.sentiment.float().new_tensor(wanted).reshape(-1, len(LABELS))
    loss = functional.cross_entropy(output.sentiment, labels, reduction="sum")
    if tags := [item.tags for item in items if item.tags is not None]:
        width = batch.ids.shape[1]
        gold = pad(tags, width, IGNORED, np.int64).to(network.device)
        tagging = functional.cross_entropy(
            output.tags.flatten(0, 1), gold.flatten(), reduction="sum"
        )
        flags = pad([_opinion_flags(*pair) for pair in pairs], width, IGNORED, np.float32)
        flags = flags.to(network.device)
        known = flags != IGNORED
        opinions = functional.binary_cross_entropy_with_logits(
            output.opinions[known], flags[known], reduction="sum"
        )
        loss = loss + 0.25 * tagging + 0.15 * opinions  # each sums over many tokens an aspect
    return loss / typical_views
