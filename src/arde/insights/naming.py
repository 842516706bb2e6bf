"""Naming a cluster of phrases in the customers' own words."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from arde.core.types import Array
from arde.text.quotes import excerpt
from arde.text.terms import bare_term, fold_term, fold_word
from arde.topics.encoder import Encoder, Phrase
from arde.topics.lens import Lens
from arde.topics.vocabulary import (
    FUNCTION_WORDS,
    NEGATION,
    PRODUCTS,
    VERDICTS,
    WHOLE_THINGS,
    WORD,
    content_words,
    is_name,
)

_MAX_NAME = 70
_MAX_WORDS = 9
_MAX_WORD = 20  # in letters: a script with no spaces makes a whole clause one word
_SHORTLIST = 20
_WORD_COST = 0.018  # of cosine: of two names that fit, the shorter wins
_TELLING_GAIN = 0.06
_OPENING = re.compile(
    r"(?:(?:also|and|but|so|then|now|yet|plus|because|as|that|which|however|unfortunately|sadly"
    r"|just|only|honestly|the|this|my|your|our|their|a|an|it(?! (?:is|was|has)\b))\b[,\s]+)*",
    re.IGNORECASE,
)
_JOINT = re.compile(
    r"[,;:.!?()]+(?:\s|$)|\s[-–—(]\s?|\s(?=(?:and|but|so|because|when|which|that|if|as|after|even"
    r"|despite|since|while|until)\s)",
    re.IGNORECASE,
)


class ThemeNames:
    """Names a cluster after the terms that are both common in it and rare outside it."""

    def __init__(
        self, phrases: Sequence[Phrase], weights: Array, subjects: Collection[str], encoder: Encoder
    ):
        self._bridges = encoder.bridges
        self._vague = FUNCTION_WORDS | VERDICTS | (WHOLE_THINGS - PRODUCTS) | set(subjects)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._terms = [self._terms_of(phrase) for phrase in phrases]
        self._weights = weights
        self._everywhere = self._count(np.arange(len(phrases)))

    def _terms_of(self, phrase: Phrase) -> dict[str, float]:
        """Return the folded terms that could name a phrase. Its aspect counts most."""
        written = [word.lower() for word in WORD.findall(phrase.text)]
        telling = set(content_words(phrase.text))
        found = {word: 0.4 for word in written if fold_word(word) in telling and len(word) > 2}
        pairs = (pair for pair in pairwise(written) if pair[0] in found and pair[1] in found)
        found |= {" ".join(pair): 0.45 for pair in list(pairs)}
        foreign = self._bridges(phrase.text)
        if foreign:  # no list says which of its words are empty, so only its aspect is trusted
            found = {word: 0.02 for word in found if 4 < len(word) < _MAX_WORD}
        if 0 < len(phrase.term.split()) <= 3:
            found[bare_term(phrase.term)] = 0.5 if foreign else 1
        terms = {}
        for spelling, weight in found.items():
            key = fold_term(spelling)
            self._spellings[key][spelling] += 1
            terms[key] = weight * (0.05 if key in self._vague else 1)
        return terms

    def _count(self, members: Array) -> dict[str, float]:
        counts: dict[str, float] = defaultdict(float)
        for index in members:
            for key, weight in self._terms[index].items():
                counts[key] += weight * self._weights[index]
        return counts

    def shared(self, members: Array) -> set[str]:
        """Return the telling terms that at least two of these phrases have."""
        counts = Counter(key for index in members for key in self._terms[index])
        return {key for key, count in counts.items() if count > 1} - self._vague

    def name(self, members: Array) -> str:
        """Return one term, or two where the second says nearly as much. It may be empty."""
        scores = {k: n * (n / self._everywhere[k]) ** 0.5 for k, n in self._count(members).items()}
        if not scores:
            return ""
        best = sorted(scores, key=lambda key: (-scores[key], key))[:4]
        stems = {word[:3] for key in best[:1] for word in key.split()}
        shared = self.shared(members)
        others = [
            key
            for key in filter(shared.__contains__, best[1:])
            if scores[key] > 0.5 * scores[best[0]] and stems.isdisjoint(w[:3] for w in key.split())
        ]
        chosen = best[:1] + others[:1]
        # Two words that customers put together are one term: "charged twice".
        pairs = (" ".join(chosen), " ".join(reversed(chosen)))
        chosen = [key for key in pairs if scores.get(key, 0) > 0.3 * scores[best[0]]][:1] or chosen
        return ", ".join(self._spellings[key].most_common(1)[0][0] for key in chosen)


def _wordings(text: str) -> Iterator[str]:
    """Yield a clause and each of its parts, without the words that only lead into them."""
    for piece in (text, *_JOINT.split(text)):
        words = " ".join(piece.split()).strip(" \"'.,;:!?-*()")
        opening = _OPENING.match(words)
        words = words[opening.end() if opening else 0 :]
        if words:
            yield _uncapitalised(words)


def _uncapitalised(words: str) -> str:
    if words.isupper():
        return words.lower()
    first = words.split()[0]
    keeps_capital = not first.istitle() or re.match(r"I\b", first) or is_name(first, first=True)
    return words if keeps_capital else words[0].lower() + words[1:]


def problem_name(
    phrases: Sequence[Phrase], lens: Lens, centre: Array, taken: Collection[str]
) -> str:
    """Return the short wording that best says what these phrases, most typical first, share."""
    shared = Counter(word for phrase in phrases for word in set(content_words(phrase.text)))

    def commonness(wording: str) -> float:
        words = set(content_words(wording))
        return sum(shared[word] - 1 for word in words) / (len(words) + 1)

    wordings = dict.fromkeys(excerpt(w, _MAX_NAME) for p in phrases for w in _wordings(p.text))
    free = [wording for wording in wordings if wording not in taken]
    short = [w for w in free if 2 <= len(w.split()) <= _MAX_WORDS and not w.endswith("…")]
    # Where most of them deny something, a part without the denial would hide the fault.
    if 2 * sum(bool(NEGATION.search(phrase.text)) for phrase in phrases) > len(phrases):
        short = list(filter(NEGATION.search, short)) or short
    shortlist = sorted(short, key=commonness, reverse=True)[:_SHORTLIST] + free[:1]
    if not shortlist:
        return f"{phrases[0].text[:_MAX_NAME]} ({len(taken) + 1})"
    fit = lens.of_texts(shortlist) @ centre + [_merit(wording, shared) for wording in shortlist]
    return shortlist[int(fit.argmax())]


def _merit(wording: str, shared: Counter[str]) -> float:
    """Return more for "battery drains" than for "battery is rubbish", and less for length."""
    telling = sum(shared[w] > 1 and w not in WHOLE_THINGS for w in set(content_words(wording)))
    return _TELLING_GAIN * (telling > 1) - _WORD_COST * len(wording.split())
