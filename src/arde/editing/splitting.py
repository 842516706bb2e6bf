"""Parting a problem in two. The two have its findings between them, and no other changes."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from arde.codebook.assign import Code, Prototypes, assign, boundary
from arde.codebook.book import Codebook
from arde.codebook.clustering import members_of
from arde.codebook.corpus import Corpus
from arde.codebook.embeddings import Embeddings
from arde.codebook.entries import Problem
from arde.core.errors import ArdeError
from arde.core.types import Array
from arde.editing.naming import examples_of, name_of, names_in
from arde.insights.feedback import Feedback

_MAX_CLUSTERED = 2000


class Coded(Protocol):
    """All that a split needs of a study, so that the app need not measure one first."""

    @property
    def feedback(self) -> Feedback: ...

    @property
    def codes(self) -> Sequence[Code]: ...


def split(book: Codebook, study: Coded, embeddings: Embeddings, id: str) -> list[str]:
    """Edit the book, and return the two ids. The first is the problem's own.

    A merged problem gives back the part that differs most. Any other is divided by meaning.
    """
    id, corpus = book.root(id), study.feedback.corpus
    if id not in book.problems:
        raise ArdeError(f"{book.themes[id].name!r} is a theme. Choose a problem to split.")
    members = np.flatnonzero([code.problem == id for code in study.codes])
    other = _unmerge(book, id, corpus, members, embeddings) or _divide(
        book, id, corpus, members, embeddings
    )
    book.problems[id].checked = book.problems[other].checked = None
    return [id, other]


def _unmerge(
    book: Codebook, id: str, corpus: Corpus, members: Array, embeddings: Embeddings
) -> str | None:
    parts = [part for part, problem in book.problems.items() if problem.merged_into == id]
    if not parts:
        return None
    apart = Codebook.open(book)
    for part in parts:
        apart.problems[part].merged_into = None
    segments = [corpus.segments[index] for index in members]
    codes = assign(Prototypes.of(apart, embeddings), segments, embeddings)
    owners = np.array([code.problem for code in codes], dtype=object)
    vectors = embeddings.of(corpus.phrases(members)).fault
    # A part with all of the findings or none would leave one of the two empty.
    parts = [part for part in parts if 0 < np.sum(owners == part) < len(members)]
    if not parts:
        return None
    part = max(parts, key=lambda part: _separation(vectors, owners == part))
    problem, taken = book.problems[part], names_in(book)
    if problem.name.casefold() in taken:
        problem.name = name_of(corpus, members[owners == part], embeddings, taken)
    problem.merged_into = None
    return part


def _separation(vectors: Array, inside: Array) -> float:
    """Return the sum of squares between the two sides."""
    gap = vectors[inside].mean(axis=0) - vectors[~inside].mean(axis=0)
    return float(inside.sum() * (1 - inside.mean()) * gap @ gap)


def _divide(book: Codebook, id: str, corpus: Corpus, members: Array, embeddings: Embeddings) -> str:
    whole = book.problems[id]
    halves = _halves(corpus, corpus.sample(members, _MAX_CLUSTERED), embeddings)
    examples = [examples_of(corpus, half, embeddings) for half in halves]
    part = Problem(name=whole.name, theme=whole.theme, request=whole.request, ignore=whole.ignore)
    if len(examples) == 2:
        part.split_from, (part.rather_than, part.examples) = id, examples
    line = boundary(part, embeddings)
    leaves = embeddings.of(corpus.phrases(members)).fault @ line > 0
    if leaves.all() or not leaves.any():
        raise ArdeError(f"{whole.name!r} cannot be split, as it has no two quotes that differ.")
    part.pins = [pin for pin in whole.pins if embeddings.faults_of([pin])[0] @ line > 0]
    whole.pins = [pin for pin in whole.pins if pin not in part.pins]
    whole.name = name_of(corpus, members[~leaves], embeddings, names_in(book, but=id))
    part.name = name_of(corpus, members[leaves], embeddings, names_in(book))
    other = book.free_id(part.name)
    book.problems[other] = part
    return other


def _halves(corpus: Corpus, segments: Array, embeddings: Embeddings) -> list[Array]:
    """Return two clusters by Ward's method, the larger first, or one if all are alike."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(segments) < 2:
        return []
    tree = linkage(embeddings.of(corpus.phrases(segments)).fault, "ward")
    halves = (segments[own] for own in members_of(fcluster(tree, 2, "maxclust")))
    return sorted(halves, key=corpus.people, reverse=True)
