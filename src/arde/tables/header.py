"""Finding the header among title rows, and naming the columns."""

import re
from collections.abc import Sequence

from arde.tables.table import PLAIN_COLUMN, name_key
from arde.tables.text_column import is_text_name

_SEARCHED_ROWS = 30
_NUMBER_OR_DATE = re.compile(r"[\s+-]*\d[\d\s.,:/TZ+-]*")

Cells = Sequence[str]


def is_numeric(cell: str) -> bool:
    return _NUMBER_OR_DATE.fullmatch(cell) is not None


def filled(cells: Cells) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]


def names_text(cells: Cells, wanted: str | None) -> bool:
    """Whether a row has a cell that names the text column."""
    keys = [name_key(cell) for cell in filled(cells) if len(cell) < 500]
    return any(map(is_text_name, keys)) or (wanted is not None and name_key(wanted) in keys)


def is_one_column(rows: Sequence[Cells], wanted: str | None) -> bool:
    """Return whether these cells are really one review a line, cut at its own punctuation."""
    split = [cells for cells in rows if len(cells) > 1]
    if any(names_text(cells, wanted) and len(cells) >= len(rows[0]) for cells in split[:10]):
        return False
    if len(split) * 2 <= len(rows):
        return True
    # In prose a space follows the comma; between cells it seldom does.
    spaced = sum(all(cell.startswith(" ") for cell in cells[1:]) for cells in split)
    numbered = sum(any(map(is_numeric, cells)) for cells in split)
    lone_header = len(rows[0]) == 1 and names_text(rows[0], wanted)
    return numbered * 2 < len(split) and (lone_header or spaced * 2 > len(split))


def _could_be_header(cells: Cells) -> bool:
    names = filled(cells)
    if len(names) == 1:
        return names[0].endswith("?") or (len(names[0].split()) <= 3 and names[0][-1] not in ".!")
    return sum(map(is_numeric, names)) * 3 < len(names) and not is_numeric(names[0])


def find_header(rows: Sequence[Cells], wanted: str | None) -> int | None:
    """The header's index among non-empty rows, or None where the data starts at once."""
    widths = [len(filled(cells)) for cells in rows]
    wide = sorted(width for width in widths if width > 1)
    usual = wide[len(wide) // 4] if len(wide) * 4 > len(widths) else 1
    top = range(min(len(rows), _SEARCHED_ROWS))
    named = [i for i in top if names_text(rows[i], wanted) and widths[i] * 2 > min(usual, 4)]
    for index in top:
        names = filled(rows[index])
        is_title = widths[index] < usual or (len(names) == 2 and names[0].endswith(":"))
        if index in named and widths[index] >= max(widths[i] for i in named):
            return index
        if names and not is_title and not named:
            return index if _could_be_header(names) else None
    return None


def column_names(header: Cells | None, sample: Sequence[Cells]) -> list[str]:
    """Trimmed and distinct. A column with no name is called by its position."""
    if header is None:
        width = max((len(cells) for cells in sample), default=1)
        return [PLAIN_COLUMN] if width <= 1 else [f"column {n}" for n in range(1, width + 1)]
    given = [cell.strip() for cell in header]
    while not given[-1] and not any(filled(cells[len(given) - 1 : len(given)]) for cells in sample):
        given.pop()
    names: dict[str, None] = {}
    for position, cell in enumerate(given, 1):
        base = name = cell or f"column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)
