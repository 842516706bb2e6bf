"""The things that are counted: themes, their problems, and requests, each with its reviews."""

from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass, field

import numpy as np

from arde.codebook.assign import Code
from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.entries import OTHER, Theme
from arde.codebook.segments import COMPLAINT, PRAISE, REQUEST
from arde.core.types import Array
from arde.insights.feedback import Feedback
from arde.insights.quoting import typical_findings
from arde.insights.schema import Checked, Effect


@dataclass(kw_only=True, eq=False)
class Subject:
    """A theme, a problem or a request. Its lists of reviews are indices into the feedback."""

    id: str
    name: str
    findings: Array
    complainers: Array
    praisers: Array
    askers: Array
    quotes: list[int]  # findings: complaints, or for a request the requests
    praise_quotes: list[int]
    suggested: bool
    general: bool = False
    problems: list["Subject"] = field(default_factory=list)
    theme: "Subject | None" = None  # of a problem or a request
    checked: Checked | None = None
    effect: Effect | None = None
    nps_effect: Effect | None = None
    weight: float = 1  # what each of its reviews counts for in "Fix first"

    @property
    def names(self) -> tuple[str, str | None]:
        """Return the theme's name, and the problem's if this is one."""
        return (self.theme.name, self.name) if self.theme else (self.name, None)


def valid_check(book: Codebook, id: str, feedback: Feedback) -> Checked | None:
    """Return a problem's checked count, if it is of these reviews and of the same parts."""
    check = book.problems[id].checked
    if check and (check.reviews, check.parts) == (feedback.corpus.fingerprint, book.parts(id)):
        return Checked(check.count, check.low, check.high, check.judged)
    return None


def count_subjects(
    feedback: Feedback,
    book: Codebook,
    codes: Sequence[Code],
    suggested: Set[str],
    embeddings: Embeddings,
) -> tuple[list[Subject], list[Subject]]:
    """Return the themes, which hold their problems, and the requests. The commonest come first."""
    members: dict[str | None, list[int]] = defaultdict(list)
    for finding, segment in enumerate(feedback.findings.segment.tolist()):
        if not (code := codes[segment]).ignored:
            members[code.theme].append(finding)
            members[code.problem].append(finding)

    def subject(id: str, name: str, quoted: int = COMPLAINT) -> Subject:
        findings = np.array(members[id], dtype=int)
        quotes, praise_quotes = (
            typical_findings(
                feedback, embeddings, feedback.of_kind(findings, kind), id in book.problems
            )
            for kind in (quoted, PRAISE)
        )
        return Subject(
            id=id,
            name=name,
            findings=findings,
            complainers=feedback.reviews(findings, COMPLAINT),
            praisers=feedback.reviews(findings, PRAISE),
            askers=feedback.reviews(findings, REQUEST),
            quotes=quotes,
            praise_quotes=praise_quotes,
            suggested=id in suggested,
        )

    entries = book.themes | {OTHER: Theme(name=OTHER)}
    themes = {
        id: subject(id, t.name) for id, t in entries.items() if not (t.merged_into or t.ignore)
    }
    requests: list[Subject] = []
    for id, problem in book.problems.items():
        if not (problem.merged_into or problem.ignore) and book.theme_of(id) in themes:
            made = subject(id, problem.name, REQUEST if problem.request else COMPLAINT)
            made.theme = themes[book.theme_of(id)]
            made.checked = valid_check(book, id, feedback)
            (requests if problem.request else made.theme.problems).append(made)
    for id, theme in themes.items():
        theme.general = entries[id].general
        theme.problems.sort(key=lambda problem: -len(problem.complainers))
    shown = [t for t in themes.values() if len(t.findings) or t.problems or entries[t.id].is_own]
    return (
        sorted(
            shown, key=lambda t: (t.general, t.id == OTHER, -len(t.complainers), -len(t.praisers))
        ),
        sorted((r for r in requests if len(r.askers)), key=lambda request: -len(request.askers)),
    )
