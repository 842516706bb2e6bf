"""Matching terms whatever their letter case and plural ending."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from pluralizer import Pluralizer

from arde.core.types import Span
from arde.text.english import english_words
from arde.text.scripts import ARABIC_VOWELS, UNSPACED

# A word, or one symbol: "C++" is not "C". Hyphens only separate, so "wi-fi" is "wi fi".
# In scripts without spaces, each character is a word.
_TOKEN = re.compile(rf"(?:[^\W_{UNSPACED}][\u0300-\u036f{ARABIC_VOWELS}]*)+|[^\s_-]")
# Arabic's optional vowels, and its article, which is written onto a noun with "and", "in" or "for".
_ARABIC_VOWEL = re.compile(f"[{ARABIC_VOWELS}]")
_ARABIC_ARTICLE = re.compile("^[وف]?(?:[بك]?ال|لل)(?=..)")
_LONGEST_WORD = 100  # so that the cache of folded words stays small
# Nouns whose plural the library's rules would not bring back to them.
_UNRULY = {"lens": "lenses", "thermos": "thermoses", "goods": "goods", "ios": "ios"} | {
    "chili": "chilies", "chilli": "chillies", "leave": "leaves",
} | {
    noun: f"{noun}s"
    for noun in (
        "ache", "avalanche", "beanie", "bootie", "brioche", "cache", "cliche", "cpu", "creche",
        "ecu", "freebie", "ganache", "gpu", "hoagie", "hoodie", "mousse", "niche", "onesie", "psu",
        "quiche", "selfie", "sku", "tiramisu", "toastie",
    )
}  # fmt: skip
_DETERMINERS = {
    "a", "an", "the", "this", "that", "these", "those", "my", "our", "your", "his", "her", "its",
    "their", "some",
}  # fmt: skip


_nouns = Pluralizer()
for _singular, _plural in _UNRULY.items():
    _nouns.add_irregular_rule(_singular, _plural)
_nouns.add_singular_rule(re.compile("((?:back|ear|head|mo?ust|tooth)ache)s$"), "$1")
_nouns.add_singular_rule("leaf", "leave")  # "leaves" is the plural of both


@lru_cache(maxsize=65536)
def fold_word(word: str) -> str:
    """Return a key that a word shares with its plural."""
    word = unicodedata.normalize("NFC", word.casefold())
    word = word.replace("i\u0307", "i").replace("\u0131", "i")  # Turkish pairs its i's otherwise
    word = _ARABIC_ARTICLE.sub("", _ARABIC_VOWEL.sub("", word))
    if len(word) <= 2:
        return word
    singular: str = _nouns.singular(word)
    # The rules make "fus" of "fuses", and "dy" of "dies".
    if word.endswith("es") and singular not in english_words() and word[:-1] in english_words():
        return word[:-1]
    return singular


def term_words(term: str) -> list[str]:
    return _TOKEN.findall(term)


def bare_term(term: str) -> str:
    """The term in lower case, with single spaces and no leading determiner."""
    words = term.lower().split()
    while len(words) > 1 and words[0] in _DETERMINERS:
        del words[0]
    return " ".join(words)


def fold_term(term: str) -> str:
    """The key under which "The Batteries" and "battery" are one."""
    return " ".join(map(fold_word, term_words(bare_term(term))))


def find_terms(text: str, terms: Sequence[str]) -> Iterator[list[Span]]:
    """For each term, its whole-word occurrences in cleaned text."""
    tokens = list(_TOKEN.finditer(text)) if terms else []
    keys = [fold_word(token[0][-_LONGEST_WORD:]) for token in tokens]
    for term in terms:
        wanted = [fold_word(word[-_LONGEST_WORD:]) for word in term_words(term)]
        spans: list[Span] = []
        for index, key in enumerate(keys if wanted else ()):
            if key == wanted[0] and keys[index : index + len(wanted)] == wanted:
                span = tokens[index].start(), tokens[index + len(wanted) - 1].end()
                if not spans or span[0] >= spans[-1][1]:
                    spans.append(span)
        yield spans
