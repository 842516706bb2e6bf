"""From a model's name to an `Analyzer`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from arde.analyzer import Analyzer
from arde.debias import check_lambda
from arde.design import ContextView
from arde.errors import ArdeError, require_extra, shorten
from arde.io.manifest import (
    ACCURATE_MODEL,
    BUNDLED,
    DEFAULT_MODEL,
    Manifest,
    Wrapper,
    is_wrapped,
    model_folder,
    read_folder,
)
from arde.scorers.base import Scorer
from arde.scorers.extracting import ExtractingScorer
from arde.scorers.function import FunctionScorer, Predict
from arde.text.topics import Topics, read_topics

PathLike = str | os.PathLike[str]


def load(
    model: PathLike | None = None,
    *,
    lambda_: float | None = None,
    topics: PathLike | Mapping[str, Sequence[str]] | None = None,
    threads: int | None = None,
    device: str | None = None,
) -> Analyzer:
    """Open a model.

    model: "default" (the bundled one), "accurate" (larger, and built on first use), a model
        folder, "hf:NAME" for a pair classifier, "llm:NAME" for a local language model, or
        "openai:NAME" for one behind an endpoint.
    lambda_: how much of the context view to subtract. The default is the model's own.
    topics: a TOML file or a mapping, from each topic to a few example words.
    threads: the default is every core that the process may use.
    device: "cpu" (the default) or "cuda".
    """
    model = DEFAULT_MODEL if model is None else model
    if not isinstance(model, str | os.PathLike):
        raise ArdeError(f"The model is {shorten(model)}. Give a name or the path of a folder.")
    if threads is not None and (type(threads) is not int or threads < 1):
        raise ArdeError(f"threads is {shorten(threads)}, but must be a whole number from 1 up.")
    if device not in (None, "cpu", "cuda"):
        raise ArdeError(f"The device {shorten(device)} is unknown. Choose cpu or cuda.")
    chosen = None if lambda_ is None else check_lambda(lambda_)
    matcher = None if topics is None else Topics(read_topics(topics))
    source = model if isinstance(model, str) else Path(model)
    scorer, saved = _open(source, threads, device or "cpu")
    return Analyzer(
        _finding_aspects(scorer, threads),
        model=os.fspath(model),
        lambda_=saved.lambda_ if chosen is None else chosen,
        calibration=saved.calibration if chosen in (None, saved.lambda_) else None,
        topics=matcher,
    )


def from_function(predict: Predict, *, lambda_: float = 0.0) -> Analyzer:
    """Apply ARDE to any classifier.

    `predict` takes a list of (sentence, span or None) and returns a distribution for each: a
    mapping from label to probability, or three numbers for positive, neutral and negative. None
    asks for the context view: the answer with every trace of the aspect's identity removed.
    """
    if not callable(predict):
        raise ArdeError(f"from_function needs a function, not {shorten(predict)}.")
    scorer = _finding_aspects(FunctionScorer(predict), None)
    return Analyzer(scorer, model="function", lambda_=check_lambda(lambda_))


def load_with_context(
    model: str, context: ContextView | None, threads: int | None, device: str
) -> Analyzer:
    """The model with another context view than its own, at λ = 0 until one is chosen."""
    scorer, _ = _open(model, threads, device, context)
    return Analyzer(scorer, model=model, lambda_=0.0)


def read_or_build(model: str | Path) -> Manifest | Wrapper:
    """Read a model's folder. That of `accurate` is built if it is missing or damaged."""
    folder = model_folder(model)
    try:
        return read_folder(folder)
    except ArdeError:
        if model != ACCURATE_MODEL:
            raise
    require_extra("train", f"The first use of the model {ACCURATE_MODEL!r}")
    from arde.models.adapter import build_folder

    build_folder(BUNDLED / ACCURATE_MODEL, folder)
    return read_folder(folder)


def _open(
    model: str | Path, threads: int | None, device: str, context: ContextView | None = None
) -> tuple[Scorer, Manifest | Wrapper]:
    saved = Wrapper(model=str(model)) if is_wrapped(model) else read_or_build(model)
    if context and isinstance(saved, Manifest) and saved.extraction_threshold is not None:
        saved = replace(saved, context=context)
    elif context is ContextView.OTHERS:
        raise ArdeError(
            f"The context view 'others' needs a model with its own tagger, and '{model}' has none. "
            "Use --context sentence."
        )
    if isinstance(saved, Wrapper):
        return _open_wrapped(saved.model, threads, device), saved
    from arde.scorers.onnx import OnnxScorer

    return OnnxScorer(model_folder(model), saved, threads, device), saved


def _open_wrapped(model: str, threads: int | None, device: str) -> Scorer:
    kind, _, name = model.partition(":")
    if kind == "openai":
        from arde.scorers.endpoint import Endpoint

        return FunctionScorer(Endpoint.from_environment(name, threads))
    from arde.scorers.classifier import PairClassifier
    from arde.scorers.language_model import LanguageModel

    wrap = PairClassifier if kind == "hf" else LanguageModel
    return FunctionScorer(wrap(name, device, threads))


def _finding_aspects(scorer: Scorer, threads: int | None) -> Scorer:
    if scorer.finds_aspects:
        return scorer
    return ExtractingScorer(scorer, lambda: _open(DEFAULT_MODEL, threads, "cpu")[0])
