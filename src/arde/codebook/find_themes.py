"""Finding themes among segments, each described by a few examples."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.codebook.clustering import (
    broad_clusters,
    joined,
    mean_cosine,
    representatives,
    seeded_clusters,
)
from arde.codebook.config import Config
from arde.codebook.corpus import Corpus
from arde.codebook.embeddings import Embeddings
from arde.codebook.names import bundled_names
from arde.codebook.segments import example_text
from arde.core.types import Array

_MAX_CLUSTERED = 20_000
_MOST_GENERAL = 3
_MAX_EXAMPLE = 80
_CORE = 0.5  # the outskirts of a cluster would puzzle a reader, and draw in strangers


def theme_clusters(
    corpus: Corpus,
    indices: Array,
    general: bool,
    cohesion: float,
    embeddings: Embeddings,
    config: Config,
) -> Iterator[Array]:
    """Yield clusters of these segments in which the mean cosine is at least `cohesion`."""
    indices = corpus.sample(indices, _MAX_CLUSTERED)
    if not len(indices):
        return
    vectors = embeddings.topics(corpus.phrases(indices))
    weights = np.sqrt(corpus.weights[indices])  # so that a stock phrase claims no theme
    if general:
        clusters = broad_clusters(vectors, weights, _MOST_GENERAL)
    else:
        headings = bundled_names("headings").vectors
        clusters = seeded_clusters(vectors, weights, config.most_themes, headings)
    clusters = joined(clusters, vectors, weights, config.same_theme, config.same_subject)
    for members in sorted(clusters, key=lambda own: -weights[own].sum()):
        if mean_cosine(vectors[members]) >= cohesion:
            yield indices[members]


def theme_examples(
    corpus: Corpus, members: Array, embeddings: Embeddings, config: Config
) -> list[str]:
    """Return texts that stand for these segments, short ones where there are enough."""
    phrases, count = corpus.phrases(members), config.theme_examples
    vectors = embeddings.topics(phrases)
    centre = np.average(vectors, axis=0, weights=np.sqrt(corpus.weights[members]))
    texts = [example_text(phrase.text) for phrase in phrases]
    usable = sorted(distinct_short(texts, count), key=lambda i: -float(vectors[i] @ centre))
    usable = usable[: max(count, round(_CORE * len(usable)))]
    return [texts[usable[i]] for i in representatives(vectors[usable], centre, count)]


def distinct_short(texts: Sequence[str], enough: int) -> list[int]:
    """Return the places of the distinct texts, and only of the short ones if they are enough."""
    distinct = list({text.casefold(): i for i, text in enumerate(texts) if text}.values())
    short = [i for i in distinct if len(texts[i]) <= _MAX_EXAMPLE]
    return short if len(short) >= enough else distinct
