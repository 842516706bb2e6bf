"""Naming a group of complaints with a few plain words, checked against its members."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set

import numpy as np

from arde.codebook.config import Config
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import unit
from arde.codebook.english import is_foreign, is_known
from arde.codebook.names import bundled_names, stems, words_of
from arde.codebook.segments import Phrase
from arde.codebook.theme_names import commonest_thing
from arde.core.types import Array
from arde.text.quotes import excerpt

_BUNDLED, _WORDINGS = 25, 12  # candidates of each kind
_MAX_WORDS, _MAX_CHARS = 8, 70
_ARTICLE = re.compile(r"^(?:the|this|my|your|our|their|an?)\s+", re.IGNORECASE)
_SUPPORT_GAIN, _UNSUPPORTED_COST, _WORDING_COST, _WORD_COST = 0.08, 0.03, 0.12, 0.004


def true_names(
    phrases: Sequence[Phrase],
    weights: Array,
    vocabulary: Set[str],
    embeddings: Embeddings,
    config: Config,
) -> list[str]:
    """Return the names that hold for enough of these phrases, the best first. There may be none.

    `vocabulary` holds the stems of the whole file, so that no name speaks of another trade.
    """
    members = embeddings.of(phrases).fault
    centre = unit(weights @ members)
    used: Counter[str] = Counter()
    for phrase, weight in zip(phrases, weights / weights.sum(), strict=True):
        used.update(dict.fromkeys(stems(phrase.text), weight))
    typical = [phrases[index].text for index in np.argsort(-(members @ centre), kind="stable")]
    names, vectors, costs = _candidates(typical, centre, used, vocabulary, embeddings, config)
    cosines = vectors @ members.T
    holds = (cosines >= config.name_holds) @ weights >= config.name_share * weights.sum()
    merits = cosines @ weights / weights.sum() - costs + [_support(name, used) for name in names]
    best = [names[index] for index in np.argsort(-merits, kind="stable") if holds[index]]
    return list(dict.fromkeys(best))


def modest_name(phrases: Sequence[Phrase], weights: Array, config: Config) -> str | None:
    """Return a name that says only what the phrases are about, if enough of them name one thing."""
    thing, share = commonest_thing(phrases, weights)
    return f"other complaints about {thing}" if share >= config.name_share else None


def _candidates(
    typical: Sequence[str],
    centre: Array,
    used: Counter[str],
    vocabulary: Set[str],
    embeddings: Embeddings,
    config: Config,
) -> tuple[list[str], Array, Array]:
    """Return names, their vectors, and how far each falls short of being worded as a name."""
    bundled = bundled_names("faults")
    in_english = 2 * sum(map(is_foreign, typical)) <= len(typical)
    nearest = np.argsort(-(bundled.vectors @ centre), kind="stable")[: 8 * _BUNDLED * in_english]
    known = [index for index in nearest if stems(bundled.texts[index]) <= vocabulary][:_BUNDLED]
    said = list(dict.fromkeys(_wordings(typical, used, config)))[:_WORDINGS]
    read = embeddings.of_texts(said)
    stands = np.flatnonzero(read.states_fault >= config.states_fault)
    return (
        [bundled.texts[index] for index in known] + [said[index] for index in stands],
        np.vstack([bundled.vectors[known], read.fault[stands]]),
        np.append(np.zeros(len(known)), _WORDING_COST * (1 - read.reads_as_name[stands])),
    )


def _wordings(typical: Sequence[str], used: Counter[str], config: Config) -> Iterator[str]:
    """Yield whole clauses, the short ones first, as a part of one could say the opposite."""
    clauses = [_ARTICLE.sub("", " ".join(text.split())).strip(" \"'.,;:!?-*") for text in typical]
    for clause in sorted(filter(None, clauses), key=lambda text: len(text.split()) > _MAX_WORDS):
        first, *rest = clause.split()
        if clause.isupper():
            clause = clause.lower()
        elif first.istitle() and not re.match(r"I\b", first) and is_known(first):
            clause = " ".join([first.lower(), *rest])
        # A brand, a person or a figure that few of them mention would make the name false.
        particular = [w for w in words_of(clause) if re.search(r"\d", w) or not is_known(w)]
        shared = all(used[stem] >= config.name_share for w in particular for stem in stems(w))
        if shared or (is_foreign(clause) and not any(map(is_known, stems(clause)))):
            yield excerpt(clause, _MAX_CHARS)


def _support(name: str, used: Counter[str]) -> float:
    """Return more for a short name in the words that the members use."""
    shares = [min(1.0, 2 * used[stem]) for stem in stems(name)]
    return (
        _SUPPORT_GAIN * sum(shares) / max(1, len(shares))
        - _UNSUPPORTED_COST * shares.count(0)
        - _WORD_COST * len(name.split())
    )
