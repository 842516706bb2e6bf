"""Finding the column that dates the reviews, and reading its cells."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from arde.tables.answers import is_answer
from arde.tables.table import cell_text, name_words

if TYPE_CHECKING:
    from dateutil.parser import parser

_YEARS = range(1971, 2201)  # neither a missing year nor a filler for "no date"
_FIRST_REVIEW_YEAR = 1995
_COMPARED_CELLS = 60
# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = """
    jan january januar janvier janv enero ene gennaio gen janeiro januari
    feb february februar février févr febrero febbraio fevereiro fev februari
    mar march märz mär mrz mars marzo março maart mrt
    apr april avril avr abril abr aprile
    may mai mayo maggio mag maio mei
    jun june juni juin junio giugno giu junho
    jul july juli juillet juil julio luglio lug julho
    aug august août agosto ago augustus
    sep sept september septembre septiembre settembre set setembro
    oct october oktober okt octobre octubre ottobre ott outubro out
    nov november novembre noviembre novembro
    dec december dezember dez décembre déc diciembre dic dicembre dezembro
"""
_DATE_NAME = re.compile(
    r"(?<!up)(?<!candi)dat(?:e|um)|fecha|timestamp|created|posted|submitted|published|recorded"
    r"|\b(?:time|datetime|when|month|day|at|updated|modified)\b"
)
_OF_THE_REVIEW = re.compile(r"review|creat|post|submi|publish|record|written|feedback")
_OF_SOMETHING_ELSE = re.compile(
    r"repl|respon|owner|developer|updat|modif|edit|scrap|crawl|export|order|purchas|deliver|ship"
    r"|milestone|\b(?:due|closed|solved|resolved|assigned)\b"
)
_NEVER = re.compile(
    r"birth|geburt|naissance|nacimiento|version|duration|expir|regist|sign ?up"
    r"|\b(?:dob|born|age|build|release|firmware|spent|taken|elapsed|wait\w*|since|joined|hired?"
    r"|(?:user|author|account|member) created)\b"
)
_MOMENT = "date|stamp|created|posted|modified|updated"
_AMOUNT = re.compile(r"\b(?:id|ms|secs?|seconds|minutes|hours|days|count|total|to|per|on|in)\b")

# After a whole date. The parser would take the 11.35 of "24-02-2015 11.35" for more of the date.
_TIME = re.compile(
    r"(\d[-/.]\d\d?[-/.]\d{1,4}|[^\W\d]\.? (?:\d\d?,? )?\d{4}),?(?: (?:at|um|à|a las|-))?"
    r"[ T]\d\d?[.:h]\d\d\b.*"
)

_BEFORE = re.compile(  # a weekday or a time, which would hide whether the day comes first
    r"^(?:[^\W\d]{2,10}\.?,? )?(?:\d\d?[.:]\d\d(?::\d\d)?(?: ?[ap]m)?,? )?"
    r"(?=\d\d?[-/.]\d\d?[-/.]\d\d)",
    re.IGNORECASE,
)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class Readings(NamedTuple):
    """A cell's date under each order. They differ only for the likes of 03/04/2026."""

    day_first: date | None
    month_first: date | None


NO_DATE = Readings(None, None)


def _from_number(number: float) -> date | None:
    if 30_000 < number < 80_000:  # Excel's count of days
        return date(1899, 12, 30) + timedelta(days=int(number))
    seconds = number / 1000 if number > 1e11 else number
    return date(1970, 1, 1) + timedelta(seconds=seconds) if 5e8 < seconds < 5e9 else None


@cache
def _parser() -> "parser":
    from dateutil.parser import parser, parserinfo

    class Words(parserinfo):
        MONTHS: Any = tuple(tuple(line.split()) for line in _MONTHS.strip().splitlines())
        JUMP: Any = (*parserinfo.JUMP, "de")

    return parser(Words())


@lru_cache(maxsize=1 << 14)  # many times of day share a date
def _parse(text: str, day_first: bool) -> date | None:
    try:
        day = _parser().parse(text, datetime.min, ignoretz=True, dayfirst=day_first).date()
    except (ValueError, ArithmeticError):
        return None
    return day if day.year in _YEARS else None


