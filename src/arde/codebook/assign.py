"""Giving each segment its theme and problem. Every figure and every output gets its codes here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arde.codebook.book import Codebook
from arde.codebook.config import DEFAULT, Config
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import WIDTH, Vectors, unit
from arde.codebook.entries import OTHER, Problem
from arde.codebook.segments import COMPLAINT, PRAISE, REQUEST, Segment, pin_key
from arde.codebook.theme_classifier import ThemeClassifier
from arde.codebook.theme_matching import NONE, ThemeMatcher
from arde.core.types import Array

CHUNK = 4096


class Code(NamedTuple):
    """Ids are those after merging. An ignored theme or problem still takes its findings."""

    theme: str
    problem: str | None
    kind: int  # the finding's own, and also a complaint or a request if its problem is one
    ignored: bool
    own_theme: str  # the one that a person's words gave it, before merging, or OTHER
    pinned: bool


def problem_scores(read: Vectors, centres: Array, config: Config) -> Array:
    """Return each phrase's cosine with each centre, less for one that may state no fault."""
    return np.asarray(read.fault @ centres.T - config.doubt * (1 - read.states_fault[:, None]))


def boundary(problem: Problem, embeddings: Embeddings) -> Array:
    """Return a vector whose product is positive with the findings that a split gives a problem."""
    own, other = (embeddings.faults_of(t) for t in (problem.prototype, problem.rather_than))
    return np.asarray(unit(own.sum(axis=0)) - unit(other.sum(axis=0)))


@dataclass(frozen=True, kw_only=True)
class Prototypes:
    """A codebook with its texts as vectors. It does not follow later edits of the codebook."""

    book: Codebook
    config: Config
    themes: list[tuple[list[str], ThemeMatcher | ThemeClassifier]]  # in the order that they take
    centres: Array  # of each problem
    boundaries: dict[str, Array]  # of those that were split from another
    pins: dict[str, str | None]  # by key
    pin_vectors: Array

    @staticmethod
    def of(book: Codebook, embeddings: Embeddings, config: Config = DEFAULT) -> "Prototypes":
        book = Codebook.open(book)
        turns = defaultdict(list)
        for id, theme in book.themes.items():
            turns[theme.round, not theme.reviews].append(id)
        themes: list[tuple[list[str], ThemeMatcher | ThemeClassifier]] = []
        for (_, described), ids in sorted(turns.items()):
            kind = ThemeMatcher if described else ThemeClassifier
            own = [book.themes[id] for id in ids]
            themes.append((ids, kind.of(own, book.options, embeddings, config)))
        centres = [
            unit(embeddings.faults_of(problem.prototype).sum(axis=0))
            for problem in book.problems.values()
        ]
        holders = book.pin_holders()
        pins = {pin_key(pin): (id, pin) for id, own in holders.items() for pin in own.pins}
        return Prototypes(
            book=book,
            config=config,
            themes=themes,
            centres=np.array(centres).reshape(-1, WIDTH),
            boundaries={
                id: boundary(p, embeddings) for id, p in book.problems.items() if p.split_from
            },
            pins={key: id for key, (id, _) in pins.items()},
            pin_vectors=embeddings.faults_of(pin for _, pin in pins.values()),
        )


def assign(
    prototypes: Prototypes, segments: Sequence[Segment], embeddings: Embeddings
) -> list[Code]:
    """Return each segment's code, which depends on no other segment."""
    codes: list[Code] = []
    for start in range(0, len(segments), CHUNK):
        part = segments[start : start + CHUNK]
        themes = match_themes(prototypes, part, embeddings)
        matched = match_problems(prototypes, part, themes, embeddings)
        codes += (resolved(prototypes.book, code) for code in matched)
    return codes


def match_problems(
    prototypes: Prototypes,
    segments: Sequence[Segment],
    themes: Sequence[str],
    embeddings: Embeddings,
) -> list[Code]:
    """Return each segment's code before merges and ignoring, given its theme."""
    own = [id if id != OTHER and prototypes.book.themes[id].is_own else OTHER for id in themes]
    problems = _problems(prototypes, segments, own, embeddings)
    return [
        Code(theme, problem, segment.kind, False, own_theme, pinned)
        for segment, theme, own_theme, (problem, pinned) in zip(
            segments, themes, own, problems, strict=True
        )
    ]


