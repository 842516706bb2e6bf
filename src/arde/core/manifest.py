"""What a trained model says about itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypedDict

from arde.core.calibration import Calibration
from arde.core.design import ContextView, Design

# How a model was made, as JSON for people to read. Its keys vary with the recipe.
Provenance = Mapping[str, Any]


class Encoder(TypedDict, total=False):
    """What rebuilds a network's body: a transformer's configuration, or a word table's size."""

    name: str
    revision: str | None
    config: Mapping[str, Any]
    shape: list[int]
    units: int


@dataclass(frozen=True, kw_only=True)
class Manifest:
    design: Design
    max_tokens: int
    encoder: Encoder
    context: ContextView = ContextView.SENTENCE
    lambda_: float = 0.0
    calibration: Calibration | None = None  # valid for `context` and `lambda_` alone
    extraction_threshold: float | None = None  # None: the model has no trained tagger
    finds_opinions: bool = False
    # The least chance of praise, a complaint and a request. None: it does not judge clauses.
    clause_thresholds: tuple[float, float, float] | None = None
    languages: tuple[str, ...] | None = None  # None: not known
    training: Provenance = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # name -> SHA-256
