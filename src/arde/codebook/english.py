"""Telling by its words whether a phrase is English, as most are too short for a detector."""

from functools import lru_cache

from arde.codebook.names import words_of
from arde.text.english import english_words

_UNKNOWN_SHARE = 0.2  # the list has some short words of other languages, and many English typos


@lru_cache(1 << 15)
def is_known(word: str) -> bool:
    parts = word.lower().removesuffix("n't").partition("'")[0].split("-")
    return all(part in english_words() for part in parts)


def is_foreign(text: str) -> bool:
    """Return whether a phrase has too many words that English reviews never use."""
    words = [
        word for word in words_of(text) if not (word.isascii() and any(map(str.isdigit, word)))
    ]
    # In an English clause, an unknown word with a capital is a name.
    if 2 * sum(map(is_known, words)) > len(words):
        words = [word for word in words if is_known(word) or not word[0].isupper()]
    return sum(not is_known(word) for word in words) > _UNKNOWN_SHARE * len(words)
