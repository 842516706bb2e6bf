"""Aspects as a column of a Spark DataFrame."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from arde.analyzer import Analyzer
from arde.errors import ArdeError, require_extra
from arde.io.manifest import DEFAULT_MODEL, MANIFEST, TOKENIZER, WEIGHTS, is_wrapped, model_folder
from arde.loading import PathLike, load
from arde.text.requests import Request, check_requests
from arde.text.topics import read_topics
from arde.types import LABELS, Aspect, Document

__all__ = ["analyze"]

_DISTRIBUTION = f"struct<{', '.join(f'{label}: double' for label in LABELS)}>"
_ASPECTS = (
    "array<struct<term: string, start: int, end: int, sentiment: string, confidence: double, "
    f"normal: {_DISTRIBUTION}, context: {_DISTRIBUTION}, "
    "opinions: array<struct<text: string, start: int, end: int>>, topic: string>>"
)
# Spark reuses its Python workers, so this keeps the model from task to task.
_loaded: dict[str, Analyzer] = {}


@dataclass(frozen=True, kw_only=True)
class _Task:
    """Travels to the executors, with the model's files inside where it is a folder."""

    key: str
    model: str
    files: dict[str, bytes]
    lambda_: float | None
    topics: Mapping[str, Sequence[str]] | None
    requests: list[Request] | None
    text_index: int
    added: Any  # the Arrow schema of the new columns

    def _analyzer(self) -> Analyzer:
        from pyspark import TaskContext

        if self.key not in _loaded:
            _loaded.clear()
            with tempfile.TemporaryDirectory() as folder:
                for name, content in self.files.items():
                    Path(folder, name).write_bytes(content)
                model, cpus = folder if self.files else self.model, TaskContext.get().cpus()
                _loaded[self.key] = load(
                    model, lambda_=self.lambda_, topics=self.topics, threads=cpus
                )
        return _loaded[self.key]

    def run(self, batches: Iterable[Any]) -> Iterator[Any]:
        import pyarrow

        for batch in batches:
            texts = batch.column(self.text_index).to_pylist()
            results = self._analyzer().run_jobs((t, self.requests) for t in texts if t is not None)
            found = [None if text is None else next(results) for text in texts]
            aspects = [
                list(map(_row, r.aspects)) if isinstance(r, Document) else None for r in found
            ]
            errors = [str(r) if isinstance(r, ArdeError) else None for r in found]
            for field, values in zip(self.added, (aspects, errors), strict=True):
                batch = batch.append_column(field, pyarrow.array(values, field.type))
            yield batch


def _row(aspect: Aspect) -> dict[str, Any]:
    return asdict(aspect) | {"opinions": [opinion._asdict() for opinion in aspect.opinions]}


def analyze(
    df: Any,
    column: str,
    *,
    output: str = "aspects",
    model: PathLike = DEFAULT_MODEL,
    lambda_: float | None = None,
    aspects: Iterable[Request] | None = None,
    topics: PathLike | Mapping[str, Sequence[str]] | None = None,
) -> Any:
    """Add `output`, an array of aspects, and `<output>_error`, which says why a row has none.

    A null text gives null in both. The other arguments are those of `arde.load` and `pipe`. A model
    folder and a topics file are read here on the driver; executors need only the arde package.
    """
    require_extra("spark", "arde.spark")
    from pyspark.sql.pandas.types import to_arrow_schema

    if dict(df.dtypes).get(column) != "string":
        strings = ", ".join(name for name, kind in df.dtypes if kind == "string")
        raise ArdeError(f"The DataFrame has no string column {column!r}. Choose from: {strings}.")
    if taken := {output.lower(), f"{output}_error".lower()} & {name.lower() for name in df.columns}:
        raise ArdeError(f"The DataFrame already has a column {taken.pop()!r}. Pass another output.")
    examples = None if topics is None else read_topics(topics)
    load(model, lambda_=lambda_)  # a bad model fails here, not in every task
    named = model if isinstance(model, str) else Path(model)
    folder = None if named == DEFAULT_MODEL or is_wrapped(named) else model_folder(named)
    paths = [folder / name for name in (MANIFEST, TOKENIZER, WEIGHTS)] if folder else []
    casts = df.selectExpr(f"cast(null as {_ASPECTS})", "cast(null as string)")
    added = casts.toDF(output, f"{output}_error").schema
    task = _Task(
        key=uuid4().hex,
        model=os.fspath(model),
        files={path.name: path.read_bytes() for path in paths if path.exists()},
        lambda_=lambda_,
        topics=examples,
        requests=check_requests(aspects),
        text_index=df.columns.index(column),
        added=to_arrow_schema(added),
    )
    return df.mapInArrow(task.run, type(added)([*df.schema.fields, *added.fields]))
