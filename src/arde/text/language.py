"""Telling which language a text is in.

CLD3 alone takes many short English reviews for another language. So English is told by its
words, CLD3 is believed only as far as a text's length allows, and the script settles the rest.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from gcld3 import NNetLanguageIdentifier

from arde.text.english import english_words

MULTILINGUAL_MODEL = "multilingual"

_SAMPLE_CHARS = 1000
_ADDRESS = re.compile(r"(?:https?://|www\.|@)\S+")
_WORD = re.compile(r"([^\W\d_]+)(?:'[^\W\d_]+)?")
# For the library's own codes. Of its guesses at romanised text, only Hindi's are more than noise.
_ISO = {"iw": "he", "fil": "tl", "hi-Latn": "hi"}
_COMMON_SHARE = 0.05
# Of a text's words, the share on the English list, which has short words of other languages too.
_ENGLISH_SHARE, _FOREIGN_SHARE = 0.75, 0.6
_LEAST_ENGLISH_WORDS = 3


class _Evidence(NamedTuple):
    """What a guess needs: its probability, and different words that are not English."""

    probability: float
    words: int


# CLD3 gives its hundred languages equal chances, and reviews do not.
_WIDESPREAD = {"ar", "de", "en", "es", "fr", "id", "it", "nl", "pl", "pt", "ru", "tr", "zh"}
_FOR_WIDESPREAD, _FOR_OTHERS = _Evidence(0.7, 2), _Evidence(0.9, 5)
# The scripts that several languages share, each with the most written first.
_WRITTEN_IN = {
    "ARABIC": ("ar", "fa", "ur", "ps", "sd"),
    "CJK": ("zh", "ja"),
    "CYRILLIC": ("ru", "uk", "bg", "sr", "kk", "be", "mk", "mn", "ky", "tg"),
    "DEVANAGARI": ("hi", "mr", "ne"),
    "HEBREW": ("he", "yi"),
}
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_NEITHER_RUSSIAN_NOR_ARABIC = re.compile("[\u0452-\u04ff\u0679-\u06d3]")

_identifier = NNetLanguageIdentifier(min_num_bytes=0, max_num_bytes=_SAMPLE_CHARS)


def language_of(text: str, expected: Collection[str] = ()) -> str | None:
    """Return the ISO 639-1 code of cleaned text, or None where it is too short to tell.

    Where only the script is plain, an `expected` language that is written in it comes first.
    """
    sample = unicodedata.normalize("NFKC", _ADDRESS.sub(" ", text[:_SAMPLE_CHARS]))
    if not sample.isascii():
        script = _main_script(sample)
        if script != "LATIN":
            return _in_script(sample, script, expected)
    return _in_latin(sample)


def languages_of(texts: Iterable[str]) -> tuple[str, ...]:
    """Return the languages that make up a real part of some texts, the commonest first."""
    counts = Counter(filter(None, map(language_of, texts)))
    least = _COMMON_SHARE * counts.total()
    return tuple(code for code, count in counts.most_common() if count >= least)


def language_remedy(model: str) -> str:
    """Return what to do about text that this model cannot read."""
    if model == MULTILINGUAL_MODEL:
        return "Translate them, or fine-tune it on labelled reviews in that language."
    return f"Use --model {MULTILINGUAL_MODEL}, which reads eleven languages, or translate them."


def _in_latin(sample: str) -> str | None:
    words, english = _WORD.findall(sample.lower()), english_words()
    others = [word for word in words if word not in english]
    share = 1 - len(others) / max(1, len(words))
    if share >= _ENGLISH_SHARE:
        return "en" if len(words) >= _LEAST_ENGLISH_WORDS else None
    # Among as many English words, one of the others is likely a name or a slip.
    code, believed = _guess(sample, len(set(others)) - (2 * len(others) <= len(words)))
    return code if believed and (code == "en" or share <= _FOREIGN_SHARE) else None


def _in_script(sample: str, script: str, expected: Collection[str]) -> str | None:
    if script in ("CJK", "HIRAGANA", "KATAKANA") and _KANA.search(sample):
        return "ja"
    own = "".join(char if _script(char) == script else " " for char in sample)
    code, believed = _guess(own, len(set(own.split())))
    candidates = _WRITTEN_IN.get(script)
    if not candidates:
        return code
    if _NEITHER_RUSSIAN_NOR_ARABIC.search(own):
        candidates, believed = candidates[1:], True
    if believed and code in candidates:
        return code
    return next((one for one in candidates if one in expected), candidates[0])


def _guess(sample: str, words: int) -> tuple[str | None, bool]:
    """Return CLD3's guess, and whether a text with so many telling words bears it out."""
    found = _identifier.FindLanguage(sample.encode(errors="replace").decode())
    code = _ISO.get(found.language, found.language)
    least = _FOR_WIDESPREAD if code in _WIDESPREAD else _FOR_OTHERS
    believed = found.probability >= least.probability and (words >= least.words or code == "en")
    return (code if len(code) == 2 else None), believed


def _script(char: str) -> str:
    return unicodedata.name(char, "").partition(" ")[0]


def _main_script(sample: str) -> str:
    """Letters count by their bytes, as one of Chinese says more than one of English."""
    sizes = Counter[str]()
    for char, count in Counter(sample).items():
        if char.isalpha():
            sizes[_script(char)] += count * len(char.encode())
    return max(sizes, key=sizes.__getitem__, default="LATIN")
