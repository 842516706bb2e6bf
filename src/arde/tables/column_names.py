"""Naming the columns, from a header of one row or several."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from arde.tables.cells import Line, filled, is_numeric
from arde.tables.header import signs
from arde.tables.names import is_text_name
from arde.tables.table import PLAIN_COLUMN, name_key, name_words
from arde.tables.text_column import word_count

Rows = Sequence[Sequence[str]]
_KIND_OF_ANSWER = {"response", "openendedresponse"}  # SurveyMonkey's second row
_QUESTION_CODE = re.compile(r"Q(?:ID)?\d[\w.]*")


def header_extent(lines: Sequence[Line], index: int, *, fixed: bool) -> range:
    """Return the indices of all the header's rows, given one. If `fixed`, that is the first."""
    start = stop = index
    while not fixed and 0 < start > index - 2 and _continues(lines, start):
        start -= 1
    while stop + 1 < len(lines) and stop < start + 2 and _continues(lines, stop + 1):
        stop += 1
    return range(start, stop + 1)


def _continues(lines: Sequence[Line], index: int) -> bool:
    """Return whether a row and the one above it are parts of one header."""
    upper, lower = lines[index - 1].cells, lines[index].cells
    if _is_import_ids(lower) or "openendedresponse" in map(name_key, lower):
        return True
    own = signs(lower, [line.cells for line in lines[index + 1 :]], ())
    if own.like_data or any(map(is_numeric, [*upper, *lower])) or len(filled(upper)) < 2:
        return False
    if _restates(upper, lower):
        return own.over_numbers > 0 and filled(upper) != filled(lower)
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    # Merged cells leave gaps in each row that the other fills.
    interlock = any(a and not b for a, b in pairs) and any(b and not a for a, b in pairs)
    is_names = not own.is_review and (own.over_numbers or own.familiar)
    return bool(interlock and is_names and lines[index].number == lines[index - 1].number + 1)


def _is_import_ids(cells: Sequence[str]) -> bool:
    return any(re.match(r"""\{["']ImportId["']""", cell) for cell in cells)  # Qualtrics' third row


def _restates(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Return whether the lower row spells out the upper one's short names, as Qualtrics does."""
    return len(filled(upper)) == len(filled(lower)) and any(
        _QUESTION_CODE.fullmatch(a) or (a and name_key(a) == name_key(b))
        for a, b in zip(upper, lower, strict=False)
    )


def _joined(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """Return "Scores: Room" for "Room" under a "Scores" that spans it."""
    joined, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above.strip() or group
        part = "" if name_key(below) in _KIND_OF_ANSWER else below.strip()
        joined.append(f"{group}: {part}" if group and part else part or above)
    return joined


def _lacks_first_name(header: Sequence[str], sample: Rows) -> bool:
    """Return whether each row starts with a row name that has no header cell, as R writes it."""
    if not sample or any(len(cells) != len(header) + 1 for cells in sample):
        return False
    columns = list(zip(*sample, strict=True))
    if len(set(columns[0])) < len(sample) or not filled(columns[-1]):
        return False
    if any(cell.startswith(" ") for cells in sample for cell in cells):
        return False  # a review's unquoted comma
    words = [sum(map(word_count, column)) for column in columns]
    wordiest = words.index(max(words))
    if "id" in name_words(header[0]).split() and wordiest and words[1] > len(sample):
        return False
    if any(map(is_text_name, header)):
        return wordiest > 0 and is_text_name(header[wordiest - 1])
    return all(map(str.isdecimal, columns[0]))


def name_columns(header: Rows, sample: Rows) -> tuple[list[str], dict[str, str]]:
    """Return distinct names, and the questions that some stand for. A gap gets its position."""
    if not header:
        width = max((len(cells) for cells in sample), default=1)
        return [PLAIN_COLUMN] if width <= 1 else [f"column {n}" for n in range(1, width + 1)], {}
    given, *lower = (cells for cells in header if cells is header[0] or not _is_import_ids(cells))
    wordings: Sequence[str] = ()
    for cells in lower:
        if _restates(given, cells) or _is_import_ids(header[-1]):
            wordings = cells
        else:
            given = _joined(given, cells)
    given = [""] * _lacks_first_name(given, sample) + [cell.strip() for cell in given]
    used = max(
        (i + 1 for cells in (given, *sample) for i, c in enumerate(cells) if c.strip()), default=1
    )
    columns = distinct([cell or f"column {n}" for n, cell in enumerate(given[:used], 1)])
    asked = zip(columns, wordings, strict=False)
    return columns, {c: q.strip() for c, q in asked if q.strip() and name_key(q) != name_key(c)}


def distinct(given: Sequence[str]) -> list[str]:
    """Return the names, with a repeated one as `name (2)`."""
    names: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for base in given:
        name = base
        while name in names:
            copies[base] += 1
            name = f"{base} ({copies[base] + 1})"
        names[name] = None
    return list(names)
