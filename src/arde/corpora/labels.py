"""The many spellings of a label."""

import re
from collections.abc import Collection

from arde.core.errors import ArdeError, shorten
from arde.core.types import Sentiment

CONFLICT = "conflict"
_SPELLINGS: dict[str, Sentiment | None] = {
    spelling: label for label in Sentiment for spelling in (str(label), label[:3])
} | {"+": Sentiment.POSITIVE, "-": Sentiment.NEGATIVE, CONFLICT: None, "mixed": None}
_SIGNED = {"1": Sentiment.POSITIVE, "0": Sentiment.NEUTRAL, "-1": Sentiment.NEGATIVE}

LabelMap = dict[str, Sentiment | None]


class AmbiguousLabelsError(ArdeError):
    def __init__(self, message: str, labels: list[str]) -> None:
        super().__init__(message)
        self.labels = labels


def label_key(label: object) -> str:
    """Equal for "POS " and "pos", and for 1, "+1" and 1.0."""
    key = str(label).strip().lower()
    return str(int(float(key))) if re.fullmatch(r"[+-]?\d{1,9}(?:\.0+)?", key) else key


def parse_sentiment(label: object, where: str) -> Sentiment | None:
    """None for `conflict`."""
    if label_key(label) not in _SPELLINGS:
        raise ArdeError(
            f"{where}: the label {shorten(label)} is unknown. "
            "Use positive, neutral, negative or conflict."
        )
    return _SPELLINGS[label_key(label)]


def parse_label_map(option: str | None) -> LabelMap:
    """From "0=negative,1=neutral,2=positive"."""
    pairs = (pair.rpartition("=") for pair in option.split(",")) if option else ()
    return {label_key(key): parse_sentiment(name, "--labels") for key, _, name in pairs}


def label_meanings(source: str, keys: Collection[str], given: LabelMap) -> LabelMap:
    """What each spelling means. Numbers are read as signs only where nothing else is possible."""
    numbers = {key for key in keys if re.fullmatch(r"-?\d+", key)} - given.keys()
    # 1 is positive beside -1, or as the one stray number among words; beside 0 or 2 it may not be.
    if numbers and not (numbers <= _SIGNED.keys() and ("-1" in keys or numbers == {"1"})):
        listed = sorted(numbers, key=int)
        raise AmbiguousLabelsError(
            f"{source} has the labels {', '.join(listed[:12])}, and numbers can mean different "
            "things. Say which, for example: --labels 0=negative,1=neutral,2=positive",
            listed,
        )
    return _SPELLINGS | _SIGNED | given
