"""People's names, where a title, a greeting, a sign-off or the author's own name shows them."""

import re
from collections.abc import Collection, Iterator

from arde.core.types import Span
from arde.text.personal.words import ALSO_WORDS, COMMON, DETERMINERS

_MAX_WORDS = 4  # of one name
_LETTERS = r"[^\W\d_]+(?:(?:-|['’](?![sSdDtT]\b|ll\b|[rv]e\b|m\b))[^\W\d_]+)*"
_WORD = re.compile(_LETTERS)
_NEXT_WORD = re.compile(rf"(?:(?<=\b\w)\. ?|[ ]{{0,2}})({_LETTERS})(?![\w@])")
_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "der", "di", "el", "la", "le", "van", "von"}
)
_PRODUCTS = re.compile(
    r"(?:dr|doctor)\W+(?:pepper|martens?|oetker|scholl|dre|seuss|strange)\b"
    r"|mrs?\W+(?:coffee|clean|muscle|kipling|robot|meyer)\b|ms\W+(?:word|office|teams|excel)\b",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"""\b(?=\w)(?:
        (?P<short_title>(?i:mrs?|dr)|Ms|Mx|Prof|Mme|Mlle|Sra?)\b\.?
      | (?P<title>Miss|Mister|[Dd]octor|[Pp]rofessor|[Nn]urse|Sir|Dame|Herrn?|Frau|Monsieur|Madame
            |Señora?|Signora?)(?=[ ])
      | (?P<introduction>(?i:my[ ]name(?:[ ]is|['’]s)))\b
      | (?P<sign_off>(?i:(?<!in[ ])(?<!with[ ])(?<!as[ ])regards|rgds|sincerely(?:[ ]yours)?
            |faithfully|yours[ ]truly|best[ ]wishes|cordialement|grü(?:ß|ss)en?|saludos
            |atentamente|saluti|groet(?:en)?))\b[,.!:]?\s{0,8}(?:[-–—][ ]?)?
      | (?P<thanks>(?i:thanks(?:[ ]again|[ ]in[ ]advance)?|thank[ ]you|cheers|signed
            |(?:best|yours)(?=,|\n)))\b[,.!:]?\s{0,8}(?:[-–—][ ]?)?
      | (?P<greeting>Hi|Hello|Dear)\b,?
    ) | (?<=[.!?])\s{1,8}(?P<dash>[-–—~])""",
    re.VERBOSE,
)
_LINE_END = re.compile(r"[ .!x]{0,5}(?:$|\n|[,(|•+\d])")
_VERB_OR_ADVERB = re.compile(r"\w{3}(?:ed|ing|ly)$|n['’]t$")
_ALIAS = re.compile(
    r"\b(?:anon|anonymous|unknown|none|null|n/a|customer|user|guest|member|reviewer|buyer|shopper"
    r"|traveller|traveler|fan|lover|gamer)s?\b",
    re.IGNORECASE,
)


def is_alias(name: str) -> bool:
    """Return whether this stands in for a name, as "A Google user" does."""
    return _ALIAS.search(name) is not None


def people_named(text: str, authors: Collection[str]) -> Iterator[Span]:
    authors = [name for name in authors if not is_alias(name)]
    known = {word.casefold() for name in authors for word in _WORD.findall(name)}
    for cue in _CUE.finditer(text):
        if span := _name_after(text, cue):
            yield span
            # "Thanks, Garmin" may be to a firm, which the rest of the text should keep.
            if cue.lastgroup not in ("thanks", "greeting", "dash"):
                known.update(_WORD.findall(text[slice(*span)].casefold()))
    for name in authors:
        yield from _whole_name(text, name)
    if known:
        yield from _mentions(text, known)


def _word_before(text: str, place: int) -> str:
    return "".join(text[max(0, place - 12) : place].casefold().split()[-1:])


def _name_after(text: str, cue: re.Match[str]) -> Span | None:
    kind, words = cue.lastgroup, _words_from(text, cue.end())
    if not words or _PRODUCTS.match(text, cue.start()):
        return None
    first = words[0][1]
    name = _capitalised(words)
    if not name and first.islower() and first not in COMMON and not _VERB_OR_ADVERB.search(first):
        is_title = kind == "short_title" and _word_before(text, cue.start()) not in DETERMINERS
        if is_title or kind == "introduction":
            name = words[:1]
        if kind == "sign_off" and len(words) <= 2 and _LINE_END.match(text, words[-1].end()):
            name = words
    if not name:
        return None
    if kind in ("thanks", "greeting", "dash") and not _LINE_END.match(text, name[-1].end()):
        return None
    # A last bullet also follows a dash.
    if kind == "dash" and (len(name) < 2 or text[name[-1].end() :][:9].strip(" .\n")):
        return None
    return name[0].start(1), name[-1].end(1)


def _words_from(text: str, place: int) -> list[re.Match[str]]:
    words: list[re.Match[str]] = []
    while len(words) < _MAX_WORDS and (word := _NEXT_WORD.match(text, place)):
        words.append(word)
        place = word.end()
    return words


def _capitalised(words: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return the first words, as far as they can be one name."""
    length = 0
    for index, found in enumerate(words):
        word = found[1]
        stem = re.split("['’]", word.casefold())[0]
        is_initial = len(word) == 1 and (word != "I" or found.string.startswith(".", found.end()))
        is_common = stem in COMMON and not (stem in ALSO_WORDS and index == 0)
        if word[0].isupper() and (is_initial or not is_common):
            length = index + 1
        elif word not in _PARTICLES:
            break
    return words[:length]


def _whole_name(text: str, name: str) -> Iterator[Span]:
    """Yield the places of a name that is more than one plain word, such as "tamsin_88"."""
    name = " ".join(name.split())
    is_unspaced = any(ord(letter) >= 0x2E80 for letter in name)  # Chinese, Japanese, Korean
    if len(name) < (2 if is_unspaced else 4) or not _WORD.search(name):
        return
    if (is_unspaced or not _WORD.fullmatch(name)) and name.casefold() in text.casefold():
        edge = "" if is_unspaced else r"\b"
        pattern = edge + re.escape(name) + (edge if name[-1].isalnum() else "")
        yield from (found.span() for found in re.finditer(pattern, text, re.IGNORECASE))


def _mentions(text: str, known: set[str]) -> Iterator[Span]:
    """Yield the places of these parts of names, but not of "the price" in a review by Ann Price."""
    for found in _WORD.finditer(text):
        word = found[0].casefold()
        if word not in known or len(word) < 2 or word in _PARTICLES:
            continue
        before = _word_before(text, found.start())
        if word in COMMON or word in ALSO_WORDS:
            in_sentence = before[-1:] not in ".!?" and before not in DETERMINERS
            if word in ALSO_WORDS and found[0].istitle() and in_sentence:
                yield found.span()
        elif not (found[0].islower() and before in DETERMINERS):
            yield found.span()
