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

_THING_SHARE = 0.5  # of a theme's findings, for it to be named after what they name
_HEADING_COSINE = 0.55
_HEADINGS = 40
_MAX_TERM = 30


def commonest_thing(
    phrases: Sequence[Phrase], weights: Array, subjects: Set[str] = frozenset()
) -> tuple[str, float]:
    """Return the aspect that most of these phrases mention, and their share. It may be empty."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for phrase, weight in zip(phrases, weights, strict=True):
        term = bare_term(phrase.term)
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
    vocabulary: Set[str],
    embeddings: Embeddings,
) -> list[str]:
    """Return names for a theme, the best first."""
    thing, share = commonest_thing(phrases, weights, subjects)
    title = thing[:1].upper() + thing[1:]
    if 2 * sum(is_foreign(phrase.text) for phrase in phrases) > len(phrases) and thing:
        return [title]
    centre = unit(weights @ embeddings.of(phrases).topic)
    bundled = bundled_names("headings")
    cosines = bundled.vectors @ centre
    fits: dict[str, float] = {}
    for index in np.argsort(-cosines, kind="stable")[:_HEADINGS]:
        fits.setdefault(bundled.texts[index], cosines[index])
    # A heading that many trades use is safe, and a rarer one must be in the customers' words.
    trades = Counter(bundled.texts)
    usable = [name for name in fits if trades[name] >= 4 or stems(name) <= vocabulary]
    merits = embeddings.of_texts(usable).topic @ centre * 0.5 + [fits[name] for name in usable]
    headings = [usable[index] for index in np.argsort(-merits, kind="stable")]
    near = [name for name in headings if fits[name] >= _HEADING_COSINE]
    naming_it = [name for name in near[:1] if stems(thing) <= stems(name)]
    first = [*naming_it, title] if share >= _THING_SHARE else []
    return list(dict.fromkeys(filter(None, [*first, *near[:3], title, *headings[:1], "Other"])))
