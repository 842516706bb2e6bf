"""The names of models, and the folder that each stands for. No other module takes one apart."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from arde.core.errors import ArdeError, shorten
from arde.core.files import BUNDLED, cache_folder, sha256
from arde.text.language import MULTILINGUAL_MODEL

DEFAULT_MODEL = "default"
ACCURATE_MODEL = "accurate"
FAST_MODEL = "fast"


class Kind(StrEnum):
    BUNDLED = "bundled"  # a model folder inside the package
    ADAPTER = "adapter"  # inside the package, and merged into a cached folder on first use
    FOLDER = "folder"
    CLASSIFIER = "hf"
    LANGUAGE_MODEL = "llm"
    ENDPOINT = "openai"


class Shipped(NamedTuple):
    kind: Kind
    about: str
    download_megabytes: int = 0


SHIPPED_MODELS = {
    DEFAULT_MODEL: Shipped(Kind.BUNDLED, "The balance of accuracy and speed"),
    FAST_MODEL: Shipped(Kind.BUNDLED, "Over twice as fast, and a little less accurate"),
    ACCURATE_MODEL: Shipped(Kind.ADAPTER, "A larger encoder: slower, and seldom better", 500),
    MULTILINGUAL_MODEL: Shipped(Kind.ADAPTER, "Eleven languages, also mixed in one file", 480),
}
_WRAPPED = (Kind.CLASSIFIER, Kind.LANGUAGE_MODEL, Kind.ENDPOINT)


@dataclass(frozen=True)
class ModelName:
    kind: Kind
    name: str  # without the prefix of a wrapped model

    @staticmethod
    def of(model: object) -> "ModelName":
        """Parse what a user gave. A path object is always a folder, whatever it is called."""
        if isinstance(model, os.PathLike):
            return ModelName(Kind.FOLDER, os.fspath(model))
        if not isinstance(model, str):
            raise ArdeError(f"The model is {shorten(model)}. Give a name or the path of a folder.")
        prefix, colon, rest = model.partition(":")
        if colon and prefix in _WRAPPED:
            return ModelName(Kind(prefix), rest)
        return ModelName(
            SHIPPED_MODELS[model].kind if model in SHIPPED_MODELS else Kind.FOLDER, model
        )

    def __str__(self) -> str:
        return f"{self.kind}:{self.name}" if self.wrapped else self.name

    @property
    def wrapped(self) -> bool:
        """Whether this is someone else's model, which has no model folder."""
        return self.kind in _WRAPPED

    @property
    def shipped(self) -> bool:
        return self.kind in (Kind.BUNDLED, Kind.ADAPTER)

    @property
    def packaged(self) -> Path:
        """Return where a shipped model's files lie in the package."""
        return BUNDLED / self.name

    @property
    def folder(self) -> Path:
        """Return the model folder, which for an adapter may not be built yet."""
        if self.kind is not Kind.ADAPTER:
            return self.packaged if self.kind is Kind.BUNDLED else Path(self.name)
        manifest = self.packaged / "arde.json"
        if not manifest.is_file():
            raise ArdeError(
                f"This installation lacks the adapter of {self.name!r}. Use the default "
                f"model, or train the adapter in a clone of arde with `make {self.name}`."
            )
        # Named after the adapter, so that an upgrade never runs the old one.
        return cache_folder() / "models" / f"{self.name}-{sha256(manifest)[:12]}"

    def absolute(self) -> "ModelName":
        """Return a name that means the same from any working folder."""
        may_be_local = self.kind in (Kind.FOLDER, Kind.CLASSIFIER, Kind.LANGUAGE_MODEL)
        if may_be_local and Path(self.name).is_dir():
            return ModelName(self.kind, str(Path(self.name).resolve()))
        return self


def model_folder(model: str | Path) -> Path:
    return ModelName.of(model).folder
