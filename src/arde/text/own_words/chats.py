"""The turns of agents and bots in a chat's transcript, and a business's answer under a review."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from arde.core.types import Span

_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ ,T]{1,2}"
_TIME = rf"[\[(]?(?:{_DATE})?\d\d?:\d\d(?::\d\d)?Z?(?: ?[AaPp][Mm])?[\])]?"
_ROLE = "Agent|Advis[eo]r|Assistant|Bot|Chatbot|Operator|Customer|Client|Caller|User|Visitor"
_LABEL = re.compile(
    rf"^ {{0,20}}(?P<time>{_TIME}[ -]{{1,3}})?(?:[\[<](?P<bracketed>\w[\w ]{{0,30}})[\]>]:?"
    rf"|\**(?P<name>[^\W\d](?:[\w.'#-]| (?! )){{0,40}}?(?: ?[\[(][^\W\d][\w ]{{0,20}}[\])])?)"
    rf"(?: {{0,2}}(?P<late>{_TIME})(?: ?:| *$)|\** ?:(?!//)\**))"
    # An export may have lost its line breaks.
    rf"|(?<=[ |])(?<!Customer )(?:{_TIME} )?(?P<inline>{_ROLE}|{_ROLE.upper()}):",
    re.MULTILINE,
)
_CUSTOMER = re.compile(
    r"(?:web |end[ -]?)?(?:customer|cust|client|caller|user|visitor|guest|patient|member|requester"
    r"|buyer|human|me|kunde|kundin|cliente|klant)"
    r"(?:[ _#]*\d+| ?[\[(].*)?"
    r"|customer (?!serv|supp|care|succ|exp|rel|sat|focus|id\b|n[ou])(?-i:[A-Z][a-z]+)"
    r"|.*[\[(](?:customer|client|user|visitor|guest)[\])]",
    re.IGNORECASE,
)
_AGENT = re.compile(
    r"\b(?:agente?|\w*bot|assistant|advis[eo]r|operator|rep|representative|csr|ai|system|staff"
    r"|support|help ?desk|admin|team|seller|customer (?:service|care)|mitarbeiter|conseiller"
    r"|(?:response|reply) from|(?:owner|developer|management|business)'?s? (?:response|reply))\b",
    re.IGNORECASE,
)
_HEADING = re.compile("staff|system|team|seller|admin|customer service", re.IGNORECASE)
# What people write before a colon in the middle of their turn.
_FIELD = re.compile(
    r"\b(?:problem|issue|error|note|order|reason|subject|ps|edit|update|example|question|message"
    r"|pros|cons|details?|description|steps?|result|status|name|number|date|email|phone|also)\b",
    re.IGNORECASE,
)
_SERVES = re.compile(
    r"(?:^|[.!?,] )\s{0,9}(?:(?:how|what) (?:can|may) (?:I|we) (?:help|assist|do for)|welcome to"
    r"|thank(?:s| you) for (?:contact|reach|call|chat|your (?:\w+ )?(?:review|feedback))"
    r"|(?:I|we)(?:'m|'re| am| are) (?:\w+ )?(?:sorry (?:to hear|(?:that )?you|for the)"
    r"|happy to help)|sorry (?:to hear|for the (?:\w+ )?(?:wait|inconvenience))"
    r"|(?:I|we) apologi[sz]e for|let me (?:check|look)|(?:is there )?anything else (?:I|we) can)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r".*[.!?] *(?:\n|$)|(?:\S+ ){2}\S")
_EVENT = re.compile(
    rf"^[ *]{{0,20}}(?:{_TIME}[ *]{{0,9}})?(?:(?:[\w.]+ ){{1,3}}(?:has )?(?:joined|left) the "
    r"(?:chat|conversation)|(?:Chat|Conversation) (?:started|ended|closed|transferred)"
    r"(?:(?: on| at| by| to|:) .{0,50})?)[ .*]*$",
    re.MULTILINE,
)


class _Turn(NamedTuple):
    speaker: str
    start: int
    said_from: int
    is_timed: bool


def other_turns(text: str) -> Iterator[Span]:
    """Yield what others say in a transcript, and the labels of the customer's own turns."""
    turns = [turn for turn in map(_turn, _LABEL.finditer(text)) if _may_speak(turn.speaker)]
    if not turns:
        return
    agents, speakers = _roles(text, turns)
    if agents:
        turns = [turn for turn in turns if turn.speaker in speakers]
        for turn, end in zip(turns, _ends(turns, text), strict=True):
            yield turn.start, end if turn.speaker in agents else turn.said_from
        yield from (found.span() for found in _EVENT.finditer(text))


def _roles(text: str, turns: list[_Turn]) -> tuple[set[str], set[str]]:
    """Return the agents, and all who speak. A text that is no transcript has no agents."""
    said: dict[str, list[str]] = defaultdict(list)
    for turn, end in zip(turns, _ends(turns, text), strict=True):
        said[turn.speaker].append(text[turn.said_from : end].strip())
    everyone = set(said)
    customers = set(filter(_CUSTOMER.fullmatch, said))
    labelled = set(filter(_AGENT.search, said)) - customers
    serving = {name for name in said if any(map(_SERVES.search, said[name]))} - customers
    regular = {turn.speaker for turn in turns if turn.is_timed or len(said[turn.speaker]) > 1}
    if customers:
        opens = not _EVENT.sub("", text[: turns[0].start]).strip()
        if not opens and {name.lower() for name in customers} == {"me"}:
            return set(), everyone  # a reviewer is telling what was said
        # "User: admin" and "System: Linux" are a form's fields, and neither is a sentence.
        talking = {name for name in said if _SENTENCE.match(said[name][0])}
        is_chat = serving or regular or customers & talking
        agents = (serving | labelled | regular | (talking & {turns[0].speaker})) - customers
        return agents if is_chat else set(), agents | customers
    # A review's headings, as in "Staff: rude", neither offer help nor take turns with one other.
    is_dialogue = len(everyone - labelled) == 1 or all(turn.is_timed for turn in turns)
    taking_turns = {name for name in labelled & regular if not _HEADING.fullmatch(name)}
    if labelled & serving or (is_dialogue and taking_turns):
        return labelled | (serving if everyone - labelled - serving else set()), everyone
    return serving | labelled if serving and everyone - serving - labelled else set(), everyone


def _turn(label: re.Match[str]) -> _Turn:
    name = label["name"] or label["bracketed"] or label["inline"]
    return _Turn(name.strip(), label.start(), label.end(), bool(label["time"] or label["late"]))


def _may_speak(name: str) -> bool:
    words = name.split()
    if len(words) > 4 or _FIELD.search(name):
        return False
    is_name = len(words) == 1 or all(not word[0].islower() for word in words if word != "from")
    is_role = _AGENT.match(name) and (len(words) <= 2 or "from" in words)
    return bool(is_name or is_role or _CUSTOMER.fullmatch(name) or _AGENT.fullmatch(words[-1]))


def _ends(turns: list[_Turn], text: str) -> list[int]:
    return [*(turn.start for turn in turns[1:]), len(text)]
