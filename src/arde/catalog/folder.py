"""The model folder: `arde.json` and the files that it vouches for."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import msgspec

from arde.catalog.names import SHIPPED_MODELS, Kind, ModelName
from arde.core.calibration import Calibration
from arde.core.debias import check_lambda
from arde.core.design import ContextView, Design, Pooling, Strategy
from arde.core.errors import ArdeError
from arde.core.files import sha256, write_text
from arde.core.manifest import Encoder, Manifest
from arde.core.types import LABELS

FORMAT = 3
MANIFEST = "arde.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.onnx"
_MODEL_FILES = (TOKENIZER, WEIGHTS)
ADAPTER = "adapter.safetensors"


@dataclass(frozen=True, kw_only=True)
class Wrapper:
    """A folder that keeps a λ for a model that arde did not train."""

    model: str
    lambda_: float = 0.0
    calibration: Calibration | None = None


def check_destination(folder: Path) -> None:
    """Saving replaces the whole folder, so it must hold nothing but a model."""
    if folder.exists() and not (
        folder.is_dir() and {p.name for p in folder.iterdir()} <= {MANIFEST, TOKENIZER, WEIGHTS}
    ):
        raise ArdeError(f"{folder} exists and holds more than a model. Choose another --output.")
    if folder.exists() and any(folder.iterdir()) and not (folder / MANIFEST).exists():
        raise ArdeError(f"{folder} holds a model that arde did not save. Choose another --output.")


def _write(folder: Path, saved: Manifest | Wrapper, content: dict[str, Any]) -> None:
    # Format 3 adds poolings that a reader of format 2 would take for the mean.
    pools_states = isinstance(saved, Manifest) and saved.design.pools_states
    shared = {
        "format": FORMAT if pools_states else 2,
        "labels": LABELS,
        "lambda": saved.lambda_,
        "calibration": saved.calibration and asdict(saved.calibration),
    }
    write_text(folder / MANIFEST, json.dumps(shared | content, indent=2) + "\n")


def write_wrapper(folder: Path, wrapper: Wrapper) -> None:
    _write(folder, wrapper, {"wraps": wrapper.model})


def write_manifest(folder: Path, manifest: Manifest, files: Sequence[str] = _MODEL_FILES) -> None:
    content = {
        **asdict(manifest.design),
        "context": manifest.context,
        "extraction_threshold": manifest.extraction_threshold,
        "finds_opinions": manifest.finds_opinions,
        "clause_thresholds": manifest.clause_thresholds,
        "languages": manifest.languages,
        "max_tokens": manifest.max_tokens,
        "training": manifest.training,
        "encoder": manifest.encoder,
        "files": {name: sha256(folder / name) for name in files},
    }
    _write(folder, manifest, content)


def read_manifest(folder: Path, files: Sequence[str] = _MODEL_FILES) -> Manifest:
    saved = read_folder(folder, files)
    if isinstance(saved, Wrapper):
        raise ArdeError(f"{folder} only wraps {saved.model}. Give a model that `arde train` wrote.")
    return saved


def read_folder(folder: Path, files: Sequence[str] = _MODEL_FILES) -> Manifest | Wrapper:
    """Read a folder's manifest, and refuse the folder if any part of it is damaged."""
    path = folder / MANIFEST
    if not path.is_file():
        problem = f"has no {MANIFEST}" if folder.is_dir() else "is not a folder"
        raise ArdeError(
            f"The model '{folder}' {problem}. Give {', '.join(SHIPPED_MODELS)}, a folder "
            "that `arde train` wrote, or hf:NAME for a Hugging Face classifier."
        )
    try:
        content = json.loads(path.read_bytes())
        if type(content["format"]) is not int or content["format"] < 1:
            raise ValueError("its format is not a version number")
        if content["format"] <= FORMAT:
            manifest = _parse(content, files)
    except KeyError as error:
        raise damaged(path, f"it lacks the entry {error}") from None
    except (ValueError, TypeError, OSError, RecursionError, ArdeError) as error:
        raise damaged(path, str(error)) from None
    if content["format"] > FORMAT:
        raise ArdeError(
            f"{path} has format {content['format']}, and this version of arde reads up to format "
            f"{FORMAT}. Upgrade arde to use this model."
        )
    for name, digest in manifest.files.items() if isinstance(manifest, Manifest) else ():
        if not (folder / name).is_file():
            raise damaged(folder / name, "it is missing")
        if sha256(folder / name) != digest:
            raise damaged(folder / name, f"its checksum differs from the one in {MANIFEST}")
    return manifest


def damaged(path: Path, cause: str) -> ArdeError:
    return ArdeError(f"{path} is damaged: {cause}. Copy the model folder again, or retrain it.")


def _parse(content: dict[str, Any], files: Sequence[str]) -> Manifest | Wrapper:
    if content["labels"] != list(LABELS):
        raise ValueError(f"its labels are not {', '.join(LABELS)}")
    lambda_ = check_lambda(content["lambda"])
    calibration = msgspec.convert(content["calibration"], Calibration | None)
    if ModelName.of(content.get("wraps", "")).wrapped:
        return Wrapper(model=content["wraps"], lambda_=lambda_, calibration=calibration)
    threshold = content["extraction_threshold"]
    context = ContextView(content.get("context", ContextView.SENTENCE))
    if context is ContextView.OTHERS and threshold is None:
        raise ValueError("its context view needs a tagger, and it has none")
    if content.get("strategy") == Strategy.WEIGHTED and content.get("pooling") is None:
        content = content | {"pooling": Pooling.MEAN}  # the only one before format 3
    return Manifest(
        design=msgspec.convert(content, Design),
        max_tokens=int(content["max_tokens"]),
        encoder=msgspec.convert(content["encoder"], Encoder),
        context=context,
        lambda_=lambda_,
        calibration=calibration,
        extraction_threshold=None if threshold is None else float(threshold),
        finds_opinions=bool(content["finds_opinions"]),
        clause_thresholds=msgspec.convert(
            content.get("clause_thresholds"), tuple[float, float, float] | None
        ),
        languages=msgspec.convert(content.get("languages"), tuple[str, ...] | None),
        training=dict(content["training"]),
        files={name: content["files"][name] for name in files},
    )


def folder_contents(model: ModelName) -> dict[str, bytes]:
    """Return the files that another machine needs besides the package, to open a model."""
    if model.wrapped or model.kind is Kind.BUNDLED:
        return {}
    paths = [model.folder / name for name in (MANIFEST, *_MODEL_FILES)]
    return {path.name: path.read_bytes() for path in paths if path.exists()}
