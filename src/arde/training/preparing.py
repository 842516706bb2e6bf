"""From labelled files to a training and a development set, saying what was left out."""

import logging

from arde.core.errors import ArdeError
from arde.core.types import Example, count_labelled
from arde.text.passages import split_examples
from arde.training.splitting import hold_out, without

log = logging.getLogger(__name__)
_SHOWN = 10


def _apart(examples: list[Example], other: list[Example], name: str) -> list[Example]:
    kept = without(examples, other)
    remaining = set(kept)
    shared = [example for example in examples if example not in remaining]
    if keys := [target.key for example in shared for target in example.targets if target.key]:
        listed = ", ".join(keys[:_SHOWN]) + (
            f" and {len(keys) - _SHOWN:,} more" * (len(keys) > _SHOWN)
        )
        log.warning("Leaving out rows whose sentence is also in the %s data: %s.", name, listed)
    if not count_labelled(kept):
        raise ArdeError(f"The {name} data holds every training sentence. Give it other sentences.")
    return kept


def prepare(
    given: list[Example], dev: list[Example], test: list[Example], window: int, seed: int
) -> tuple[list[Example], list[Example]]:
    """No sentence is in two of the three sets."""
    train, dev, test = (split_examples(part, window) for part in (given, dev, test))
    train = _apart(train, test, "test")
    if dev:
        train, dev = _apart(train, dev, "development"), _apart(dev, test, "test")
    else:
        train, dev = hold_out(train, seed)
    log.info(
        "Training on %d labels, with %d for development.",
        count_labelled(train),
        count_labelled(dev),
    )
    return train, dev
