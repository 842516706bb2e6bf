"""Finding the header's row: the one that is unlike the cells below it, and reads as names."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from arde.tables import names
from arde.tables.answers import is_answer
from arde.tables.cells import Line, filled, is_numeric, spelling
from arde.tables.table import name_key
from arde.tables.text_column import word_count

_SEARCHED_ROWS = 40
_COMPARED_ROWS = 40
_MOST_NOTES = 5  # sentences in a preamble
_CODE = re.compile(r"[^\s\d]{0,40}\d\S{0,40}")  # such as BK410
_TO_THE_READER = re.compile(r"\b(?:your?|we|us|our|any(?:thing)?|what|how|please)\b", re.IGNORECASE)
_OPINION = re.compile(
    r"\b(?:i|my|very|too|so|not|no|is|was|good|great|nice|fine|ok(?:ay)?|bad|poor|slow|fast|rude"
    r"|love[dl]?y?|best|worst|excellent|perfect|amazing|awesome|fantastic|superb?|brilliant|awful"
    r"|terrible|horrible|useless|rubbish|delicious|tasty|friendly|helpful|clean|dirty|noisy|cheap"
    r"|expensive|overpriced|broken|buggy|wonderful|disappoint\w+|recommended|avoid|meh|thanks)\b",
    re.IGNORECASE,
)


class Signs(NamedTuple):
    """How a row compares with those below it."""

    width: int
    spans_table: bool
    over_numbers: int  # words at the top of a column of numbers, dates or codes
    like_data: int  # numbers above numbers, and values that come again in their column
    names_text: bool
    familiar: bool  # half of its cells have words that headers have
    is_review: bool  # its cell in the wordiest column reads as one
    is_bare_name: bool  # that cell is one word or a name for text, above sentences

    @property
    def could_be_header(self) -> bool:
        if not self.spans_table:
            return False
        if self.like_data:  # but a header may name a column "2025"
            return self.names_text or self.over_numbers > self.like_data
        if self.is_review:
            return self.over_numbers > 1 or (self.over_numbers > 0 and self.familiar)
        return bool(self.over_numbers or self.names_text or self.familiar or self.is_bare_name)


def names_text(cells: Sequence[str], wanted: Sequence[str]) -> bool:
    """Return whether a row has a cell that names a text column."""
    keys = set(map(name_key, wanted))
    return any(
        names.is_text_name(cell) or name_key(cell) in keys
        for cell in filled(cells)
        if len(cell) < 500 and not cell.endswith((".", "!"))
    )


def _is_prompt(cell: str) -> bool:
    """Return whether a cell asks the customer something, which a customer's question does not."""
    asks = cell.endswith(("?", ":")) or re.match(
        r"please (?:tell|describe|share)|tell us", cell, re.I
    )
    own_words = re.search(
        r"\b(?:i|my|me)\b|^(?:does|is|will) it\b|^why (?:is|does|can|do you keep)", cell, re.I
    )
    return bool(asks and len(cell) < 200 and _TO_THE_READER.search(cell) and not own_words)


def _reads_as_review(cell: str) -> bool:
    if _is_prompt(cell):
        return False
    return cell.endswith((".", "!")) or word_count(cell) > 5 or bool(_OPINION.search(cell[:200]))


