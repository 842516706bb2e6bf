"""Telling which language a text is in."""

from collections import Counter
from collections.abc import Iterable

import pycld2

_SAMPLE_CHARS = 2000
# The library's own codes, and Scots, which it sometimes makes of misspelt English.
_ISO = {"zh-Hant": "zh", "iw": "he", "jw": "jv", "sco": "en"}
_COMMON_SHARE = 0.05


def language_of(text: str) -> str | None:
    """Return the ISO 639-1 code of cleaned text, or None where it is too short to tell."""
    sample = text[:_SAMPLE_CHARS]
    if not sample.isprintable():
        sample = "".join(char if char.isprintable() else " " for char in sample)
    reliable, _, [(_, code, _, _), *_] = pycld2.detect(sample, isPlainText=True)
    code = _ISO.get(code, code)
    return code if reliable and len(code) == 2 and code != "un" else None


def languages_of(texts: Iterable[str]) -> tuple[str, ...]:
    """Return the languages that make up a real part of some texts, the commonest first."""
    counts = Counter(filter(None, map(language_of, texts)))
    least = _COMMON_SHARE * counts.total()
    return tuple(code for code, count in counts.most_common() if count >= least)


def language_remedy(model: str) -> str:
    """Return what to do about text that this model cannot read."""
    if model == "multilingual":
        return "Translate them, or fine-tune it on labelled reviews in that language."
    return "Use --model multilingual, which reads eleven languages, or translate them."
