"""The earlier messages that an email quotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from arde.core.types import Span
from arde.text.own_words.pieces import Piece, lines_of

_HEADER_LINES, _LINE_CHARS = 7, 250  # as much as the library needs to see
_HEADER = re.compile(r"\*?(?P<name>[\w-]{1,12}(?: \w{2,4})?) ?:\*? ?")
_SUBJECT = re.compile(r"\*?Subject:\*? *+(?!re:)", re.IGNORECASE)
_RULE = re.compile(r"[-_]{3}")
# "On the receipt the waiter wrote:" has no date or address, so it introduces no email.
_DATED = re.compile(r"\w@\w|\d:\d\d|\b20\d\d\b|\d/\d\d?/\d")
_WROTE = re.compile(r"\w@\w.*:$|\b(?:wrote|writes|said|ha scritto|napisał\S*) ?:$")
# What is left of these markers in an export that has lost its line breaks, or a help desk's own.
_REST_IS_QUOTED = re.compile(
    r"\bOn (?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:\d\d?\b|[A-Z][a-z]{2,8} \d)"
    r"(?:(?![.!?] [A-Z]).){0,120}?(?:\d:\d\d|\w@\w).{0,120}? wrote:(?= *[^\s])"
    r"|(?<=\S )-{3,9} ?Original [Mm]essage ?---"
    r"|\bFrom: .{1,120}? (?:Sent|Date): .{1,80}? (?:To|Subject): "
    r"|(?:[#=-][ #=-]{1,20}|(?m:^))(?i:(?:please )?(?:(?:type|write) your )?reply above this line)"
)
_PASSED_ON = re.compile(
    r"\W*(?:(?:fyi|fwd?|(?:please )?see below|forwarding(?: this)?)\W*)*", re.IGNORECASE
)


def quoted_replies(text: str) -> Iterator[Span]:
    if "<blockquote" in text:
        start, end = text.find("<blockquote"), text.rfind("</blockquote>")
        yield start, end + len("</blockquote>") if end > start else len(text)
    lines = lines_of(text)
    marker = _REST_IS_QUOTED.search(text)
    if marker:
        yield marker.start(), len(text)
        lines = lines_of(text[: marker.start()])
    yield from _marked(lines)
    own_from, index = 0, 0
    while index < len(lines):
        kind, length = _opening(lines, index)
        if not kind:
            index += 1
            continue
        opening, index = lines[index : index + length], index + length
        if kind == "forward" and _PASSED_ON.fullmatch(text, own_from, opening[0].start):
            # With nothing said above it, this message is itself the customer's.
            for line in opening:
                subject = _SUBJECT.match(text, line.start)
                yield line.start, subject.end() if subject else line.end
            own_from = opening[-1].end
        elif index < len(lines) and lines[index].text.startswith((">", "<blockquote")):
            yield opening[0].start, opening[-1].end  # an answer may follow the marked lines
        else:
            yield opening[0].start, len(text)
            return


def _opening(lines: Sequence[Piece], index: int) -> tuple[str | None, int]:
    """Return "reply" or "forward" if a message's header starts at this line, and its lines."""
    window = [line.text[:_LINE_CHARS] for line in lines[index : index + _HEADER_LINES]]
    first = window[0]
    if first.startswith(">"):
        return None, 0
    if _is_intro(first):
        return "reply", 1
    may_wrap = len(window) > 1 and not (first.endswith((".", "!", "?")) or _is_intro(window[1]))
    if may_wrap and _is_intro(f"{first} {window[1]}"):
        return "reply", 2
    if len(window) < 2 or not (_RULE.match(first) or _HEADER.match(first) or first.endswith(":")):
        return None, 0
    found = _unwrapped(window)
    # A flight's review may have From, To and Date, but has no subject or address.
    is_email = "from" in found and ("subject" in found or "@" in found["from"])
    is_named = first.startswith("---") and found.get("type") == "forward"
    if "text_top" in found or not (is_email or is_named):
        return None, 0
    values = tuple(value for name, value in found.items() if name not in ("type", "text") and value)

    def is_header(line: str) -> bool:
        name = _HEADER.match(line)
        return name is not None and any(value.startswith(line[name.end() :]) for value in values)

    if _HEADER.match(first) and not is_header(first):
        return None, 0  # the library passes over names that it does not know, such as "Problem:"
    return "forward", 1 + len(list(takewhile(is_header, window[1:])))


def _is_intro(line: str) -> bool:
    return bool(
        line.endswith(":") and _DATED.search(line) and _unwrapped([line]).get("type") == "reply"
    )


def _unwrapped(lines: Sequence[str]) -> dict[str, str]:
    import quotequail

    found: dict[str, str] | None = quotequail.unwrap("\n".join(lines))
    return found or {}


def _marked(lines: Sequence[Piece]) -> Iterator[Span]:
    """Yield the lines that start with ">", unless that is a reviewer's bullet."""
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.text.startswith(">"))]
    is_reply = False
    for number, run in enumerate(runs):
        if not run[0].text.startswith(">"):
            continue
        above = runs[number - 1][-1] if number else None
        intro = above.text[-_LINE_CHARS:] if above else ""
        is_dated = intro.endswith(":") and _DATED.search(intro) is not None
        if is_dated or _WROTE.search(intro) or _is_intro(run[0].text[:_LINE_CHARS]):
            is_reply = True
            if above and is_dated and _WROTE.search(intro):
                yield above.span
        is_prose = any(re.match(r">[ >].*[.!?]$", line.text) for line in run)
        if is_reply or (is_prose and len(runs) > 1 and not intro.endswith(":")):
            yield run[0].start, run[-1].end
