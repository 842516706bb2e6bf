"""Naming a group of complaints with a few plain words, checked against its members."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from itertools import islice
from typing import NamedTuple

import numpy as np

from arde.codebook.claims import Claims
from arde.codebook.config import Config
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Vectors, unit
from arde.codebook.english import is_foreign, is_known
from arde.codebook.names import bundled_names, predicates, stems, things_named, words_of
from arde.codebook.segments import Phrase
from arde.codebook.theme_names import commonest_thing
from arde.core.types import Array
from arde.text.quotes import excerpt
from arde.text.terms import fold_term

_OTHER_COMPLAINTS = "other complaints about "
_BUNDLED, _WORDINGS = 25, 12  # candidates of each kind
_NEAREST = 200  # bundled names, of which many speak of another trade
_MAX_WORDS, _MAX_CHARS = 8, 70
_ARTICLE = re.compile(r"^(?:the|this|my|your|our|their|an?)\s+", re.IGNORECASE)
_SAID_OF = re.compile(r"(\w+) (?:is|are|was|were) (.+)")
_DANGLING = re.compile(r"\s(?:at|to|on|from|by|with|for|of)$")  # where personal data was masked
# The log-odds that a name is true of a clause, as model-read pairs of the choosing sets gave them.
_PER_COSINE, _PER_WORD, _PER_THING, _AT_NONE = 7.2, 1.5, 1.1, -6.5
_NO_THING = 0.6  # the support of a name such as "too small"
# Taken off a name's chance, only to rank the names.
_WORD_COST, _WORDING_COST, _CASUAL_COST = 0.01, 0.08, 0.2
# A clause that is less like a name is one only for a small group, whose few clauses it sums up.
_LIKE_A_NAME, _SMALL_GROUP = 0.02, 4


class _Candidate(NamedTuple):
    name: str
    vector: Array
    cost: float  # how far it falls short of being worded as a name


def true_names(
    phrases: Sequence[Phrase],
    weights: Array,
    vocabulary: Set[str],
    embeddings: Embeddings,
    config: Config,
) -> dict[str, float]:
    """Return names, the best first, each with its mean chance of being true of a phrase.

    `vocabulary` holds the stems of the whole file, so that no name speaks of another trade.
    """
    read, shares = embeddings.of(phrases), weights / weights.sum()
    used: Counter[str] = Counter()
    for phrase, share in zip(phrases, shares, strict=True):
        used.update(dict.fromkeys(stems(phrase.text), share))
    in_english = 2 * sum(is_foreign(phrase.text) for phrase in phrases) <= len(phrases)
    candidates = list(islice(_wordings(phrases, read, used, in_english, config), _WORDINGS))
    for kind in ("faults", "broad") if in_english else ():
        candidates[:0] = islice(_bundled(kind, shares @ read.fault, vocabulary), _BUNDLED)
    chances, merits, everywhere = {}, {}, stems(" ".join(embeddings.subjects))
    claims = Claims([phrase.text for phrase in phrases])
    for name, vector, cost in reversed(candidates):
        odds = _PER_COSINE * read.fault @ vector + _support(name, used, everywhere) + _AT_NONE
        possible = claims.allow(name) if in_english else 1
        chances[name] = float(shares @ (possible / (1 + np.exp(-odds))))
        merits[name] = chances[name] - cost - _WORD_COST * len(name.split())
    return {name: chances[name] for name in sorted(merits, key=lambda n: (-merits[n], n))}


def modest_name(
    phrases: Sequence[Phrase], weights: Array, subjects: Sequence[str], config: Config
) -> str | None:
    """Return a name that says only what the phrases are about, if enough of them name one thing."""
    thing, share = commonest_thing(phrases, weights, set(subjects), or_word=True)
    return f"{_OTHER_COMPLAINTS}{thing}" if share >= config.thing_share else None


def as_request(name: str) -> str:
    return name.replace(_OTHER_COMPLAINTS, "other requests about ")


def name_key(name: str, subjects: Sequence[str]) -> str:
    """Return the key under which "seats are hard" and "hard" are one, in a file about seats."""
    parts = _SAID_OF.fullmatch(name)
    is_of_whole = parts and fold_term(parts[1]) in map(fold_term, subjects)
    return fold_term(parts[2] if parts and is_of_whole else name)


def _bundled(kind: str, centre: Array, vocabulary: Set[str]) -> Iterator[_Candidate]:
    names, things = bundled_names(kind), things_named(kind)
    distances = -(names.vectors @ centre)
    near = np.sort(np.argpartition(distances, _NEAREST)[:_NEAREST])
    for index in near[np.argsort(distances[near], kind="stable")]:
        if things[index] <= vocabulary:
            yield _Candidate(names.texts[index], names.vectors[index], 0)


def _wordings(
    phrases: Sequence[Phrase], read: Vectors, used: Counter[str], in_english: bool, config: Config
) -> Iterator[_Candidate]:
    """Yield whole clauses, short and typical ones first. A part of one could say the opposite."""
    long = np.array([len(phrase.text.split()) > _MAX_WORDS for phrase in phrases])
    for index in np.argsort(long - read.fault @ unit(read.fault.sum(axis=0)), kind="stable"):
        clause = _ARTICLE.sub("", " ".join(phrases[index].text.split())).strip(" \"'.,;:!?-*")
        formed = read.reads_as_name[index] >= _LIKE_A_NAME or len(phrases) <= _SMALL_GROUP
        if (
            clause
            and read.states_fault[index] >= config.states_fault
            and (formed or not in_english)
        ):
            name = _uncapitalised(_DANGLING.sub("", clause))
            if not (in_english and _is_particular(name, used, config)):
                cost = _WORDING_COST + _CASUAL_COST * (1 - read.reads_as_name[index])
                yield _Candidate(excerpt(name, _MAX_CHARS), read.fault[index], cost)


def _uncapitalised(clause: str) -> str:
    first = clause.split()[0]
    if clause.isupper():
        return clause.lower()
    keeps_capital = not first.istitle() or re.match(r"I\b", first) or not is_known(first)
    return clause if keeps_capital else clause[0].lower() + clause[1:]


def _is_particular(name: str, used: Counter[str], config: Config) -> bool:
    """Return whether it has a brand, a person, a figure or a typo that most members lack."""
    words = (word for word in words_of(name) if word.istitle() or not is_known(word))
    return any(used[stem] < config.name_share for word in words for stem in stems(word))


def _support(name: str, used: Counter[str], everywhere: Set[str]) -> float:
    """Return log-odds for how many members use its rarest word, and its rarest thing.

    "A or B" is one word, and the product's own name is none.
    """
    words = [stems(word) - everywhere for word in re.findall(r"\S+(?: or \S+)*", name)]
    shares = [(min(1, sum(used[stem] for stem in own)), own) for own in words if own]
    word = min((share for share, _ in shares), default=0)
    thing = min((share for share, own in shares if own - predicates()), default=_NO_THING)
    return float(_PER_WORD * word**0.5 + _PER_THING * thing**0.5)
