"""What a training run is told. Importing this needs no PyTorch."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from arde.core.manifest import Manifest

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_FEW_LABELS = 200


class Recipe(StrEnum):
    PAPER = "paper"  # plain training of every weight on the data as it is
    ROBUST = "robust"  # adds mixed and reversed sentences, and freezes the word embeddings


class LambdaRule(StrEnum):
    DEVELOPMENT = "development"  # the best on the development data as it is
    ENLARGED = "enlarged"  # the best once its sentences also come joined and reversed


@dataclass(frozen=True, kw_only=True)
class Augmentation:
    """How much of each kind the robust recipe makes in an epoch."""

    joined: float = 0.5  # the share of labelled sentences that are joined in pairs
    reversed: float = 0.5  # the share of reversible sentences that also come reversed
    lists: float = 0.5  # terse lists for each short phrase
    empty: float = 0.4  # the share drawn of sentences with no aspect and no opinion
    typos: float = 0.2  # the share of sentences that get a slip or two
    run_on: float = 0.2  # the share that lose their punctuation, half of them joined to another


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


class Wishes(NamedTuple):
    """What a user asked for. None leaves the choice to the kind of model."""

    recipe: Recipe
    epochs: int | None
    patience: int | None
    batch_size: int | None
    learning_rate: float | None
    seed: int

    def settings(
        self, manifest: Manifest, continuing: bool, tagging: bool, labels: int
    ) -> Settings:
        if manifest.design.architecture.recurrent:
            epochs, patience, batch_size, rate = 30, 5, 64, 1e-3
        else:
            # Narrow encoders need larger steps than BERT does; a trained model needs smaller ones.
            narrow = manifest.encoder["config"].get("hidden_size", 768) <= 384
            epochs, patience, batch_size = 4, 3, 16
            rate = 2e-4 if narrow else 5e-5
            if continuing:  # and smaller still on few labels, whose chance make-up it would learn
                rate *= 0.5 * min(1, max(0.25, labels / _FEW_LABELS))
        return Settings(
            recipe=self.recipe,
            epochs=self.epochs or epochs,
            patience=self.patience or patience,
            batch_size=self.batch_size or batch_size,
            learning_rate=self.learning_rate or rate,
            tagging=tagging,
            seed=self.seed,
        )
