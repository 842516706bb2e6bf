"""Email and street addresses."""

import re
from collections.abc import Iterator

from arde.core.types import Span
from arde.text.personal.words import COMMON, MEASURES

_MAILBOX = r"(?<![\w.%+-])[\w.%+-]++(?:'[\w.%+-]++)?"
_PROVIDER = r"(?:gmail|googlemail|hotmail|outlook|yahoo|icloud|aol|proton(?:mail)?|gmx)\b"
_DOT = r"(?:\.| ?[(\[]dot[)\]] ?| dot )"
_HAS_AT = re.compile(r"[@＠]|\bat\b", re.IGNORECASE)
_EMAIL = re.compile(
    rf"""{_MAILBOX}(?:
        [@＠][\w-]++(?:\.[\w-]++)*\.[^\W\d_]{{2,}}
      | [ ]?[(\[]at[)\]][ ]?[\w-]++(?:{_DOT.replace(" ", "[ ]")}\w++)+
      | [ ]?[@＠][ ]{{0,5}}{_PROVIDER}(?:[ ]?[.,][ ]?com\b|(?:\.\w++)*)
      | [ ]at[ ]{_PROVIDER}(?:{_DOT.replace(" ", "[ ]")}(?:com?|net|uk|de|fr|me)\b)+
    )""",
    re.IGNORECASE | re.VERBOSE,
)

_CAPITALISED = r"[A-ZÀ-Þ][\w'’-]{0,30}"
_NOT_COMMON = rf"(?!(?i:{'|'.join(sorted(COMMON - {'new', 'old', 'first', 'great'}))})\b)"
_NOT_MEASURE = rf"(?!(?i:{'|'.join(sorted(MEASURES))})\b)"
_HOUSE = r"(?<![\w$£€.])\d{1,5}[A-Za-z]?(?:[-/]\d{1,5})?,? "
_FLAT = r"(?i:flat|apt\.?|apartment|unit|suite) #?\d{1,5}[a-zA-Z]?"
_STREETS = "street|st|road|rd|lane|ln|avenue|ave|boulevard|blvd|crescent|parkway|pkwy|hwy"
# "A 2 hour drive" and "5 stars way better" are no addresses, so these need their capitals.
_CAPITALISED_STREETS = (
    "Drive|Dr|Way|Close|Court|Ct|Place|Pl|Square|Terrace|Gardens|Grove|Hill|Row|Mews|Walk|Circle"
    "|Highway|Trail|Parade|Rise|Green|Park"
)
_UK_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}"
_POSTCODE = rf"(?:(?i:{_UK_POSTCODE})|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{{5}}(?:-\d{{4}})?)\b"
_TOWN = rf"{_NOT_COMMON}{_CAPITALISED}"
_AFTER_STREET = (
    rf"(?:\.?,? {_FLAT})?"
    rf"(?:(?:\.?,?\s{_TOWN}){{0,5}}?\.?,?\s{_POSTCODE}(?: {_TOWN})?|,\s{_TOWN}(?: {_TOWN})?)?"
)
_STREET = re.compile(
    rf"(?:\b{_FLAT},? )?(?:"
    rf"{_HOUSE}{_NOT_MEASURE}(?:"
    rf"(?:{_NOT_COMMON}[\w'’-]{{1,30}}\.? ){{1,3}}(?i:{_STREETS})"
    rf"|(?:{_NOT_COMMON}{_CAPITALISED} ){{1,3}}"
    rf"(?:{_CAPITALISED_STREETS}|{_CAPITALISED_STREETS.upper()})"
    rf"|(?i:rue|avenue|boulevard|chemin|allée|impasse|quai) (?:d[eu]s? |la |[dl]['’]){{0,2}}"
    rf"{_TOWN}(?: {_TOWN}){{0,2}})"
    rf"|\b(?:Calle|Avenida|Plaza|Rua|Via|Viale|Piazza) (?:d\w\w? |l\w\w? ){{0,2}}"
    rf"{_CAPITALISED}(?: {_CAPITALISED}){{0,2}},? \d{{1,4}}"
    rf"|\b{_CAPITALISED}(?:[ -]?[Ss]tra(?:ß|ss)e|[ -]?[Ss]tr\.|weg|gasse|platz|allee|straat|laan)"
    rf" \d{{1,4}}[a-z]?"
    rf"|\b(?i:p\.? ?o\.? box) \d{{1,6}}"
    rf")\b{_AFTER_STREET}"
    # Alone, a postcode must not be a model with its size, such as "S9 4GB".
    rf"|\b(?=\w+ \d){_UK_POSTCODE}\b(?<![GTM]B|MP|ST|ND|RD|TH|[AP]M|HD|HZ|HR)"
    rf"|\b(?i:post ?code|postal code|zip(?: ?code)?)(?: is|:)? (?P<code>{_POSTCODE})"
)
_DIGIT = re.compile(r"\d")


def email_addresses(text: str) -> Iterator[Span]:
    if _HAS_AT.search(text):
        yield from (found.span() for found in _EMAIL.finditer(text))


def street_addresses(text: str) -> Iterator[Span]:
    if _DIGIT.search(text):
        yield from (found.span(found.lastgroup or 0) for found in _STREET.finditer(text))
