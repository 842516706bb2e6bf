"""Finding the parts of a ticket, an email or a chat that are not the customer's own words."""

from collections.abc import Callable, Iterable, Sequence

from arde.core.record import LeftOut, Reason
from arde.core.types import Span
from arde.text.cleaning import clean
from arde.text.own_words.chats import other_turns
from arde.text.own_words.footers import footers
from arde.text.own_words.pieces import blank
from arde.text.own_words.replies import quoted_replies
from arde.text.own_words.signatures import signatures
from arde.text.sentences import trim

# Given what remains of a text and the parts that are left out so far, it returns further spans.
Boilerplate = Callable[[str, Sequence[LeftOut]], Iterable[Span]]

_RULES = (
    (Reason.QUOTED, quoted_replies),
    (Reason.AGENT, other_turns),
    (Reason.FOOTER, footers),
    (Reason.SIGNATURE, signatures),
)


def tidied(text: str) -> str:
    """Return the text cleaned, with a Windows line break as one and not two."""
    return clean(text.replace("\r\n", " \n"))


def find_left_out(text: str, boilerplate: Boilerplate | None = None) -> list[LeftOut]:
    """Return the parts to leave out, in text order. They do not overlap."""
    whole = rest = tidied(text)
    parts: list[LeftOut] = []

    def take(reason: Reason, spans: Iterable[Span]) -> str:
        own = [(a, b) for a, b in (trim(rest, *span) for span in spans) if a < b]
        parts.extend(LeftOut(start=a, end=b, reason=reason) for a, b in own)
        return blank(rest, own)

    for reason, rule in _RULES:
        rest = take(reason, rule(rest))
    if boilerplate:
        take(Reason.BOILERPLATE, boilerplate(rest, parts))
    return _joined(whole, parts)


def _joined(text: str, parts: list[LeftOut]) -> list[LeftOut]:
    joined: list[LeftOut] = []
    for part in sorted(parts, key=lambda part: part.start):
        last = joined[-1] if joined else None
        if last and (
            part.start < last.end
            or (part.reason is last.reason and not text[last.end : part.start].strip())
        ):
            last.end = max(last.end, part.end)
        else:
            joined.append(part)
    return joined


def own_words(text: str, parts: Iterable[LeftOut]) -> str:
    """Return the text with these parts blanked, so that the rest keeps its offsets."""
    return blank(text, [(part.start, part.end) for part in parts])
