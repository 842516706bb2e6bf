"""What every reader of reviews produces."""

import datetime
import json
import math
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arde.core.errors import UnsettledError, shorten
from arde.core.record import Cells

SAMPLE_ROWS = 500
FILE_COLUMN = "file"  # where each row came from, in a run of several files
PLAIN_COLUMN = "text"  # the name of the only column, where the input names none


class Row(NamedTuple):
    place: str  # where a person finds it: "line 7"
    values: Cells
    error: str | None = None


@dataclass(frozen=True, kw_only=True)
class Table:
    name: str
    columns: list[str]
    text_columns: list[str]
    rows: Iterator[Row]
    share_read: Callable[[], float | None] = lambda: None
    header_place: str | None = None
    questions: Mapping[str, str] = field(default_factory=dict)  # what a survey's `Q2` asked
    passed_over: Sequence[str] = ()  # other columns of prose
    sample: Sequence[Cells] = ()  # the first rows, from which all this was decided

    @property
    def text_column(self) -> str:
        return self.text_columns[0]


def name_key(name: object) -> str:
    """Equal for "Review Text", " review_text " and "reviewText"."""
    letters = "".join(filter(str.isalnum, str(name).casefold()))
    return letters or str(name).strip()


def name_words(name: str) -> str:
    """Return "review text" for "Review Text", "review_text" and "reviewText"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:500])
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def group_key(cell: object) -> str:
    """Return a key that is equal for values that differ only in case, spaces or Unicode form."""
    folded = unicodedata.normalize("NFKC", cell_text(cell)).casefold()
    return " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFKC", folded)).split())


def find_column(columns: Sequence[str], wanted: str, source: str, flag: str) -> str:
    if wanted in columns:
        return wanted
    matches = [column for column in columns if name_key(column) == name_key(wanted)]
    if len(matches) == 1:
        return matches[0]
    raise UnsettledError(
        f"{source} has no column {shorten(wanted)}. "
        + (
            f"Give {flag} one of: {list_names(matches or columns)}." if columns else f"Drop {flag}."
        ),
        columns,
    )


def list_names(names: Sequence[str]) -> str:
    shown = ", ".join(shorten(name) for name in names[:30])
    return shown + (f" and {len(names) - 30} more" if len(names) > 30 else "")


def json_value(value: Any) -> Any:
    """A value that JSON can hold."""
    match value:
        case float() if not math.isfinite(value):
            return None
        case None | bool() | int() | float() | str():
            return value
        case dict():
            return {str(key): json_value(item) for key, item in value.items()}
        case list() | tuple():
            return [json_value(item) for item in value]
        case bytes():
            return value.decode("utf-8", errors="backslashreplace")
        case datetime.datetime():
            return value.isoformat(sep=" ").removesuffix(" 00:00:00")
    return str(value)


def cell_text(value: Any) -> str:
    """A value as a CSV export would spell it."""
    match value := json_value(value):
        case None:
            return ""
        case str():
            return value
    return json.dumps(value, ensure_ascii=False)
