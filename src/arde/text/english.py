"""The words that English reviews use. `recipes/english_words.py` writes the list."""

from functools import cache

from arde.core.files import BUNDLED

ENGLISH_WORDS = BUNDLED / "english.txt"


@cache
def english_words() -> frozenset[str]:
    return frozenset(ENGLISH_WORDS.read_text(encoding="utf-8").split())