def read_date(value: Any) -> Readings:
    return _read(cell_text(value).strip()[:100])


@lru_cache(maxsize=1 << 16)
def _read(text: str) -> Readings:
    # Less the words around it, as in "Reviewed in Spain on …" and "… GMT+0100 (CET)".
    text = re.sub(r"^\D*(?:\b(?:on|vom|am|le|el|il|em|op)|:) | \(.*\)$", "", text)
    text = re.sub(r"^\D*(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일].*", r"\1-\2-\3", text)
    text = re.sub(r"^1(?:er|º|°) ", "1 ", text)
    text = _BEFORE.sub("", _TIME.sub(r"\1", text))
    text = re.sub(r"^([^\W\d]+)(?:-| ?['’])(\d\d)$", r"\1 20\2", text)  # Excel's "Jan-26"
    if lead := re.match(r"(\d\d?)[-/.] ?\d\d?[-/.]", text):
        # The parser swaps day and month where it must, which would hide the column's order.
        first, dmy, mdy = int(lead[1]), _parse(text, True), _parse(text, False)
        return Readings(
            dmy if dmy and dmy.day == first else None, mdy if mdy and mdy.month == first else None
        )
    is_count = re.fullmatch(r"(?!\d{8}$)\d+(?:\.\d+)?", text)
    found = _from_number(float(text)) if is_count else _parse(text, False)
    return Readings(found, found)


def is_date_name(column: str) -> bool:
    words = name_words(column)
    return bool(_DATE_NAME.search(words)) and not _NEVER.search(words)


def _holds_dates(column: str, cells: list[str]) -> bool:
    words, named = name_words(column), is_date_name(column)
    if _NEVER.search(words):
        return False

    def is_date(cell: str) -> bool:
        if re.fullmatch(r"\d+(?:\.\d+)?", cell):
            # An id, a price or a duration, unless the name says otherwise.
            is_days = float(cell) < 80_000
            if not named or (is_days and not re.search("date|datum|fecha|month|day", words)):
                return False
            if _AMOUNT.search(words) and not re.search(_MOMENT, words):
                return False
        elif not named and re.fullmatch(r"\d\.\d\d?\.\d\d?|\d\d\.\d\.\d\d?", cell):  # a version
            return False
        day = max(filter(None, read_date(cell)), default=None)
        return day is not None and day.year >= _FIRST_REVIEW_YEAR

    cells = cells[:: len(cells) // _COMPARED_CELLS + 1]
    dated = sum(is_date(cell) for cell in cells if any(map(str.isdigit, cell[:100])))
    return dated > (0.5 if named else 0.9) * len(cells)


def find_date_column(sample: Sequence[Mapping[str, Any]]) -> str | None:
    """Return the column that best dates the reviews: never a birth date, duration or version."""
    dated = {}
    for column in dict.fromkeys(key for fields in sample for key in fields):
        cells = [text for fields in sample if is_answer(text := cell_text(fields.get(column)))]
        if _holds_dates(column, [cell.strip() for cell in cells]):
            dated[column] = len(cells)

    def doubt(column: str) -> tuple[int, ...]:
        words = name_words(column)
        elsewhere, own = _OF_SOMETHING_ELSE.search(words), _OF_THE_REVIEW.search(words)
        is_sparse = dated[column] * 2 < max(dated.values())
        # `created_at` is the row's own, and `milestone.created_at` another thing's.
        return is_sparse, bool(elsewhere), not is_date_name(column), not own, column.count(".")

    return min(dated, key=doubt, default=None)


def settle_order(column: Collection[Readings]) -> DateOrder | None:
    """The one order that the whole column allows, or None if it leaves that open or allows none."""
    day_first = any(cell.day_first and not cell.month_first for cell in column)
    month_first = any(cell.month_first and not cell.day_first for cell in column)
    if day_first != month_first:
        return DateOrder.DAY_FIRST if day_first else DateOrder.MONTH_FIRST
    return (
        DateOrder.DAY_FIRST if all(cell.day_first == cell.month_first for cell in column) else None
    )
