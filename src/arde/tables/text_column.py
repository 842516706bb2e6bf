"""Choosing the column that holds the reviews."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from arde.core.errors import ArdeError
from arde.tables.table import find_column, list_names, name_key

_NAME = re.compile(
    r"(?:customer|user|guest|product|full|free|open|your|raw)?"
    r"(?:review|comment|feedback|text|body|content|verbatim|sentence|message)s?"
    r"(?:text|body|content)?"
)
_PROSE_WORDS = 3
_CLEAR_LEAD = 2.5


def is_text_name(name: object) -> bool:
    return _NAME.fullmatch(name_key(name)) is not None


def _mean_words(values: Sequence[Any]) -> float:
    texts = [value[:2000] for value in values if isinstance(value, str) and value.strip()]
    words = sum(any(map(str.isalpha, word)) for text in texts for word in text.split())
    return words / len(texts) if texts else 0.0


def choose_text_column(
    source: str, columns: Sequence[str], sample: Sequence[Mapping[str, Any]], wanted: str | None
) -> str:
    """A telling name decides; failing that, clearly longer text. A close call is the user's."""
    if wanted is not None:
        return find_column(columns, wanted, source, "--text-column")
    if len(columns) == 1:
        return columns[0]
    words = {column: _mean_words([row.get(column) for row in sample]) for column in columns}
    ranked = sorted(columns, key=lambda column: -words[column])
    prose = [column for column in ranked if words[column] >= _PROSE_WORDS]
    named = [column for column in ranked if is_text_name(column)]
    candidates = [c for c in named if c in prose] or [
        c for c in named if words[c] > 1 or not prose
    ][:1]
    if not candidates:
        pool = prose or [column for column in ranked if words[column]]
        candidates = [column for column in pool if words[column] * _CLEAR_LEAD > words[pool[0]]]
    if len(candidates) == 1:
        return candidates[0]
    problem = "more than one column could hold" if candidates else "no column seems to hold"
    raise ArdeError(
        f"In {source}, {problem} the reviews: {list_names(candidates or columns)}. "
        "Choose one with --text-column."
    )