def match_themes(
    prototypes: Prototypes, segments: Sequence[Segment], embeddings: Embeddings
) -> list[str]:
    stored = {theme.topic: id for id, theme in prototypes.book.themes.items() if theme.topic}
    themes = [stored.get(segment.topic, OTHER) for segment in segments]
    for ids, matcher in prototypes.themes:
        if left := [row for row, id in enumerate(themes) if id == OTHER]:
            chosen = matcher.choose([segments[row].phrase for row in left], embeddings)
            for row, index in zip(left, chosen, strict=True):
                # An earlier run has already said that it is not of a stored topic.
                if index != NONE and not (segments[row].topic and ids[index] in stored.values()):
                    themes[row] = ids[index]
    return themes


def _problems(
    prototypes: Prototypes,
    segments: Sequence[Segment],
    own_themes: Sequence[str],
    embeddings: Embeddings,
) -> list[tuple[str | None, bool]]:
    """Return each segment's problem before merging, and whether a pin decided."""
    config, problems, pins = prototypes.config, prototypes.book.problems, prototypes.pins
    read = embeddings.of([segment.phrase for segment in segments])
    eligible = np.array([segment.kind > PRAISE for segment in segments])
    found: list[tuple[str | None, bool]] = [(None, False)] * len(segments)
    if problems:
        ids, own = list(problems), np.array(own_themes)
        scores = problem_scores(read, prototypes.centres, config)
        offered = np.array([segment.offered for segment in segments])
        shown = {id: place for place, id in enumerate(prototypes.book.coding.problems)}
        fits = eligible[:, None] & np.stack(
            [
                (scores[:, i] >= least_score(p, config))
                & (own == p.within if p.within else True)
                & (offered <= shown.get(id, np.inf))  # a model that could choose it has not
                & (not p.split_from)
                for i, (id, p) in enumerate(problems.items())
            ],
            axis=1,
        )
        # No two cosines differ by more than 2, so the earliest round that fits wins.
        ranks = scores - 4 * np.array([problem.round for problem in problems.values()])
        best = np.where(fits, ranks, -np.inf).argmax(axis=1)
        for row in np.flatnonzero(fits.any(axis=1)).tolist():
            found[row] = ids[best[row]], False
    for row, segment in enumerate(segments):
        if segment.decided in problems:
            found[row] = segment.decided, False
    for id, line in prototypes.boundaries.items():
        for row in np.flatnonzero(read.fault @ line > 0).tolist():
            if found[row][0] == problems[id].split_from:
                found[row] = id, False
    if pins:
        owners, near = list(pins.values()), read.fault @ prototypes.pin_vectors.T
        for row in np.flatnonzero(eligible & (near.max(axis=1) >= config.follow_pin)).tolist():
            found[row] = owners[near[row].argmax()], True
        for row, segment in enumerate(segments):
            for key in filter(pins.__contains__, segment.keys):
                found[row] = pins[key], True
    return found


def least_score(problem: Problem, config: Config) -> float:
    if problem.threshold is not None:
        return problem.threshold
    return config.join_described if problem.definition else config.join_problem


def resolved(book: Codebook, code: Code) -> Code:
    """Return the code after merges and ignoring. A problem brings its findings to its theme."""
    theme = code.theme if code.theme == OTHER else book.root(code.theme)
    problem, kind, ignored = code.problem and book.root(code.problem), code.kind, False
    if problem:
        entry = book.problems[problem]
        theme, ignored = book.theme_of(problem), entry.ignore
        kind = kind & ~PRAISE if code.pinned else kind
        kind |= REQUEST if entry.request else COMPLAINT
    ignored |= theme != OTHER and book.themes[theme].ignore
    return code._replace(theme=theme, problem=problem, kind=kind, ignored=ignored)


class Labels(NamedTuple):
    """A code as result files show it. Only `topic` also names what is ignored."""

    topic: str | None
    theme: str | None
    problem: str | None


def labels_of(book: Codebook, code: Code) -> Labels:
    topic = None if code.theme == OTHER else book.themes[code.theme].name
    if code.ignored:
        return Labels(topic, None, None)
    return Labels(topic, topic or OTHER, code.problem and book.problems[code.problem].name)
