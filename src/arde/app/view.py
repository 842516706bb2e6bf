"""A project's findings under one state: what every answer to the page is read from."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from arde.app.api import Kind
from arde.app.corrections import Corrected
from arde.app.refusals import RefusedError
from arde.app.state import State
from arde.app.vectors import KeptVectors
from arde.codebook.assign import Code
from arde.codebook.decisions import without_decisions
from arde.codebook.embeddings import Embeddings
from arde.codebook.segments import COMPLAINT, PRAISE, REQUEST
from arde.core.types import Array
from arde.editing import Suggestion, suggestions
from arde.insights.feedback import Feedback
from arde.insights.study import Study, measure

KINDS: dict[Kind, int] = {"complaint": COMPLAINT, "praise": PRAISE, "request": REQUEST}


@dataclass(frozen=True, kw_only=True)
class Latest:
    """What the files that were added last have brought."""

    files: list[str]
    is_new: Array  # for each review
    repeated: int


@dataclass(frozen=True, kw_only=True)
class View:
    """A finding's index is into `feedback`, which holds the neutral ones too, so edits keep it."""

    revision: int
    state: State
    uncorrected: Feedback
    corrected: Corrected
    latest: Latest | None
    vectors: KeptVectors
    codes: list[Code]  # for each segment

    @property
    def feedback(self) -> Feedback:
        return self.corrected.feedback

    @property
    def embeddings(self) -> Embeddings:
        return self.vectors.embeddings()

    def code(self, finding: int) -> Code:
        if not 0 <= finding < len(self.kinds):
            raise RefusedError("missing", "That quote is not in this project. Reload the page.")
        return self.codes[int(self.feedback.findings.segment[finding])]

    @cached_property
    def _by_code(self) -> dict[Code, Array]:
        distinct: dict[Code, int] = {}
        places = np.array([distinct.setdefault(code, len(distinct)) for code in self.codes], int)
        own = places[self.feedback.findings.segment]
        order = np.argsort(own, kind="stable")
        groups = np.split(order, np.searchsorted(own[order], range(1, len(distinct))))
        return dict(zip(distinct, groups, strict=False))

    @cached_property
    def kinds(self) -> Array:
        """Return each finding's kind, which its problem may have changed."""
        return np.array([code.kind for code in self.codes], int)[self.feedback.findings.segment]

    @cached_property
    def _members(self) -> dict[str | None, list[Array]]:
        members: dict[str | None, list[Array]] = defaultdict(list)
        for code, findings in self._by_code.items():
            theme = self.state.themes.get(code.theme)
            if not code.ignored or (theme and theme.ignore):
                members[code.theme].append(findings)
            # General opinion has no problem to be placed in.
            if code.problem or not (code.ignored or (theme and theme.general)):
                members[code.problem].append(findings)
        return dict(members)

    def members(self, id: str | None) -> Array:
        """Return a theme's or a problem's findings, even if it is ignored, or the unplaced ones."""
        return np.sort(np.concatenate([np.zeros(0, int), *self._members.get(id, ())]))

    def counted_kind(self, id: str | None) -> int:
        problem = self.state.problems.get(id or "")
        return REQUEST if problem and problem.request else COMPLAINT

    def of_kind(self, findings: Array, kind: int) -> Array:
        return np.asarray(findings[self.kinds[findings] & kind > 0])

    def reviews(self, findings: Array, kind: int) -> Array:
        return np.unique(self.feedback.findings.review[self.of_kind(findings, kind)])

    @cached_property
    def study(self) -> Study:
        suggested = set(self.state.suggested)
        book = without_decisions(self.state.book, self.corrected.overruled)
        return measure(self.feedback, book, self.codes, suggested, self.embeddings)

    @cached_property
    def from_study(self) -> Array:
        """Return the index here of each of the study's findings."""
        return np.flatnonzero(self.kinds)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        return suggestions(self.study, self.embeddings, set(self.state.refused))
