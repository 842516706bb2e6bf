"""All that an analyst has decided, and the difference that one step makes to it."""

from typing import Any

import msgspec
from msgspec import Struct

from arde.app.refusals import RefusedError
from arde.codebook.book import Codebook
from arde.codebook.entries import OTHER, Coding, Options, Problem, Theme
from arde.core.errors import ArdeError
from arde.core.types import Sentiment

# For each of the state's fields, the keys that change and their new values. None removes a key.
Patch = dict[str, dict[str, Any]]


class State(Struct, kw_only=True):
    """Every field is a mapping, so that a step stores only the keys that it changes."""

    themes: dict[str, Theme] = {}
    problems: dict[str, Problem] = {}
    options: Options = msgspec.field(default_factory=Options)
    coding: Coding = msgspec.field(default_factory=Coding)
    suggested: dict[str, bool] = {}  # the ids that wait for a decision
    refused: dict[str, bool] = {}  # the keys of suggestions
    sentiments: dict[str, Sentiment] = {}  # by `corrections.finding_key`

    @property
    def book(self) -> Codebook:
        """Return a codebook whose edits are edits of this state."""
        return Codebook(self.themes, self.problems, self.options, self.coding)

    def root(self, id: str) -> str:
        """Return the id that this one is counted under."""
        if id == OTHER:
            raise ArdeError(f"{OTHER} holds what fits no theme, and cannot itself be changed.")
        if id not in self.themes and id not in self.problems:
            raise RefusedError("missing", "That theme or problem is no longer there.")
        return self.book.root(id)

    def patched(self, patch: Patch) -> "State":
        """Return a copy that shares nothing with this one."""
        fields = msgspec.to_builtins(self)
        for name, changes in patch.items():
            changed = fields[name] | changes
            fields[name] = {key: value for key, value in changed.items() if value is not None}
        return msgspec.convert(fields, State)

    def patch_to(self, other: "State") -> Patch:
        before, after = msgspec.to_builtins(self), msgspec.to_builtins(other)
        changes = {
            name: {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
            for (name, old), new in zip(before.items(), after.values(), strict=True)
        }
        return {name: keys for name, keys in changes.items() if keys}

    def with_proposal(self, book: Codebook) -> "State":
        """Return this with what was found. Only what joins an earlier codebook is suggested."""
        known = {*self.themes, *self.problems}
        entries = {**book.themes, **book.problems}
        new = [id for id, entry in entries.items() if not (id in known or entry.merged_into)]
        return msgspec.structs.replace(
            self,
            themes=book.themes,
            problems=book.problems,
            options=book.options,
            coding=book.coding,
            suggested=self.suggested | dict.fromkeys(new if known else (), True),
        )
