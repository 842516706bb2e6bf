"""Sorting aspect terms into the user's topics."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from arde.core.errors import ArdeError, shorten
from arde.core.types import Finding
from arde.text.cleaning import clean
from arde.text.terms import bare_term, fold_term

# The least similarity at which a term joins a topic; benchmarks/topics.py chooses it.
THRESHOLD = 0.35
_LONGEST_TERM = 200  # a requested span may be a whole review
_FORM = 'Write one line for each topic, such as: staff = ["waiter", "manager"]'


class Topics:
    """A listed word decides first; otherwise the topic nearest in meaning, if it is near enough."""

    def __init__(self, examples: Mapping[str, Sequence[str]], threshold: float = THRESHOLD) -> None:
        from arde.topics.term_vectors import bundled_vectors

        self.examples = {name: sorted(words) for name, words in examples.items()}
        self._names = list(examples)
        self._threshold = threshold
        self._embed = bundled_vectors()
        self._listed = {fold_term(clean(name)): name for name in examples}
        self._listed |= {fold_term(clean(w)): name for name in examples for w in examples[name]}
        self._vectors = [
            np.array([self._embed(clean(word)) for word in dict.fromkeys([name, *words])])
            for name, words in examples.items()
        ]
        centres = np.array([vectors.sum(axis=0) for vectors in self._vectors])
        self._centres = centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
        self._remembered = lru_cache(maxsize=65536)(self._assign)

    def of_findings(self, findings: Sequence[Finding]) -> list[str | None]:
        return [self.assign(f.aspect.term if f.aspect else f.text) for f in findings]

    def assign(self, term: str) -> str | None:
        return self._remembered(term[-_LONGEST_TERM:])

    def _assign(self, term: str) -> str | None:
        term = bare_term(clean(term))
        words = fold_term(term).split()
        # An English phrase is about its last words: "battery charger" is a charger.
        for start in (0, *range(max(1, len(words) - 4), len(words))):
            if (ending := " ".join(words[start:])) in self._listed:
                return self._listed[ending]
        vector = self._embed(term)
        nearest = np.array([(vectors @ vector).max() for vectors in self._vectors])
        similarity = (nearest + self._centres @ vector) / 2
        best = int(similarity.argmax())
        return self._names[best] if similarity[best] >= self._threshold else None


def read_topics(source: object) -> Mapping[str, Sequence[str]]:
    """From a mapping, or from a TOML file with its topics at the top or under [topics]."""
    where = "topics"
    if isinstance(source, str | os.PathLike):
        where = os.fspath(source)
        source = _read(Path(where))
    if not isinstance(source, Mapping) or not source:
        raise ArdeError(f"{where} names no topics. {_FORM}")
    owners: dict[str, str] = {}
    for name, words in source.items():
        if not (
            isinstance(name, str)
            and name.strip()
            and isinstance(words, list | tuple | set)
            and all(isinstance(word, str) and word.strip() for word in words)
        ):
            raise ArdeError(f"{where}: the topic {shorten(name)} is not a list of words. {_FORM}")
        for word in words:
            if (owner := owners.setdefault(fold_term(word), name)) != name:
                raise ArdeError(
                    f"{where}: {word!r} is listed under both {owner!r} and {name!r}. Keep one."
                )
    return source


def _read(path: Path) -> object:
    from arde.tables.decoding import decode

    try:
        content = tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise ArdeError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise ArdeError(f"{path} is not valid TOML: {error}. {_FORM}") from None
    nested = list(content) == ["topics"] and isinstance(content["topics"], dict)
    return content["topics"] if nested else content
