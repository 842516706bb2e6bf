"""A user's own table of text, aspect and label, and InstructABSA's CSV."""

import ast
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from arde.core.errors import ArdeError, shorten
from arde.core.types import Example
from arde.corpora.rows import LabelledRow, examples_from_rows
from arde.corpora.spans import Checker
from arde.tables import ReadOptions, open_table
from arde.tables.table import Row, cell_text, list_names, name_key

# The names that each column may go by, the likeliest first.
_NAMES = {
    "term": ("aspect", "term", "span", "aspectterm", "target"),
    "label": ("label", "sentiment", "polarity", "goldlabel"),
    "start": ("start", "from", "offset", "begin"),
    "ordinal": ("ordinal",),
    "clause": ("clause",),
    "request": ("request",),
    "listed": ("aspectterms",),
}
_YES = ("true", "yes", "y", "x", "1", "1.0")
_NO_ASPECT = "noaspectterm"


def read_table(path: Path, checker: Checker) -> list[Example]:
    try:
        with open_table(str(path), ReadOptions()) as table:
            rows = list(table.rows)
    except ArdeError as error:
        remedy = str(error).replace("Choose one with --text-column", "Name the right one 'text'")
        raise ArdeError(remedy) from None
    known = {name_key(column): column for column in table.columns}
    columns = {
        role: next(known[name] for name in names if name in known)
        for role, names in _NAMES.items()
        if known.keys() & set(names)
    }
    if "listed" not in columns and not {"term", "label"} <= columns.keys():
        raise ArdeError(
            f"{path} has the columns {list_names(table.columns)}. "
            "Labelled data needs 'text', 'aspect' and 'label'."
        )
    labelled = [found for row in rows for found in _rows(path, row, table.text_column, columns)]
    # People label the aspects that they care about, so the rest of a text may hold more.
    return examples_from_rows(path, labelled, checker, exhaustive="listed" in columns)


def _rows(path: Path, row: Row, text_column: str, columns: dict[str, str]) -> Iterator[LabelledRow]:
    where = f"{path}, {row.place}"
    if row.error:
        raise ArdeError(f"{where}: {row.error}")
    text = cell_text(row.values.get(text_column))
    cells = {role: cell_text(row.values.get(column)).strip() for role, column in columns.items()}
    if "listed" in cells:
        terms = _listed(cells["listed"], where)
        yield LabelledRow(row.place, text, "", "")
        for index, (term, label) in enumerate(terms):
            # A term that is listed twice stands for its first and its second occurrence.
            names = [name for name, _ in terms]
            ordinal = names[:index].count(term) if names.count(term) > 1 else None
            yield LabelledRow(row.place, text, term, label, ordinal=ordinal)
        return
    start, ordinal = (_number(cells.get(role), role, where) for role in ("start", "ordinal"))
    request = cells["request"].lower() in _YES if "request" in cells else None
    clause = cells.get("clause", "")
    yield LabelledRow(
        row.place, text, cells["term"], cells["label"], start, ordinal, clause, request
    )


def _number(cell: str | None, role: str, where: str) -> int | None:
    try:
        return int(cell.removesuffix(".0")) if cell else None
    except ValueError:
        raise ArdeError(f"{where}: its {role} is {shorten(cell)}. Give a whole number.") from None


def _listed(cell: str, where: str) -> list[tuple[str, Any]]:
    try:
        terms = [(str(item["term"]), item["polarity"]) for item in ast.literal_eval(cell or "[]")]
    except (ValueError, SyntaxError, TypeError, KeyError, MemoryError, RecursionError):
        raise ArdeError(
            f"{where}: aspectTerms is {shorten(cell)}. Write [{{'term': …, 'polarity': …}}, …]."
        ) from None
    return [(term, label) for term, label in terms if term != _NO_ASPECT]
