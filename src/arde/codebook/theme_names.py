"""Naming a theme as a manager would: by a usual heading, or by the thing that it is about."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set

import numpy as np

from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import unit
from arde.codebook.english import is_foreign
from arde.codebook.names import bundled_names, stems
from arde.codebook.segments import Phrase
from arde.core.types import Array
from arde.text.terms import bare_term, fold_term

# The shares of a theme's findings that name one thing, for it to come before or after a heading.
_THING_SHARE, _SOME_SHARE = 0.5, 0.2
_HEADING_COSINE, _SURE_COSINE = 0.5, 0.75
_MAX_TERM = 30


def commonest_thing(
    phrases: Sequence[Phrase],
    weights: Array,
    subjects: Set[str] = frozenset(),
    or_word: bool = False,
) -> tuple[str, float]:
    """Return the aspect that most phrases mention, and their share. A word of one may do."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, weight in zip(phrases, weights, strict=True):
        whole = bare_term(phrase.term)
        for term in dict.fromkeys(
            [whole, *whole.split() * or_word]
        ):  # of equals, the longer comes first
            if stems(term) and len(term) <= _MAX_TERM and fold_term(term) not in subjects:
                spellings[fold_term(term)][term] += weight
    folded = [f" {fold_term(phrase.text)} " for phrase in phrases]
    things = sorted(spellings, key=lambda key: -spellings[key].total())[:5]
    shares = {
        key: np.average([f" {key} " in text for text in folded], 0, weights) for key in things
    }
    best = max(things, key=shares.__getitem__, default=None)
    return (spellings[best].most_common(1)[0][0], float(shares[best])) if best else ("", 0)


def theme_names(
    phrases: Sequence[Phrase],
    weights: Array,
    subjects: Set[str],
    embeddings: Embeddings,
) -> list[str]:
    """Return names for a theme, the best first."""
    thing, share = commonest_thing(phrases, weights, subjects)
    title = thing[:1].upper() + thing[1:]
    if 2 * sum(is_foreign(phrase.text) for phrase in phrases) > len(phrases) and thing:
        return [title]
    headings = bundled_names("headings")
    fits = headings.vectors @ unit(weights @ embeddings.topics(phrases))
    nearest = np.argsort(-fits, kind="stable")[:2]
    best = headings.texts[nearest[0]]
    names = [headings.texts[index] for index in nearest if fits[index] >= _HEADING_COSINE]
    if share >= _THING_SHARE and fits.max() < _SURE_COSINE and not stems(thing) <= stems(best):
        names.insert(0, title)
    return list(dict.fromkeys(filter(None, [*names, title * (share >= _SOME_SHARE), best])))
