"""The model folder: `arde.json` and the files that it vouches for."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from arde.calibration import Calibration
from arde.debias import check_lambda
from arde.design import Architecture, ContextView, Design, PositionBias, Strategy
from arde.errors import ArdeError
from arde.files import cache_folder, sha256, write_text
from arde.types import LABELS

FORMAT = 1
MANIFEST = "arde.json"
TOKENIZER = "tokenizer.json"
WEIGHTS = "model.onnx"
_MODEL_FILES = (TOKENIZER, WEIGHTS)
BUNDLED = Path(__file__).parent.parent / "bundled"
ADAPTER = "adapter.safetensors"
DEFAULT_MODEL = "default"
ACCURATE_MODEL = "accurate"
SHIPPED_MODELS = (DEFAULT_MODEL, ACCURATE_MODEL)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    design: Design
    max_tokens: int
    encoder: dict[str, Any]  # its name and the configuration that rebuilds it
    context: ContextView = ContextView.SENTENCE
    lambda_: float = 0.0
    calibration: Calibration | None = None  # valid for `context` and `lambda_` alone
    extraction_threshold: float | None = None  # None: the model has no trained tagger
    finds_opinions: bool = False
    training: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # name -> SHA-256


@dataclass(frozen=True, kw_only=True)
class Wrapper:
    """A folder that keeps a λ for a model that arde did not train."""

    model: str
    lambda_: float = 0.0
    calibration: Calibration | None = None


def is_wrapped(model: object) -> bool:
    return isinstance(model, str) and model.startswith(("hf:", "llm:", "openai:"))


def check_destination(folder: Path) -> None:
    """Saving replaces the whole folder, so it must hold nothing but a model."""
    if folder.exists() and not (
        folder.is_dir() and {p.name for p in folder.iterdir()} <= {MANIFEST, TOKENIZER, WEIGHTS}
    ):
        raise ArdeError(f"{folder} exists and holds more than a model. Choose another --output.")


def model_folder(model: str | Path) -> Path:
    """The folder of a model given by name or by path. That of `accurate` is made on first use."""
    if model == ACCURATE_MODEL:
        adapter = BUNDLED / ACCURATE_MODEL / MANIFEST
        if not adapter.is_file():
            raise ArdeError(
                f"This installation lacks the adapter of {ACCURATE_MODEL!r}. Use the default "
                "model, or train the adapter in a clone of arde with `make accurate`."
            )
        # Named after the adapter, so that an upgrade never runs the old one.
        return cache_folder() / "models" / f"{ACCURATE_MODEL}-{sha256(adapter)[:12]}"
    return BUNDLED / DEFAULT_MODEL if model == DEFAULT_MODEL else Path(model)


def _write(folder: Path, saved: Manifest | Wrapper, content: dict[str, Any]) -> None:
    shared = {
        "format": FORMAT,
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
            f"The model '{folder}' {problem}. Give '{DEFAULT_MODEL}', '{ACCURATE_MODEL}', a folder "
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
    lambda_, calibration = check_lambda(content["lambda"]), content["calibration"]
    if calibration is not None:
        calibration = Calibration(**{k: float(calibration[k]) for k in ("slope", "intercept")})
    if is_wrapped(content.get("wraps")):
        return Wrapper(model=content["wraps"], lambda_=lambda_, calibration=calibration)
    threshold = content["extraction_threshold"]
    context = ContextView(content.get("context", ContextView.SENTENCE))
    if context is ContextView.OTHERS and threshold is None:
        raise ValueError("its context view needs a tagger, and it has none")
    return Manifest(
        design=Design(
            architecture=Architecture(content["architecture"]),
            strategy=None if content["strategy"] is None else Strategy(content["strategy"]),
            position_bias=PositionBias(content["position_bias"]),
        ),
        max_tokens=int(content["max_tokens"]),
        encoder=dict(content["encoder"]),
        context=context,
        lambda_=lambda_,
        calibration=calibration,
        extraction_threshold=None if threshold is None else float(threshold),
        finds_opinions=bool(content["finds_opinions"]),
        training=dict(content["training"]),
        files={name: content["files"][name] for name in files},
    )
