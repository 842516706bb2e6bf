"""What a training run is told. Importing this needs no PyTorch."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from arde.design import Design

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


class Recipe(StrEnum):
    PAPER = "paper"  # plain training of every weight on the data as it is
    ROBUST = "robust"  # adds mixed and reversed sentences, and freezes the word embeddings


@dataclass(frozen=True, kw_only=True)
class Augmentation:
    """How much of each kind the robust recipe makes in an epoch."""

    joined: float = 0.5  # the share of labelled sentences that are joined in pairs
    reversed: float = 0.5  # the share of reversible sentences that also come reversed
    lists: float = 0.5  # terse lists for each short phrase
    empty: float = 0.4  # the share drawn of sentences with no aspect, which teach only the tagger


@dataclass(frozen=True, kw_only=True)
class Settings:
    recipe: Recipe
    epochs: int
    patience: int  # epochs without a better development score before stopping
    batch_size: int  # input sequences in a step
    learning_rate: float
    tagging: bool  # also learn to find aspects and opinion words
    seed: int = 1
    keep_last: bool = False  # a fixed schedule: development data does not choose the epoch
    augmentation: Augmentation | None = None  # None: the recipe's own


def default_learning_rate(design: Design, encoder: dict[str, Any], continuing: bool) -> float:
    """Narrow encoders need larger steps than BERT does; a trained model needs smaller ones."""
    if design.architecture.recurrent:
        return 1e-3
    narrow = encoder["config"].get("hidden_size", 768) <= 384
    return (2e-4 if narrow else 5e-5) / (2 if continuing else 1)
