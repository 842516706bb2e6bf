"""Phone, card, account and other long numbers, as against prices, dates, versions and models."""

import re
from collections.abc import Iterator

from arde.core.types import Span
from arde.text.personal.words import MEASURES

_LONG, _LONG_IN_GROUPS, _LABELLED = 7, 9, 5  # digits
_MONEY = (
    r"[$£€¥₹₩₦]|\b(?:usd|gbp|eur|inr|rs|rp|idr|vnd|ngn|kr|dollars?|pounds?|euros?|rupees?|yen)\b"
)
_AMOUNT = r"(?:[1-9]\d{0,2}(?:[ ]\d{3}){1,2}|[1-9]\d{0,8})(?!\d)"
_DATE = r"(?:\d\d?[./-]\d\d?[./-](?:19|20)?\d\d|(?:19|20)\d\d[./-]\d\d?[./-]\d\d?)"
_YEAR = r"(?:19|20)\d\d"

# These have a shape of their own, which would otherwise pass for a date or a version.
_SHAPED = re.compile(
    r"""(?<![\w.])(?:
        (?:1\.)?\d{3}\.\d{3}\.\d{4} | 0\d{1,4}(?:\.\d{2,4}){3,4} | 0\d{2,4}[./][ ]?\d{6,8}
      | 0\d{2,4}\.\d{3,4}\.\d{3,4} | \d{4}(?:[./,]\d{4}){3} | \d{3}\.\d{3}\.\d{3}-\d\d
      | [A-Z]{2}\d\d(?:[ ][A-Z\d]{4})(?:[ ](?=[A-Z]*\d)[A-Z\d]{4}){2,6}(?:[ ]\d{1,3})?
      | [A-Z]{2}[ ]?\d\d[ ]?\d\d[ ]?\d\d[ ]?[A-D]
    )(?!\w|\.\d)
    | (?i:\bsort[ ]?code)(?:[ ]is|:)?[ ](?P<sort_code>\d\d[ -]?\d\d[ -]?\d\d)\b
    | (?i:\b(?:card|account|number)[ ](?:that[ ])?end(?:ing|s)(?:[ ]in|[ ]with)?
        | \blast[ ](?:4|four)(?:[ ]digits)?(?:[ ]are|:)? | [*x]{4}
      )[ ]?(?P<last_four>\d{4})\b
    | (?i:\b(?:cv[vc]|pin(?:[ ]code|[ ]number)?))(?:[ ]is|:)?[ ](?P<secret>\d{3,6})\b
    | (?i:\b(?:account|acct|order|booking|customer|member(?:ship)?|policy|ticket|case|invoice
            |tracking|passport|licen[cs]e|confirmation|claim|serial)
        [ ]?(?:number|no\.?|ref(?:erence)?|id|\#) | \bref(?:erence)?(?:[ ]number|[ ]no\.?)?
      )(?:[ ]is|[ ]was|[:.])?[ ]?\#?(?P<reference>(?=[A-Z-]{0,12}\d)[A-Z\d][A-Z\d-]{5,40})\b
    """,
    re.VERBOSE,
)
_HARMLESS = re.compile(
    rf"""
      (?:{_MONEY})\.?[ ]?{_AMOUNT}(?:[ ]?-[ ]?{_AMOUNT}(?![ -]\d))?
    | (?<![\d-])(?<!\d[ ]){_AMOUNT}(?:[ ]?-[ ]?{_AMOUNT})?
        [ ]?(?:{_MONEY}|(?:{"|".join(sorted(MEASURES))})\b)
    | (?<![\d./-]){_DATE}(?:-{_DATE})?(?:T\d\d)?(?![./-]?\d)
    | (?<!\d)(?<!\d{{3}}-)(?:\d{{1,3}}|[1-9]\d{{3}})(?:[.:]\d{{1,8}}|,\d{{2,3}})+(?!\d)
    | (?<![\d-])(?<!\d[ ]){_YEAR}(?:[ ]?-[ ]?{_YEAR}|(?:[ ]{_YEAR})+)(?![ -]?\d)
    | \b(?:version|build|firmware|model|error|error[ ]code)(?:[ ]number|[ ]no\.?)?:?[ ]
        (?![a-z]+\b)[\w.-]{{1,20}}+(?![ ]\d)
    | \b0x[\da-f]{{1,8}}\b | \bKB\d{{7}}\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GROUPS = re.compile(r"[+(]{0,2}(?<!\w)\d+(?:(?:[ ]?[-–][ ]?|\)[ -]?| ?\(| {1,2})\d+)*(?!\w)")
_CODE = re.compile(r"[A-Za-z\d]++(?:-[A-Za-z\d]++)*+")
_LABEL = re.compile(
    r"(?:\b(?:account|acct|a/c|card|order|booking|ticket|invoice|ref|reference|id|number|phone"
    r"|mobile|cell|tel|call(?: me)?(?: back)?(?: on| at)?|otp)(?: is| was| no)?[.:]?|#) ?#?$",
    re.IGNORECASE,
)
_INTERNATIONAL = re.compile(r"\+\d[\d ()./-]{6,28}")
_THREE_DIGITS = re.compile(r"\d(?:\D{0,3}\d){2}")


def long_numbers(text: str) -> Iterator[Span]:
    if not _THREE_DIGITS.search(text):
        return
    yield from _international_phones(text)
    yield from (found.span(found.lastgroup or 0) for found in _SHAPED.finditer(text))
    rest = _HARMLESS.sub(lambda found: "\n" * len(found[0]), text)
    for found in _GROUPS.finditer(rest):
        if _is_long(found[0], before=rest[max(0, found.start() - 30) : found.start()]):
            start, end = found.span()
            yield start + (found[0][0] == "(" and ")" not in found[0]), end
    for found in _CODE.finditer(rest):
        if len(found[0]) > _LONG and not found[0].replace("-", "").isdecimal():
            runs = list(map(len, re.findall(r"\d+", found[0])))
            if sum(runs) >= _LONG_IN_GROUPS or max(runs, default=0) >= _LONG:
                yield found.span()


def _international_phones(text: str) -> Iterator[Span]:
    for candidate in _INTERNATIONAL.finditer(text):
        from phonenumbers import Leniency, PhoneNumberMatcher

        for phone in PhoneNumberMatcher(candidate[0], None, Leniency.POSSIBLE):
            yield candidate.start() + phone.start, candidate.start() + phone.end


def _is_long(number: str, before: str) -> bool:
    groups = re.findall(r"\d+", number)
    digits = "".join(groups)
    if len(digits) < _LABELLED:
        return False
    if _LABEL.search(before) and max(map(len, groups)) > 2:
        return True
    is_round = all(group.endswith("00") for group in groups[1:] or groups)
    if len(digits) <= _LONG_IN_GROUPS and digits[0] != "0" and (is_round or groups == [*digits]):
        return False
    # "3080 3090" is two models, and "555-0142" one number.
    is_joined = max(map(len, number.split())) >= _LONG or digits[0] == "0"
    return len(digits) >= (_LONG if is_joined else _LONG_IN_GROUPS)
