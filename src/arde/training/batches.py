"""From labelled examples to length-sorted batches, and their loss."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from arde.core.types import LABELS, Array, Clause, Example, Target
from arde.models.model import Model
from arde.models.network import Network, make_batch, pad
from arde.text.inputs import Tokens, View
from arde.text.tagging import CLAUSE_START, IGNORED, JUDGEMENTS, encode_clause_starts, encode_tags

_MANY_ITEMS = 10_000  # from here on, each length alone has company enough


class Item(NamedTuple):
    """One input sequence and all that it teaches."""

    tokens: Tokens
    views: list[View]
    targets: list[Target]
    tags: Array | None
    clauses: tuple[Clause, ...] = ()


def make_items(model: Model, examples: Sequence[Example], tagging: bool) -> Iterator[Item]:
    recurrent = model.manifest.design.architecture.recurrent
    for example in examples:
        bare, targets = model.inputs.bare(example.text), example.labelled
        views = [model.inputs.normal(example.text, bare, target.span) for target in targets]
        if tagging:
            tags = encode_tags(bare, example.targets, example.exhaustive)
            yield Item(bare, views, targets, tags, example.clauses)
        elif recurrent or any(view.tokens is not bare for view in views):
            for view, target in zip(views, targets, strict=True):
                yield Item(view.tokens, [view], [target], None)
        elif views:
            yield Item(bare, views, targets, None)


def make_batches(items: Sequence[Item], size: int, rng: random.Random) -> list[list[Item]]:
    """Similar lengths go together to save padding; noise varies the company from epoch to epoch."""
    low, high = (0.9, 1.1) if len(items) < _MANY_ITEMS else (0.98, 1.02)
    ordered = sorted(items, key=lambda item: len(item.tokens.ids) * rng.uniform(low, high))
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


def _known_loss(logits: Tensor, wanted: Tensor) -> Tensor:
    wanted = wanted.to(logits.device)
    known = wanted != IGNORED
    return functional.binary_cross_entropy_with_logits(
        logits[known].float(), wanted[known], reduction="sum"
    )


def _clause_loss(logits: Tensor, items: Sequence[Item]) -> Tensor:
    """Return the loss of judging each labelled stretch, and of finding where clauses start."""
    judged = [(row, clause) for row, item in enumerate(items) for clause in item.clauses]
    inside = torch.zeros(len(judged), logits.shape[1], 1, dtype=torch.bool)
    for mask, (row, clause) in zip(inside, judged, strict=True):
        mask[slice(*items[row].tokens.covering(clause.span))] = True
    own = logits[[row for row, _ in judged], :, JUDGEMENTS].float()
    pooled = own.masked_fill(~inside.to(logits.device), -torch.inf).logsumexp(dim=1)
    wanted = [[IGNORED if c is None else c for c in clause.chances] for _, clause in judged]
    starts = [encode_clause_starts(item.tokens, item.clauses) for item in items]
    edges = _known_loss(
        logits[..., CLAUSE_START], pad(starts, logits.shape[1], IGNORED, np.float32)
    )
    return 0.6 * _known_loss(pooled, torch.tensor(wanted, dtype=torch.float32)) + 0.15 * edges


def batch_loss(network: Network, items: Sequence[Item], typical_views: float) -> Tensor:
    """Return the summed loss, divided by the run's typical count of aspects, not the batch's own.

    Batches of short sentences hold few aspects, which would otherwise count many times over.
    """
    pairs = [pair for item in items for pair in zip(item.views, item.targets, strict=True)]
    batch = make_batch([item.tokens for item in items], [view for view, _ in pairs], network.device)
    output = network(batch)
    wanted = [t.soft or [t.sentiment == label for label in LABELS] for _, t in pairs]
    labels = output.sentiment.float().new_tensor(wanted).reshape(-1, len(LABELS))
    loss = functional.cross_entropy(output.sentiment, labels, reduction="sum")
    tags = [item.tags for item in items if item.tags is not None]
    if tags:
        width = batch.ids.shape[1]
        gold = pad(tags, width, IGNORED, np.int64).to(network.device)
        tagging = functional.cross_entropy(
            output.tags.flatten(0, 1), gold.flatten(), reduction="sum"
        )
        flags = pad([_opinion_flags(*pair) for pair in pairs], width, IGNORED, np.float32)
        opinions = _known_loss(output.opinions, flags)
        loss = loss + 0.25 * tagging + 0.15 * opinions  # each sums over many tokens an aspect
    if any(item.clauses for item in items):
        loss = loss + _clause_loss(output.clauses, items)
    return loss / typical_views
