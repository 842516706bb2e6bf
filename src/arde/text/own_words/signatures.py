"""The closing, name and contact details under a message."""

import re
from collections.abc import Iterator, Sequence

from arde.core.types import Span
from arde.text.own_words.pieces import FIRST_PERSON, Piece, lines_of

_MOST_LINES, _LINE_CHARS = 12, 160
_CLOSING = re.compile(
    r"(?:(?P<formal>(?:(?:with|very|kind|kindest|best|warm|warmest|many|thanks|and|&) )*"
    r"(?:regards|rgds)|(?:best|warm) wishes|(?:yours )?(?:sincerely|faithfully)(?: yours)?"
    r"|yours truly|respectfully|(?:mit )?(?:freundlichen?|viele|beste|liebe) grü(?:ß|ss)en?"
    r"|(?:bien )?cordialement|(?:un )?saludos?(?: cordiales)?|atentamente|atenciosamente"
    r"|(?:cordiali|distinti) saluti|met vriendelijke groet(?:en)?|--)"
    r"|(?:many )?thanks(?: again| in advance)?|thank you|cheers|(?:all the )?best|yours)"
    r"(?:(?P<comma>,)|[.!])?(?: (?P<name>.+))?",
    re.IGNORECASE,
)
_CONTACT = re.compile(r"\w@\w|www\.|https?://|\d[\d ().-]{7}\d| \| ")
POSTSCRIPT = re.compile(r"\W*(?:p\.? ?p?\.?s|edit|update|also|btw|by the way)\b", re.IGNORECASE)
_DEVICE = re.compile(
    r"(?:^ *|(?<=[.!?] ))(?:Sent (?:from|via|with|using) (?:my |the )?(?:[\w+-]+ ){0,3}?"
    r"(?i:i?phone|ipad|android|galaxy|smartphone|mobile|tablet|device|outlook|g?mail|blackberry)"
    r"(?: for \w+(?: \d+)?| smartphone| device| app)?|Get Outlook for \w+"
    r"|Von meinem \w+ gesendet|Envoyé de mon \w+|Enviado des?de mi \w+)"
    r"(?:[,. -]{1,3}(?i:(?:so )?(?:please )?(?:excuse|forgive|pardon|apolog|sorry))[^.\n]{0,60})?"
    r"(?:\.| *$)",
    re.MULTILINE,
)


def signatures(text: str) -> Iterator[Span]:
    yield from (found.span() for found in _DEVICE.finditer(text))
    lines = lines_of(text)
    for index, line in enumerate(lines[1:], 1):
        below = lines[index + 1 : index + _MOST_LINES]
        closing = _CLOSING.fullmatch(line.text[:_LINE_CHARS])
        if closing is None:
            # Many sign with no closing: a name, and soon after it a number or an address.
            details = _details(below) if line.breaks > 1 and _is_name(line.text, 2) else []
            if any(_is_contact(detail.text) for detail in details):
                yield from (part.span for part in (line, *details))
            continue
        name = closing["name"] or (below[0].text if below else "")
        details = _details(below)
        # "Thanks" and "Great Service" on two lines are no signature.
        is_clear = closing["formal"] or closing["comma"] or len(details) > 1
        if (is_clear and _is_name(name)) or (closing["formal"] and not name):
            yield from (part.span for part in (line, *details))


def _is_name(line: str, least: int = 1) -> bool:
    words = re.split("[,|(]", line)[0].split()
    spelt = (w for w in words if w not in ("de", "van", "von", "der", "da", "di", "x", "xx"))
    return (
        least <= len(words) <= 4
        and _is_title(line)
        and all(re.fullmatch(r"[^\W\d][\w.'-]*", word) and word[0].isupper() for word in spelt)
        and not (line.isupper() and len(line) > 4)
    )


def _is_title(line: str) -> bool:
    """Return whether a line is written as a name, a post or an address is."""
    words = re.findall(r"[^\W\d_]{4,}", line)
    return not line.endswith(("!", "?")) and all(word[0].isupper() for word in words)


def _is_contact(line: str) -> bool:
    plain = [word for word in line.split() if word.isalpha() and word.islower()]
    return _CONTACT.search(line) is not None and len(plain) < 3


def _details(lines: Sequence[Piece]) -> list[Piece]:
    """Return the lines up to the first with which the writer may be going on."""
    details = []
    for line in lines:
        text = line.text
        if len(text) > _LINE_CHARS or POSTSCRIPT.match(text) or FIRST_PERSON.search(text):
            break
        is_shouted = text.isupper() and len(text.split()) > 2
        if not (_is_contact(text) or (_is_title(text) and not is_shouted)):
            break
        details.append(line)
    return details
