"""Assigning again after an edit of a codebook: only the segments that it could move are matched."""

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

import msgspec
import numpy as np

from arde.codebook.assign import (
    CHUNK,
    Code,
    Prototypes,
    least_score,
    match_problems,
    match_themes,
    resolved,
)
from arde.codebook.book import Codebook
from arde.codebook.config import DEFAULT
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import WIDTH
from arde.codebook.entries import OTHER, Entry
from arde.codebook.segments import PRAISE, Segment, pin_key
from arde.core.types import Array

# Merging and the like are applied to a match afterwards, and pins are compared apart.
_NOT_MATCHED_BY = ("name", "merged_into", "ignore", "theme", "request", "checked", "pins")
_ROUNDING = 1e-3


def _matching(entries: Mapping[str, Entry]) -> dict[str, list[object]]:
    """Return for each entry all that decides whether it takes a finding."""
    return {
        id: [v for k, v in msgspec.structs.asdict(entry).items() if k not in _NOT_MATCHED_BY]
        for id, entry in entries.items()
    }


def _changed(before: Mapping[str, Entry], after: Mapping[str, Entry]) -> set[str]:
    old, new = _matching(before), _matching(after)
    return {id for id in old | new if old.get(id) != new.get(id)}


def _pins(book: Codebook) -> list[tuple[str | None, str]]:
    return [(id, pin) for id, holder in book.pin_holders().items() for pin in holder.pins]


def _settings(book: Codebook) -> object:
    return msgspec.structs.replace(book.options, pins=[]), book.coding.problems


def matching_key(book: Codebook) -> str:
    """Return a checksum that codebooks share if they match alike, before merges and ignoring."""
    parts = _matching(book.themes), _matching(book.problems), _pins(book), _settings(book)
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


class Matches(NamedTuple):
    codes: list[Code | None]
    places: Array  # of each segment's code
    others: list[Segment]  # that follow the given ones


class Assigner:
    """It gives what `assign` gives. The vectors are asked for only when something is matched."""

    def __init__(self, segments: Sequence[Segment], embeddings: Callable[[], Embeddings]) -> None:
        self._given, self._embeddings = segments, embeddings
        self._segments = list(segments)  # and after them, any others that were asked about
        self._book = Codebook()
        self._matches: list[Code | None] = [None] * len(segments)
        self._is_prepared = False

    def stored(self) -> Matches:
        """Return the matches under the last codebook, for `restore`."""
        distinct: dict[Code | None, int] = {}
        places = [distinct.setdefault(code, len(distinct)) for code in self._matches]
        return Matches(
            list(distinct), np.array(places, np.int32), self._segments[len(self._given) :]
        )

    def restore(self, book: Codebook, stored: Matches) -> None:
        """Call this first, if at all."""
        self._book = Codebook.open(book)
        self._segments += stored.others
        self._matches = [stored.codes[place] for place in stored.places.tolist()]

    def prepare(self) -> None:
        """Do now what would slow the first edit."""
        if not self._is_prepared:
            Prototypes.of(self._book, self._embeddings())
            _ = self._faults, self._places
            self._is_prepared = True

    def assign(self, book: Codebook, segments: Sequence[Segment]) -> list[Code]:
        places = range(len(segments)) if segments is self._given else self._place(segments)
        if None in self._matches or matching_key(book) != matching_key(self._book):
            self._match(Prototypes.of(book, self._embeddings()))
        matches = map(self._matches.__getitem__, places)
        return list(map(cache(partial(resolved, book)), matches))

    @cached_property
    def _places(self) -> dict[Segment, int]:
        return {segment: place for place, segment in enumerate(self._segments)}

    def _place(self, segments: Sequence[Segment]) -> list[int]:
        places = self._places
        found = [places.setdefault(segment, len(places)) for segment in segments]
        new = {at: own for at, own in zip(found, segments, strict=True) if at >= len(self._matches)}
        self._segments += new.values()
        self._matches += [None] * len(new)
        return found

    @cached_property
    def _faults(self) -> tuple[Array, Array]:
        """Return the given segments that complain or ask, and their fault vectors."""
        rows = np.flatnonzero([segment.kind > PRAISE for segment in self._given])
        vectors = np.zeros((len(rows), WIDTH), np.float32)
        for start in range(0, len(rows), CHUNK):
            phrases = [self._given[row].phrase for row in rows[start : start + CHUNK]]
            vectors[start : start + CHUNK] = self._embeddings().of(phrases).fault
        return rows, vectors

    def _near(self, vectors: Array, least: float) -> list[int]:
        rows, faults = self._faults
        is_near = np.zeros(len(rows), dtype=bool)
        for part in np.array_split(vectors, len(vectors) // 64 + 1):
            is_near |= (faults @ part.T >= least - _ROUNDING).any(axis=1)
        return list(rows[is_near].tolist())

    def _match(self, prototypes: Prototypes) -> None:
        embeddings, matches = self._embeddings(), list(self._matches)
        for row in self._may_change_theme(prototypes.book):
            matches[row] = None
        stale = {row for row, match in enumerate(matches) if match is None}
        if len(stale) < len(matches):
            stale.update(
                self._may_change_problem(prototypes), self._may_change_pin(prototypes.book)
            )
            stale.update(range(len(self._given), len(matches)))
        rows = sorted(stale)
        for part in (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK)):
            unthemed = [self._segments[row] for row in part if matches[row] is None]
            new = iter(match_themes(prototypes, unthemed, embeddings))
            themes = [old.theme if (old := matches[row]) else next(new) for row in part]
            segments = [self._segments[row] for row in part]
            codes = match_problems(prototypes, segments, themes, embeddings)
            for row, code in zip(part, codes, strict=True):
                matches[row] = code
        self._book, self._matches = prototypes.book, matches

    def _may_change_theme(self, book: Codebook) -> Iterable[int]:
        """A theme takes nothing from those of earlier rounds."""
        before, ids = self._book.themes, _changed(self._book.themes, book.themes)
        changed = [own[id] for own in (before, book.themes) for id in ids & own.keys()]
        if _settings(book) != _settings(self._book) or any(theme.topic for theme in changed):
            return range(len(self._matches))
        if not changed:
            return ()
        first = min(theme.round for theme in changed)
        unsettled = {OTHER, *(id for id, theme in before.items() if theme.round >= first)}
        return [row for row, code in enumerate(self._matches) if code and code.theme in unsettled]

    def _may_change_problem(self, prototypes: Prototypes) -> list[int]:
        """A problem can lose its own segments, and gain near ones or those it is split from."""
        problems = prototypes.book.problems
        if not (ids := _changed(self._book.problems, problems)):
            return []
        near = self._near(
            prototypes.centres[[id in ids for id in problems]],
            min((least_score(problem, DEFAULT) for problem in problems.values()), default=1),
        )
        near += [row for row, segment in enumerate(self._segments) if segment.decided in ids]
        for own in (self._book.problems, problems):
            ids.update(*({id, p.split_from} for id, p in own.items() if p.split_from))
        return near + [
            row for row, code in enumerate(self._matches) if code and code.problem in ids
        ]

    def _may_change_pin(self, book: Codebook) -> list[int]:
        if not (pins := {pin for _, pin in set(_pins(self._book)) ^ set(_pins(book))}):
            return []
        keys = set(map(pin_key, pins))
        same = [
            row for row, segment in enumerate(self._segments) if not keys.isdisjoint(segment.keys)
        ]
        return same + self._near(self._embeddings().faults_of(pins), DEFAULT.follow_pin)
