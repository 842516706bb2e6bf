"""Finding the words by which a file's reviewers mean the whole thing that they review."""

import re
from collections import Counter
from collections.abc import Sequence

from arde.text.terms import fold_word
from arde.topics.vocabulary import FUNCTION_WORDS, PRODUCTS, VERDICTS, WHOLE_THINGS

_MAX_TEXTS, _MAX_CHARS = 10_000, 1000
_LEAST_COUNT, _LEAST_SHARE = 3, 0.01
_MOST = 8
_POINTED_AT, _CAPITALISED = 0.15, 0.5
_WORD = re.compile(r"(?:\b([Tt]his|[Tt]hese) |(?<=[a-z,] )())?\b([A-Za-z]{3,30})\b")
_PASSING = {"day", "evening", "feature", "month", "morning", "new", "update", "version", "week"}
_PASSING |= {"year", "size", "price", "color", "colour", "option", "error", "order", "kind", "type"}


def find_subjects(texts: Sequence[str]) -> list[str]:
    """Return the common words that follow "this", as in "this mattress", or are written as names.

    An opinion about one of these and nothing else is as general as "great app".
    """
    sample = texts[:: len(texts) // _MAX_TEXTS + 1]
    seen: Counter[str] = Counter()
    signs: Counter[tuple[str, str]] = Counter()
    for text in sample:
        for match in _WORD.finditer(text[:_MAX_CHARS]):
            word = fold_word(match[3])
            seen[word] += 1
            signs[word, "pointed at"] += bool(match[1])
            signs[word, "inside"] += match[2] is not None
            signs[word, "capitalised"] += match[2] is not None and match[3].istitle()
    least = max(_LEAST_COUNT, _LEAST_SHARE * len(sample))
    found = sorted(
        word
        for word in seen.keys() - FUNCTION_WORDS - VERDICTS - (WHOLE_THINGS - PRODUCTS) - _PASSING
        if signs[word, "pointed at"] >= max(least, _POINTED_AT * seen[word])
        or signs[word, "capitalised"] >= max(least, _CAPITALISED * signs[word, "inside"])
    )
    return sorted(sorted(found, key=lambda word: -seen[word])[:_MOST])
