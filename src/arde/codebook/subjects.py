"""Finding the words by which a file's reviewers mean the whole thing that they review."""

import re
from collections import Counter
from collections.abc import Sequence

from arde.codebook.names import bundled_names, stems, words_of
from arde.text.terms import fold_word

_WORD = re.compile(r"(?:\b([Tt]his) |(?<=[a-z,] )())?\b([A-Za-z]{3,30})\b")
_NOUN = re.compile(r"\b(?:the|this|an?|my|our) ([a-z]{3,30})\b", re.IGNORECASE)
_MAX_CHARS = 1000
_LEAST_COUNT, _LEAST_SHARE = 3, 0.05  # of reviews
_POINTED_AT, _CAPITALISED = 0.12, 0.5  # of a word's uses
_IN_MANY_FAULTS = 5  # the encoder has learnt what "app", "Wifi" and "late" mean in a complaint
_EVERYWHERE, _ENOUGH_REVIEWS = 0.8, 50  # the share of reviews, in a file large enough to tell
_MOST = 5


def find_subjects(texts: Sequence[str]) -> list[str]:
    """Return the nouns in nearly all reviews, words after "this", and those written as names.

    They are in every kind of complaint, so they would gather unlike ones.
    """
    reviews, nouns, pointed, inside, capitalised = (Counter[str]() for _ in range(5))
    for text in texts:
        found = list(_WORD.finditer(text[:_MAX_CHARS]))
        reviews.update({word[3].lower() for word in found})
        nouns.update({fold_word(word[3]) for word in found})
        pointed.update({word[3].lower() for word in found if word[1]})
        inner = [word[3] for word in found if word[2] is not None]
        inside.update(map(str.lower, inner))
        capitalised.update(word.lower() for word in inner if word.istitle())
    in_faults = Counter(word for name in bundled_names("faults").texts for word in words_of(name))
    subjects = sorted(
        word
        for word, count in reviews.items()
        if count >= _LEAST_SHARE * len(texts) and in_faults[word] < _IN_MANY_FAULTS and stems(word)
        if pointed[word] >= max(_LEAST_COUNT, _POINTED_AT * count)
        or capitalised[word] >= max(_LEAST_COUNT, _CAPITALISED * inside[word])
    )
    if len(texts) >= _ENOUGH_REVIEWS:
        # In a file of one complaint, the words that state it are everywhere too, and must stay.
        things = Counter(fold_word(w) for text in texts for w in _NOUN.findall(text[:_MAX_CHARS]))
        common = (
            word
            for word, count in nouns.items()
            if count >= _EVERYWHERE * len(texts) and word in reviews
            if things[word] >= _LEAST_SHARE * len(texts) and in_faults[word] < _IN_MANY_FAULTS
        )
        subjects = sorted({*subjects, *filter(stems, common)})
    return sorted(sorted(subjects, key=reviews.__getitem__, reverse=True)[:_MOST])
