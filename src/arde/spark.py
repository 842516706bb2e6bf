"""Aspects as a column of a Spark DataFrame."""

import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from msgspec import inspect

from arde.analysis.analyzer import Analyzer
from arde.analysis.loading import Choices, PathLike
from arde.catalog.folder import folder_contents
from arde.catalog.names import DEFAULT_MODEL, ModelName
from arde.codebook.book import CodebookSource
from arde.core.errors import ArdeError, require_extra
from arde.core.record import Cells, Record, plain
from arde.core.types import LABELS, Document
from arde.text.requests import Request, check_requests

__all__ = ["analyze"]

_SCALARS = {inspect.IntType: "int", inspect.FloatType: "double", inspect.BoolType: "boolean"}
# Spark reuses its Python workers, so this keeps the model from task to task.
_loaded: dict[str, Analyzer] = {}


def _spark_type(kind: inspect.Type) -> str:
    """Return Spark's name for a part of the record."""
    match kind:
        case inspect.Metadata(type=inner) | inspect.UnionType(types=(inner, *_)):
            return _spark_type(inner)
        case inspect.ListType(item_type=item):
            return f"array<{_spark_type(item)}>"
        case inspect.StructType(fields=fields):
            return f"struct<{', '.join(f'`{f.name}`: {_spark_type(f.type)}' for f in fields)}>"
        case inspect.DictType():  # a distribution
            return f"struct<{', '.join(f'{label}: double' for label in LABELS)}>"
    return _SCALARS.get(type(kind), "string")


@dataclass(frozen=True, kw_only=True)
class _Task:
    """Travels to the executors, with the model's files inside where it is a folder."""

    choices: Choices
    files: dict[str, bytes]
    requests: list[Request] | None
    text_index: int
    more: list[str]  # the fields that get columns after the first two
    added: Any  # the Arrow schema of the new columns

    def _analyzer(self) -> Analyzer:
        from pyspark import TaskContext

        if self.choices.key not in _loaded:
            _loaded.clear()
            with tempfile.TemporaryDirectory() as folder:
                for name, content in self.files.items():
                    Path(folder, name).write_bytes(content)
                model = ModelName.of(Path(folder)) if self.files else self.choices.model
                here = replace(self.choices, model=model, threads=TaskContext.get().cpus())
                _loaded[self.choices.key] = here.open()
        return _loaded[self.choices.key]

    def run(self, batches: Iterable[Any]) -> Iterator[Any]:
        import pyarrow

        for batch in batches:
            texts = batch.column(self.text_index).to_pylist()
            results = self._analyzer().run_jobs((t, self.requests) for t in texts if t is not None)
            found = [None if text is None else next(results) for text in texts]
            documents: list[Cells] = [plain(r) if isinstance(r, Document) else {} for r in found]
            aspects, *more = ([d.get(name) for d in documents] for name in ("aspects", *self.more))
            errors = [str(r) if isinstance(r, ArdeError) else None for r in found]
            for field, values in zip(self.added, (aspects, errors, *more), strict=True):
                batch = batch.append_column(field, pyarrow.array(values, field.type))
            yield batch


def analyze(
    df: Any,
    column: str,
    *,
    output: str = "aspects",
    model: PathLike = DEFAULT_MODEL,
    lambda_: float | None = None,
    aspects: Iterable[Request] | None = None,
    topics: CodebookSource | None = None,
    findings: str | None = None,
    language: str | None = None,
) -> Any:
    """Add `output`, an array of aspects, and `<output>_error`, which says why a row has none.

    `findings` and `language` name further columns to add, for those fields.
    A null text gives null in all. The other arguments are those of `arde.load` and `pipe`. A model
    folder and a topics file are read here on the driver; executors need only the arde package.
    """
    require_extra("spark", "arde.spark")
    from pyspark.sql.pandas.types import to_arrow_schema

    if (column, "string") not in df.dtypes:
        strings = ", ".join(name for name, kind in df.dtypes if kind == "string")
        raise ArdeError(f"The DataFrame has no string column {column!r}. Choose from: {strings}.")
    if df.columns.count(column) > 1:
        raise ArdeError(f"The DataFrame has several columns {column!r}. Rename or drop the others.")
    more = {field: name for field, name in (("findings", findings), ("language", language)) if name}
    names = [output, f"{output}_error", *more.values()]
    taken = [name.lower() for name in (*df.columns, *names)]
    for name in names:
        if taken.count(name.lower()) > 1:
            raise ArdeError(f"The DataFrame already has a column {name!r}. Pass another output.")
    choices = Choices.checked(model, lambda_, topics, threads=None, device=None)
    choices.open()  # a bad model fails here, not in every task
    types = {f.name: _spark_type(f.type) for f in inspect.type_info(Record).fields}  # type: ignore[attr-defined]
    casts = df.selectExpr(*(f"cast(null as {types[f]})" for f in ("aspects", "error", *more)))
    # mapInArrow looks each column up by name, which fails for "a.b" and for a repeated name.
    places = [f"c{place}" for place in range(len(df.columns) + len(names))]
    given = df.toDF(*places[: len(df.columns)])
    added = casts.toDF(*places[len(df.columns) :]).schema
    task = _Task(
        choices=choices,
        files=folder_contents(choices.model),
        requests=check_requests(aspects),
        text_index=df.columns.index(column),
        more=list(more),
        added=to_arrow_schema(added),
    )
    schema = type(added)([*given.schema.fields, *added.fields])
    return given.mapInArrow(task.run, schema).toDF(*df.columns, *names)
