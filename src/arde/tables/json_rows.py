"""JSON and JSON Lines."""

import json
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from arde.core.errors import ArdeError, shorten
from arde.core.limits import MAX_JSON_DEPTH
from arde.tables.stream import TextStream
from arde.tables.table import PLAIN_COLUMN, SAMPLE_ROWS, Row, Table, json_value, list_names
from arde.tables.text_column import choose_text_column

_TOO_DEEP = f"It is nested more than {MAX_JSON_DEPTH} levels deep. Flatten it."


def read_json_lines(stream: TextStream, wanted: str | None) -> Table:
    return table_from_rows(stream.name, _line_rows(stream.lines()), wanted, stream.share_read)


def read_json(stream: TextStream, wanted: str | None) -> Table:
    text = "".join(stream.lines(limit=-1))
    if not text.strip():
        raise ArdeError(f"{stream.name} is empty. Export or save it again.")
    try:
        content = json.loads(text)
    except RecursionError:
        raise ArdeError(f"{stream.name}: {_TOO_DEEP}") from None
    except ValueError as error:
        if str(error).startswith("Extra data"):  # JSON Lines under the name .json
            return table_from_rows(stream.name, _line_rows(text.split("\n")), wanted, lambda: None)
        raise ArdeError(f"{stream.name} is not valid JSON: {error}. Correct the file.") from None
    items = _items(content, stream.name)
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        for done, item in enumerate(items, 1):
            yield _row(f"item {done}", item)

    return table_from_rows(stream.name, rows(), wanted, lambda: done / max(1, len(items)))


def table_from_rows(
    name: str, rows: Iterator[Row], wanted: str | None, share_read: Callable[[], float | None]
) -> Table:
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise ArdeError(f"{name} holds no reviews. Export or save it again.")
    sound = [row.values for row in sample if not row.error]
    if not sound:
        raise ArdeError(f"{name}, {sample[0].place}: {sample[0].error}")
    columns = list(dict.fromkeys(key for values in sound for key in values)) or [PLAIN_COLUMN]
    return Table(
        name=name,
        columns=columns,
        text_column=choose_text_column(name, columns, sound, wanted),
        rows=chain(sample, rows),
        share_read=share_read,
    )


def _items(content: Any, name: str) -> list[Any]:
    """The rows of a list, of a list inside an object, or of an object of columns."""
    if not isinstance(content, dict):
        return content if isinstance(content, list) else [content]
    lists = [k for k, v in content.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) > 1:
        raise ArdeError(f"{name} holds several lists: {list_names(lists)}. Save only the reviews.")
    if lists:
        return list(content[lists[0]])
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
