"""Finding themes among phrases, and describing each by examples, as a topics file would."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from arde.core.types import Array
from arde.insights.clustering import broad_clusters, mean_cosine, representatives
from arde.insights.meanings import Meanings
from arde.insights.naming import ThemeNames
from arde.text.terms import fold_term
from arde.topics.lens import Lens
from arde.topics.topic_set import TopicSet
from arde.topics.vocabulary import PRODUCTS, content_words

GENERAL = "general opinion"
THRESHOLD = 0.33  # a phrase that is less like every theme is left over
EXAMPLES = 24
_MAX_EXAMPLE = 120
_CORE = 0.5
_WORDLESS_COHESION = 0.3  # for phrases that share no word, which in a small file meet by chance
_MAX_GENERAL = 3
_APART_SHARE = 0.05
_SOFTWARE = ["app", "application", "platform", "site", "website"]


class Discovery:
    def __init__(self, meanings: Meanings, weights: Array, subjects: Sequence[str]) -> None:
        self._meanings, self._weights, self._subjects = meanings, weights, list(subjects)
        self._lens = Lens.for_themes(meanings.encoder, subjects)
        self._used: set[str] = set()  # a topics file may list each example only once

    def reserve(self, topics: TopicSet) -> None:
        self._used |= {fold_term(text) for texts in topics.examples.values() for text in texts}

    def examples(self, phrases: Array) -> list[str]:
        """Return texts that stand for these sampled phrases, short ones where there are enough."""
        texts = [" ".join(phrase.text.split()) for phrase in self._meanings.at(phrases)]
        free = {fold_term(text): i for i, text in enumerate(texts) if text}
        usable = [i for key, i in free.items() if key not in self._used]
        short = [i for i in usable if len(texts[i]) <= _MAX_EXAMPLE]
        usable = short if len(short) >= EXAMPLES else usable
        if not usable:
            return []
        vectors = self._lens(self._meanings.vectors(phrases))
        centre = np.average(vectors, axis=0, weights=self._weights[phrases])
        # The outskirts of a cluster would puzzle a reader, and draw in strangers.
        usable.sort(key=lambda i: -float(vectors[i] @ centre))
        usable = usable[: max(EXAMPLES, round(_CORE * len(usable)))]
        chosen = [texts[usable[i]] for i in representatives(vectors[usable], centre, EXAMPLES)]
        self._used.update(map(fold_term, chosen))
        return chosen

    def themes(
        self, phrases: Array, most: int, taken: Collection[str], cohesion: float
    ) -> TopicSet:
        """Return at most `most` themes of these sampled phrases, and a few of general opinion.

        `cohesion` is the least mean cosine between the phrases of a theme.
        """
        specific = self._meanings.specific(phrases, set(self._subjects))
        found = self._specific(phrases[specific], most, cohesion)
        general = self._general(phrases[~specific])
        examples, general_names = {}, []
        for name, members in [*general.items(), *found.items()]:
            free = name
            while free in taken or free in examples:
                free += " (more)"
            examples[free] = self.examples(members)
            general_names += [free] * (name in general)
        return TopicSet(
            examples={name: texts for name, texts in examples.items() if texts},
            general=[name for name in general_names if examples[name]],
            subjects=self._subjects,
            threshold=THRESHOLD,
            names_count=False,
        )

    def _specific(self, phrases: Array, most: int, cohesion: float) -> dict[str, Array]:
        if not len(phrases):
            return {}
        weights = self._weights[phrases]
        names = ThemeNames(
            self._meanings.at(phrases), weights, self._subjects, self._meanings.encoder
        )
        named: dict[str, list[int]] = defaultdict(list)
        vectors = self._lens(self._meanings.vectors(phrases))
        for members in broad_clusters(vectors, weights, most):
            least = cohesion if names.shared(members) else _WORDLESS_COHESION
            if mean_cosine(vectors[members]) >= least:
                named[names.name(members) or "miscellaneous"] += members.tolist()
        return {name: phrases[members] for name, members in named.items()}

    def _general(self, phrases: Array) -> dict[str, Array]:
        """Return general opinion, with that on a much-named thing apart: "great app"."""
        things = PRODUCTS | set(self._subjects)
        named = (content_words(phrase.text) for phrase in self._meanings.at(phrases))
        terms = np.array(
            [next((w for w in words if w in things), "") for words in named], dtype=str
        )
        software = np.isin(terms, _SOFTWARE)
        if software.any():
            terms[software] = Counter(terms[software]).most_common(1)[0][0]
        sizes = {term: self._weights[phrases[terms == term]].sum() for term in set(terms) - {""}}
        least = max(20, _APART_SHARE * self._weights[phrases].sum())
        apart = sorted((t for t in sizes if sizes[t] >= least), key=lambda t: (-sizes[t], t))
        apart = apart[: _MAX_GENERAL - 1]
        found = {f"{GENERAL}: {term}": phrases[terms == term] for term in apart}
        found[GENERAL] = phrases[~np.isin(terms, apart)]
        return {name: members for name, members in found.items() if len(members)}
