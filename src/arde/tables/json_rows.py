"""JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from arde.core.errors import ArdeError, shorten
from arde.core.limits import MAX_JSON_DEPTH
from arde.core.record import Cells
from arde.tables.column_names import distinct
from arde.tables.options import ReadOptions
from arde.tables.stream import TextStream
from arde.tables.table import PLAIN_COLUMN, SAMPLE_ROWS, Row, Table, json_value, list_names
from arde.tables.text_column import choose_text_columns

_TOO_DEEP = f"It is nested more than {MAX_JSON_DEPTH} levels deep. Flatten it."
_ROWS_NAME = re.compile(r"review|comment|feedback|response|^(?:data|items|results|entry)$", re.I)


def read_json_lines(stream: TextStream, options: ReadOptions) -> Table:
    return table_from_rows(stream.name, _line_rows(stream.lines()), options, stream.share_read)


def read_json(stream: TextStream, options: ReadOptions) -> Table:
    text = "".join(stream.lines(limit=-1))
    if not text.strip():
        raise ArdeError(f"{stream.name} is empty. Export or save it again.")
    try:
        content = json.loads(text)
    except RecursionError:
        raise ArdeError(f"{stream.name}: {_TOO_DEEP}") from None
    except ValueError as error:
        if str(error).startswith("Extra data"):  # JSON Lines under the name .json
            return table_from_rows(stream.name, _line_rows(text.split("\n")), options, lambda: None)
        raise ArdeError(f"{stream.name} is not valid JSON: {error}. Correct the file.") from None
    items = _items(content, stream.name)
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        for done, item in enumerate(items, 1):
            yield _row(f"item {done}", item)

    return table_from_rows(stream.name, rows(), options, lambda: done / max(1, len(items)))


def table_from_rows(
    name: str, rows: Iterator[Row], options: ReadOptions, share_read: Callable[[], float | None]
) -> Table:
    if options.header_row:
        raise ArdeError(f"{name} names its own columns, and has no header. Drop --header-row.")
    rows = (row._replace(values=_flattened(row.values)) for row in rows)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise ArdeError(f"{name} holds no reviews. Export or save it again.")
    sound = [row.values for row in sample if not row.error]
    if not sound:
        raise ArdeError(f"{name}, {sample[0].place}: {sample[0].error}")
    columns = list(dict.fromkeys(key for values in sound for key in values)) or [PLAIN_COLUMN]
    texts, others = choose_text_columns(name, columns, sound, options.text_columns, {})
    return Table(
        name=name,
        columns=columns,
        text_columns=texts,
        rows=_with_blanks(chain(sample, rows), sound, texts),
        share_read=share_read,
        passed_over=others,
        sample=sound,
    )


def _flattened(values: Cells) -> Cells:
    """Return nested objects' values under dotted names. Lists of like items stay whole."""
    if not any(isinstance(value, dict | list) for value in values.values()):
        return values

    def leaves(prefix: str, inner: Cells) -> Iterator[tuple[str, object]]:
        for key, given in inner.items():
            value = _parts(given) or given
            if isinstance(value, dict) and value:
                yield from leaves(f"{prefix}{key}.", value)
            else:
                yield prefix + key, value

    keys, found = zip(*leaves("", values), strict=True)
    return dict(zip(distinct(keys), found, strict=True))


def _parts(value: object) -> Cells:
    """Return as one object a list like Google Play's `[{"userComment": {…}}, {"developer…"}]`."""
    if not isinstance(value, list) or not all(isinstance(v, dict) and len(v) == 1 for v in value):
        return {}
    parts = {key: part for item in value for key, part in item.items() if isinstance(part, dict)}
    return parts if len(parts) == len(value) else {}


def _with_blanks(rows: Iterator[Row], sample: list[Cells], texts: list[str]) -> Iterator[Row]:
    """Fill in the text that an export leaves out where there is none, as for a bare rating.

    A rare gap, or one in a row with other keys, is more likely a fault, and stays one.
    """
    usual: dict[str, set[str]] = {}
    for text in texts:
        whole = [values for values in sample if text in values]
        if len(sample) - len(whole) >= max(2, len(sample) / 20) or len(texts) > 1:
            usual[text] = {key for values in whole for key in values}.union(texts)
    for row in rows:
        for text in texts:
            if text not in row.values and row.values:
                empty = (key for key, value in row.values.items() if value in (None, {}))
                in_empty_parent = any(text.startswith(f"{key}.") for key in empty)
                if in_empty_parent or row.values.keys() <= usual.get(text, set()):
                    row.values[text] = None
        yield row


def _lists(content: dict[str, Any], depth: int = 3) -> dict[str, list[Any]]:
    """Return the outermost lists of objects, by their keys."""
    found = {
        k: v for k, v in content.items() if isinstance(v, list) and v and isinstance(v[0], dict)
    }
    inner = [value for value in content.values() if isinstance(value, dict)]
    if found or not depth or len(inner) > 3:  # many objects are the rows themselves
        return found
    return {k: v for value in inner for k, v in _lists(value, depth - 1).items()}


def _items(content: Any, name: str) -> list[Any]:
    """The rows of a list, of a list inside an object, or of an object of columns."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    lists = _lists(content)
    likely = [key for key in lists if _ROWS_NAME.search(key)] or list(lists)
    if len(likely) > 1:
        raise ArdeError(f"{name} holds several lists: {list_names(likely)}. Save only the reviews.")
    if likely and (likely[0] in content or _ROWS_NAME.search(likely[0])):
        return lists[likely[0]]
    values = list(content.values())
    if values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(content, cells, strict=True)) for cells in zip(*values, strict=True)]
    if values and all(isinstance(v, dict) for v in values):
        if all(key.isdigit() for key in values[0]):  # pandas' default: column -> index -> value
            return [
                {column: cells.get(key) for column, cells in content.items()} for key in values[0]
            ]
        return [{"key": key} | value for key, value in content.items()]
    return [content]


def _line_rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if line.strip():
            place = f"line {number}"
            try:
                yield _row(place, json.loads(line))
            except RecursionError:
                yield Row(place, {}, _TOO_DEEP)
            except ValueError as error:
                cause = getattr(error, "msg", error)
                yield Row(
                    place, {}, f"{shorten(line.strip())} is not valid JSON ({cause}). Correct it."
                )


def _row(place: str, item: Any) -> Row:
    if _too_deep(item):
        return Row(place, {}, _TOO_DEEP)
    if isinstance(item, dict):
        return Row(place, {key.strip(): json_value(value) for key, value in item.items()})
    if item is None or isinstance(item, str):
        return Row(place, {PLAIN_COLUMN: item})
    return Row(place, {}, f"{shorten(item)} is neither a string nor an object. Correct it.")


def _too_deep(item: Any) -> bool:
    level = [item]
    for _ in range(MAX_JSON_DEPTH + 1):
        containers = [value for value in level if isinstance(value, dict | list)]
        if not containers:
            return False
        level = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
    return True
