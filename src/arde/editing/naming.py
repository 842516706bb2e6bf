"""Examples and a name for a problem that an edit makes."""

from collections.abc import Set
from itertools import chain, count

import numpy as np

from arde.codebook.book import Codebook
from arde.codebook.clustering import representatives
from arde.codebook.config import DEFAULT
from arde.codebook.corpus import Corpus
from arde.codebook.embeddings import Embeddings
from arde.codebook.find_themes import distinct_short
from arde.codebook.names import stems
from arde.codebook.problem_names import modest_name, true_names
from arde.codebook.segments import example_text
from arde.core.types import Array
from arde.text.quotes import excerpt

_MAX_NAMED, _MAX_QUOTED = 300, 50


def examples_of(corpus: Corpus, segments: Array, embeddings: Embeddings) -> list[str]:
    """Return a few texts whose mean is near that of these segments, the most typical first."""
    phrases, most = corpus.phrases(segments), DEFAULT.problem_examples
    vectors, texts = embeddings.of(phrases).fault, [example_text(p.text) for p in phrases]
    usable = distinct_short(texts, most)
    return [texts[usable[i]] for i in representatives(vectors[usable], vectors.mean(axis=0), most)]


def names_in(book: Codebook, but: str | None = None) -> set[str]:
    listed = (p for id, p in book.problems.items() if id != but and not p.merged_into)
    return {problem.name.casefold() for problem in listed}


def name_of(corpus: Corpus, segments: Array, embeddings: Embeddings, taken: Set[str]) -> str:
    """Return a name that is true of these segments. Where none is, it quotes one as an example."""
    sample = corpus.sample(np.sort(segments), _MAX_NAMED)
    phrases, weights = corpus.phrases(sample), corpus.weights[sample]
    vocabulary = set().union(*(stems(phrase.text) for phrase in phrases))
    typical = next(iter(examples_of(corpus, sample, embeddings)), "")
    found = true_names(phrases, weights, vocabulary, embeddings, DEFAULT)
    names = [name for name, chance in found.items() if chance >= DEFAULT.name_chance] or [
        modest_name(phrases, weights, embeddings.subjects, DEFAULT)
        or f"such as “{excerpt(typical, _MAX_QUOTED)}”"
    ]
    numbered = (f"{names[0]} ({number})" for number in count(2))
    return next(name for name in chain(names, numbered) if name.casefold() not in taken)
