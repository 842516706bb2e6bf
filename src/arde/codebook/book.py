"""The codebook: themes, their problems, and the analyst's decisions."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path

from arde.codebook.entries import OTHER, Coding, Entry, Options, Problem, Theme
from arde.codebook.segments import pin_key
from arde.core.errors import ArdeError, shorten
from arde.tables.table import list_names
from arde.text.personal import mask

CODEBOOK_SUFFIXES = (".toml",)
_ID_WORDS = 6


@dataclass
class Codebook:
    """What `--save-topics` writes and `--topics` reads. `themes` and `problems` are by id."""

    themes: dict[str, Theme] = field(default_factory=dict)
    problems: dict[str, Problem] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    coding: Coding = field(default_factory=Coding)
    # The file as it was opened, whose comments and layout saving keeps.
    source: str = field(default="", repr=False, compare=False)

    @staticmethod
    def open(source: "CodebookSource") -> "Codebook":
        """Read a codebook, a topics file or mapping, or a table of coded reviews."""
        from arde.codebook.reading import read_codebook

        return deepcopy(source) if isinstance(source, Codebook) else read_codebook(source)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write it. Only `force` replaces a read-only file, or edits that this one lacks."""
        from arde.codebook.writing import write_codebook

        write_codebook(Path(path), self, force)

    def rename(self, id: str, name: str) -> None:
        """Rename a theme or a problem. No figure changes."""
        self._entry(id).name = _text(name, "name")

    def merge(self, ids: Sequence[str]) -> None:
        """Count several problems, or several themes, as the first, which keeps its id and name."""
        roots = list(dict.fromkeys(self.root(id) for id in _texts(ids, "ids")))
        if len({id in self.themes for id in roots}) != 1:
            raise ArdeError(f"merge takes only problems or only themes, not {shorten(ids)}.")
        for id in roots[1:]:
            self._entry(id).merged_into = roots[0]

    def assign(self, clause: str, id: str | None) -> None:
        """Pin a clause to a problem, or with None to no problem."""
        owner = self.options if id is None else self._problem(id)
        key = pin_key(_text(clause, "clause"))
        for holder in self.pin_holders().values():
            holder.pins = [pin for pin in holder.pins if pin_key(pin) != key]
        owner.pins.append(mask(clause.strip()))

    def add(
        self,
        name: str,
        *,
        theme: str | None = None,
        definition: str | None = None,
        examples: Iterable[str] = (),
    ) -> str:
        """Add a problem, and return its id. The name counts as its first example."""
        texts = [_text(name, "name"), *_texts(examples, "examples")]
        id = self.free_id(name)
        self.problems[id] = Problem(
            name=texts[0],
            theme=self._theme_id(theme),
            definition=None if definition is None else _text(definition, "definition"),
            examples=list(dict.fromkeys(map(mask, texts))),
        )
        return id

    def add_theme(self, name: str, *, keywords: Iterable[str] = ()) -> str:
        """Add a theme, and return its id. The name counts as one of its keywords."""
        texts = [*_texts(keywords, "keywords"), _text(name, "name")]
        id = self.free_id(name)
        self.themes[id] = Theme(name=texts[-1], keywords=list(dict.fromkeys(texts)))
        return id

    def move(self, id: str, theme: str | None) -> None:
        """Put a problem under another theme, with the same reviews."""
        self._problem(id).theme = self._theme_id(theme)

    def ignore(self, id: str, ignored: bool = True) -> None:
        """Leave a theme or a problem out of the insights. Nothing else takes its findings."""
        self._entry(id).ignore = ignored

    def root(self, id: str) -> str:
        """Return the id that this one is counted under, after all merges."""
        entry = self.themes.get(id) or self.problems.get(id) if isinstance(id, str) else None
        if entry is None:
            raise ArdeError(
                f"The codebook has no theme or problem with the id {shorten(id)}. "
                f"It has: {list_names([*self.problems, *self.themes]) or 'none'}."
            )
        return self.root(entry.merged_into) if entry.merged_into else id

    def parts(self, id: str) -> list[str]:
        """Return the ids of the problems that are merged into this one."""
        merged = (part for part, problem in self.problems.items() if problem.merged_into)
        return sorted(part for part in merged if self.root(part) == id)

    def pin_holders(self) -> dict[str | None, Problem | Options]:
        """Return what holds the pins of each problem's id, and under None those of no problem."""
        holders: dict[str | None, Problem | Options] = {None: self.options}
        holders.update(self.problems.items())
        return holders

    def theme_of(self, problem: str) -> str:
        """Return the id of the theme that a problem is counted under."""
        theme = self.problems[self.root(problem)].theme
        return theme if theme == OTHER else self.root(theme)

    def free_id(self, name: str) -> str:
        """Return an unused id that recalls a name."""
        stem = "-".join(re.findall(r"[^\W_]{1,20}", mask(name).lower())[:_ID_WORDS]) or "entry"
        id, number = stem, 1
        while id in self.themes or id in self.problems:
            number += 1
            id = f"{stem}-{number}"
        return id

    def _entry(self, id: str) -> Entry:
        root = self.root(id)
        return self.themes.get(root) or self.problems[root]

    def _problem(self, id: str) -> Problem:
        if self.root(id) in self.themes:
            raise ArdeError(f"{id!r} is a theme. Give the id of a problem.")
        return self.problems[self.root(id)]

    def _theme_id(self, theme: str | None) -> str:
        if theme is None or theme == OTHER:
            return OTHER
        named = (id for id, own in self.themes.items() if own.name == theme)
        id = self.root(theme if theme in self.themes else next(named, theme))
        if id not in self.themes:
            raise ArdeError(f"{theme!r} is a problem. Give the id of a theme.")
        return id


CodebookSource = Codebook | str | os.PathLike[str] | Mapping[str, Sequence[str]]


def _text(value: object, what: str) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise ArdeError(f"The {what} is {shorten(value)}. Give some text.")
    return value.strip()


def _texts(values: object, what: str) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ArdeError(f"{what} is {shorten(values)}. Give a list of texts.")
    return [_text(value, f"item of {what}") for value in values]
