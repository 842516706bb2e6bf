"""Opening each kind of model as a scorer."""

from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer

from arde.catalog.folder import TOKENIZER, WEIGHTS, Wrapper, damaged, read_folder
from arde.catalog.names import DEFAULT_MODEL, Kind, ModelName
from arde.core.design import ContextView
from arde.core.errors import ArdeError
from arde.core.manifest import Manifest
from arde.scorers.base import Scorer
from arde.scorers.extracting import ExtractingScorer
from arde.scorers.function import FunctionScorer
from arde.text.language import MULTILINGUAL_MODEL


def read_or_build(model: ModelName) -> Manifest | Wrapper:
    """Return what is saved about a model. An adapter's folder is built if missing or damaged."""
    if model.wrapped:
        return Wrapper(model=str(model))
    saved = _read_or_merge(model)
    if model == ModelName.of(MULTILINGUAL_MODEL):
        from arde.codebook.bridge import build_bridge

        build_bridge()  # from the same download, so that no later use needs the network
    return saved


def _read_or_merge(model: ModelName) -> Manifest | Wrapper:
    folder = model.folder
    try:
        return read_folder(folder)
    except ArdeError:
        if model.kind is not Kind.ADAPTER:
            raise
    from arde.catalog.adapter import build_folder

    build_folder(model.packaged, folder)
    return read_folder(folder)


def open_scorer(
    model: ModelName, threads: int | None, device: str, context: ContextView | None = None
) -> tuple[Scorer, Manifest | Wrapper]:
    """Return a model's scorer, and what is saved about it. `context` replaces its own view."""
    saved = read_or_build(model)
    if context and isinstance(saved, Manifest) and saved.extraction_threshold is not None:
        saved = replace(saved, context=context)
    elif context is ContextView.OTHERS:
        raise ArdeError(
            f"The context view 'others' needs a model with its own tagger, and '{model}' has none. "
            "Use --context sentence."
        )
    if isinstance(saved, Wrapper):
        return _open_wrapped(ModelName.of(saved.model), threads, device), saved
    return open_folder(model.folder, saved, threads, device), saved


def languages(model: ModelName, saved: Manifest | Wrapper) -> tuple[str, ...] | None:
    """Return the languages that a model reads. A shipped one that names none reads English."""
    named = saved.languages if isinstance(saved, Manifest) else None
    return named or (("en",) if model.shipped else None)


def with_extraction(scorer: Scorer, threads: int | None) -> Scorer:
    """Pair a scorer that cannot find aspects with the default model, which can."""
    if scorer.finds_aspects:
        return scorer
    default = ModelName.of(DEFAULT_MODEL)
    return ExtractingScorer(scorer, lambda: open_scorer(default, threads, "cpu")[0])


def open_folder(
    folder: Path, manifest: Manifest, threads: int | None = None, device: str = "cpu"
) -> Scorer:
    import onnxruntime

    from arde.scorers.onnx import OnnxScorer
    from arde.scorers.session import CUDA, open_session

    if device == "cuda" and CUDA not in onnxruntime.get_available_providers():
        raise ArdeError(
            "ONNX Runtime has no CUDA support here. Install onnxruntime-gpu in place of "
            "onnxruntime, or use device cpu."
        )
    try:
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        session = open_session(str(folder / WEIGHTS), device)
    except Exception as error:  # noqa: BLE001  (both libraries raise plain Exception)
        cause = str(error).partition("\n")[0]
        raise (_cuda_failed(cause) if device == "cuda" else damaged(folder, cause)) from None
    if device == "cuda" and CUDA not in session.get_providers():
        raise _cuda_failed("ONNX Runtime chose the CPU instead")
    return OnnxScorer(session, tokenizer, manifest, threads)


def _cuda_failed(cause: str) -> ArdeError:
    return ArdeError(
        f"CUDA did not start: {cause}. Check the GPU's driver and the CUDA and cuDNN libraries "
        "that onnxruntime-gpu needs, or use device cpu."
    )


def _open_wrapped(model: ModelName, threads: int | None, device: str) -> Scorer:
    if model.kind is Kind.ENDPOINT:
        from arde.scorers.endpoint import Endpoint

        return FunctionScorer(Endpoint.from_environment(model.name, threads))
    from arde.scorers.classifier import PairClassifier
    from arde.scorers.language_model import LanguageModel

    wrap = PairClassifier if model.kind is Kind.CLASSIFIER else LanguageModel
    return FunctionScorer(wrap(model.name, device, threads))
