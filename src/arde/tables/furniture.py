"""Rows among the reviews that are not reviews: totals, units, and the header said again."""

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from arde.tables.answers import is_answer
from arde.tables.cells import Line, is_numeric, spelling
from arde.tables.ratings import read_mark

log = logging.getLogger(__name__)

_COUNTED = r"(?:reviews|responses|respondents|rows|records|comments|count|ratings?|score)"
_TOTAL = re.compile(
    rf"(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totaal|totale)(?: (?:of )?{_COUNTED})?"
    rf"[\s:=(]*(?:\d[\d.,]*(?: {_COUNTED})?\)?)?"
)
# "Average" is also a verdict, and "North Total" could be a name.
_STATISTIC = re.compile(
    rf"(?:overall )?(?:average|avg|mean|median|count|overall)(?: {_COUNTED})?:?|.{{1,40}} total"
)
_COUNT = re.compile(rf"\d[\d.,]* {_COUNTED}")
_MOST_TOLD = 3


def without_furniture(
    name: str,
    lines: Iterable[Line],
    header: Sequence[Line],
    texts: Collection[int],
    numeric: Collection[int],
) -> Iterator[Line]:
    """Yield the other lines. `texts` and `numeric` are the positions of such columns."""
    headers = {spelling(line.cells) for line in header}
    first_names = {names[0] for names in headers if names}
    left_out, after_total = 0, False
    for index, line in enumerate(lines):
        if index == 0 and header and _is_units(line.cells, numeric):
            log.info("%s: %s gives units, and is left out.", name, line.place)
            continue
        first = next((cell.strip().casefold() for cell in line.cells if cell.strip()), "")
        is_header = first in first_names and spelling(line.cells) in headers
        after_total = not is_header and _is_total(first, line.cells, texts, numeric, after_total)
        if not (is_header or after_total):
            yield line
            continue
        left_out += 1
        if left_out <= _MOST_TOLD:
            kind = "repeats the header" if is_header else "is a total"
            log.info("%s: %s %s, and is left out.", name, line.place, kind)
    if left_out > _MOST_TOLD:
        log.info("%s: %s more such rows were left out.", name, f"{left_out - _MOST_TOLD:,}")


def _is_units(cells: list[str], numeric: Collection[int]) -> bool:
    """Return whether a row has only the likes of "$" and "(1-5)", above columns of numbers."""
    given = {i: cell for i, cell in enumerate(cells) if is_answer(cell)}
    return bool(given) and all(
        i in numeric and len(cell) < 15 and not is_numeric(cell) and not read_mark(cell)
        for i, cell in given.items()
    )


def _is_total(
    label: str, cells: list[str], texts: Collection[int], numeric: Collection[int], after: bool
) -> bool:
    rest = [(i, cell.strip().casefold()) for i, cell in enumerate(cells) if cell.strip()]
    is_sure = _TOTAL.fullmatch(label) is not None
    if not is_sure and not _STATISTIC.fullmatch(label):
        return False
    (position, _), *rest = rest
    if not all(is_numeric(cell) or _COUNT.fullmatch(cell) or cell == "-" for _, cell in rest):
        return False
    if position in numeric:
        return True
    has_number = bool(rest) or any(map(str.isdigit, label))
    is_subtotal = label.endswith(" total") and position not in texts
    return has_number and (is_sure or after or is_subtotal)
