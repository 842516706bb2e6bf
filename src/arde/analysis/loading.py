"""From a model's name to an `Analyzer`."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING
from uuid import uuid4

from arde.analysis.analyzer import Analyzer
from arde.catalog.names import DEFAULT_MODEL, ModelName
from arde.catalog.opening import languages, open_scorer, with_extraction
from arde.codebook.book import Codebook, CodebookSource
from arde.core.debias import check_lambda
from arde.core.design import ContextView
from arde.core.errors import ArdeError, shorten
from arde.core.files import digest
from arde.scorers.function import FunctionScorer, Predict

if TYPE_CHECKING:
    from arde.codebook.coder import Coder

PathLike = str | os.PathLike[str]


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What `load` was asked for, checked: all that another process needs to load the same."""

    label: str
    model: ModelName
    lambda_: float | None
    codebook: Codebook | None = field(hash=False)
    threads: int | None
    device: str
    key: str = field(default_factory=lambda: uuid4().hex)  # a folder may change between loads

    @staticmethod
    def checked(
        model: object,
        lambda_: object,
        topics: CodebookSource | None,
        threads: int | None,
        device: str | None,
    ) -> "Choices":
        named = ModelName.of(DEFAULT_MODEL if model is None else model)
        if threads is not None and (type(threads) is not int or threads < 1):
            raise ArdeError(f"threads is {shorten(threads)}, but must be a whole number from 1 up.")
        if device not in (None, "cpu", "cuda"):
            raise ArdeError(f"The device {shorten(device)} is unknown. Choose cpu or cuda.")
        return Choices(
            label=str(named),
            model=named,
            lambda_=None if lambda_ is None else check_lambda(lambda_),
            codebook=None if topics is None else Codebook.open(topics),
            threads=threads,
            device=device or "cpu",
        )

    def open(self) -> Analyzer:
        scorer, saved = open_scorer(self.model, self.threads, self.device)
        read = languages(self.model, saved)
        return Analyzer(
            with_extraction(scorer, self.threads),
            model=self.label,
            lambda_=saved.lambda_ if self.lambda_ is None else self.lambda_,
            calibration=saved.calibration if self.lambda_ in (None, saved.lambda_) else None,
            coder=None if self.codebook is None else _coder(self.codebook, read, self.threads),
            languages=read,
            fingerprint=digest([repr(saved), repr(self.codebook)]),
            reopen=partial(open_once, replace(self, model=self.model.absolute())),
        )


def _coder(book: Codebook, languages: Sequence[str] | None, threads: int | None) -> "Coder":
    from arde.codebook.bridge import encoder_for
    from arde.codebook.coder import Coder

    return Coder.of(book, encoder_for(not set(languages or ()) <= {"en"}), threads)


@lru_cache(maxsize=4)
def open_once(choices: Choices) -> Analyzer:
    """Open a model once in each worker, which unpickles its analyzer again for every task."""
    return choices.open()


def load(
    model: PathLike | None = None,
    *,
    lambda_: float | None = None,
    topics: CodebookSource | None = None,
    threads: int | None = None,
    device: str | None = None,
) -> Analyzer:
    """Open a model.

    model: "default" or "fast" (both bundled), "accurate" or "multilingual" (both built on first
        use), a model folder, "hf:NAME" for a pair classifier, "llm:NAME" for a local language
        model, or "openai:NAME" for one behind an endpoint.
    lambda_: how much of the context view to subtract. The default is the model's own.
    topics: a `Codebook` or its file; a TOML file or a mapping from each topic to a few
        example words, phrases or sentences; or a table of coded reviews, with the columns `text`
        and `topic`.
    threads: the default is every core that the process may use.
    device: "cpu" (the default) or "cuda".
    """
    return Choices.checked(model, lambda_, topics, threads, device).open()


def from_function(predict: Predict, *, lambda_: float = 0.0) -> Analyzer:
    """Apply ARDE to any classifier.

    `predict` takes a list of (sentence, span or None) and returns a distribution for each: a
    mapping from label to probability, or three numbers for positive, neutral and negative. None
    asks for the context view: the answer with every trace of the aspect's identity removed.
    """
    if not callable(predict):
        raise ArdeError(f"from_function needs a function, not {shorten(predict)}.")
    return Analyzer(
        with_extraction(FunctionScorer(predict), None),
        model="function",
        lambda_=check_lambda(lambda_),
        reopen=partial(from_function, predict, lambda_=lambda_),
    )


def load_with_context(
    model: str, context: ContextView | None, threads: int | None, device: str
) -> Analyzer:
    """Open a model with another context view than its own, at λ = 0 until one is chosen."""
    scorer, _ = open_scorer(ModelName.of(model), threads, device, context)
    return Analyzer(scorer, model=model, lambda_=0.0)