def signs(cells: Sequence[str], below: Sequence[Sequence[str]], wanted: Sequence[str]) -> Signs:
    own, spelt = [cell.strip() for cell in cells], spelling(cells)
    below = [row for row in below[:_COMPARED_ROWS] if spelling(row) != spelt]
    columns = [filled(column) for column in zip_longest(*below, fillvalue="")]
    over_numbers = over_choices = like_data = 0
    for cell, column in zip(own, columns, strict=False):
        numbers = sum(map(is_numeric, column))
        of_numbers = numbers > 0 and numbers >= 0.6 * sum(map(is_answer, column))
        if is_numeric(cell):
            like_data += of_numbers
        elif cell in column[1:] or column[:2] == [cell]:  # a second header row may repeat a name
            like_data += 1
        elif is_answer(cell):
            of_codes = len(column) > 1 and all(map(_CODE.fullmatch, column))
            over_numbers += of_numbers or (of_codes and not _CODE.fullmatch(cell))
            over_choices += 0 < len(set(column)) * 3 <= len(column)
    words = [sum(map(word_count, column[:10])) / max(1, len(column[:10])) for column in columns]
    wordiest = words.index(max(words)) if words else 0
    top = own[wordiest] if wordiest < len(own) else ""
    widths = sorted(len(filled(row)) for row in below)
    given = filled(own)
    width = len(given) + (len(own) > 1 and not own[0] and bool(own[1]))  # pandas' unnamed index
    familiar = [c for c in given if _is_prompt(c) or names.is_familiar(c)]
    if len(given) == 1:  # "Product arrived late" has such a word too
        familiar = [c for c in familiar if _is_prompt(c) or names.hints_at_text(c) or " " not in c]
    is_name = (
        len(top.split()) == 1 or over_choices > 1 or (over_choices and names.hints_at_text(top))
    )
    return Signs(
        width=width,
        spans_table=width * 2 > min(widths[len(widths) // 4] if widths else 1, 6),
        over_numbers=over_numbers,
        like_data=like_data,
        names_text=names_text([top] if like_data else own, wanted),
        familiar=len(familiar) * 2 >= len(given) > 0,
        is_review=_reads_as_review(top),
        is_bare_name=bool(is_name) and max(words, default=3) >= 3 and is_answer(top),
    )


def find_header(lines: Sequence[Line], wanted: Sequence[str]) -> int | None:
    """Return the header's index among non-empty lines, or None where the data starts at once.

    Titles and preambles can look like headers, so a later row displaces an earlier one, until
    the reviews begin.
    """
    rows = [line.cells for line in lines]
    best: tuple[int, Signs] | None = None
    reviews = 0
    for index, cells in enumerate(rows[:_SEARCHED_ROWS]):
        if best and spelling(cells) == spelling(rows[best[0]]):
            break
        if index == 0 and len(cells) > 1 and filled(cells) == _positions(len(filled(cells))):
            return 0  # pandas numbers the columns that have no names
        own = signs(cells, rows[index + 1 :], wanted)
        # An empty line ends a preamble, but it may also stand between a header and its rows.
        after_gap = index > 0 and _ends_at(lines[index - 1]) + 1 < lines[index].number
        if best and best[0] == index - 1 and best[1].names_text:
            after_gap = after_gap and (own.familiar or own.over_numbers > 0)
        is_lone_row = index == len(rows) - 1 and best is not None and not after_gap
        earlier = best[1] if best else None
        if own.could_be_header and not is_lone_row and _displaces(own, earlier, after_gap, reviews):
            best, reviews = (index, own), 0
        elif own.spans_table and (own.is_review or (own.like_data > 1 and own.width > 2)):
            reviews += 1
        if reviews > _MOST_NOTES:
            break
    return best[0] if best else None


def _ends_at(line: Line) -> int:
    return line.number + sum(cell.count("\n") for cell in line.cells)


def _positions(count: int) -> list[str]:
    return [str(position) for position in range(count)]


def _displaces(own: Signs, earlier: Signs | None, after_gap: bool, reviews: int) -> bool:
    if reviews:  # or notes in a preamble, which only a sure header shows them to be
        return own.names_text and (after_gap or own.over_numbers > 0) and not own.like_data
    if earlier is None or (own.width > earlier.width and not earlier.names_text):
        return True
    if own.names_text:
        is_as_sure = own.over_numbers > 0 or not earlier.over_numbers
        return after_gap or (is_as_sure and (own.width > 1 or not earlier.names_text))
    return after_gap or (own.over_numbers > 0 and (own.familiar or not earlier.familiar))


def is_one_column(rows: Sequence[Sequence[str]], wanted: Sequence[str]) -> bool:
    """Return whether these cells are really one review a line, cut at its own punctuation."""
    split = [cells for cells in rows if len(cells) > 1]
    headers = (cells for cells in split[:10] if len(cells) >= len(rows[0]))
    if any(names_text(cells, wanted) for cells in headers):
        return False
    if len(split) * 2 <= len(rows):
        return True
    # In prose a space follows the comma; between cells it seldom does.
    spaced = sum(all(cell.startswith(" ") for cell in cells[1:]) for cells in split)
    numbered = sum(any(map(is_numeric, cells)) for cells in split)
    lone_header = len(rows[0]) == 1 and names_text(rows[0], wanted)
    return numbered * 2 < len(split) and (lone_header or spaced * 2 > len(split))
