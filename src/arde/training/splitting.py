"""Keeping training text apart from the text that a model is judged on."""

import random
import re
from collections.abc import Iterable, Sequence

from arde.core.errors import ArdeError
from arde.core.types import Example

_DEV_SHARE = 0.1


def fingerprint(text: str) -> str:
    """Equal for sentences that differ only in case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text.casefold())


def without(examples: Iterable[Example], held_out: Iterable[Example]) -> list[Example]:
    taken = {fingerprint(example.text) for example in held_out}
    return [example for example in examples if fingerprint(example.text) not in taken]


def hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """A training and a development set that share no sentence."""
    labelled = {fingerprint(example.text) for example in examples if example.label_count}
    if len(labelled) < 2:
        raise ArdeError("One labelled sentence is too few to train and judge a model. Add more.")
    rng = random.Random(seed)
    chosen: set[str] = set()
    for pool in (labelled, {fingerprint(example.text) for example in examples} - labelled):
        count = max(int(len(pool) * _DEV_SHARE), pool is labelled)
        chosen.update(rng.sample(sorted(pool), count))
    dev = [example for example in examples if fingerprint(example.text) in chosen]
    return without(examples, dev), dev
