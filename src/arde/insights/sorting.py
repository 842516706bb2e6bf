"""From findings to the things that are counted: themes, their problems, and requests."""

from dataclasses import dataclass, field, replace

import numpy as np

from arde.core.types import Array
from arde.insights.answers import OTHER, Effect
from arde.insights.feedback import COMPLAINT, PRAISE, REQUEST, Feedback
from arde.insights.meanings import Meanings
from arde.insights.problems import Sorter
from arde.insights.quoting import typical_findings
from arde.insights.themes import Themes
from arde.topics.encoder import Encoder
from arde.topics.vocabulary import is_bare_plea

MAX_REQUESTS = 40
_COMPLAINT_WEIGHT = 2  # against praise, for a place in a large file's sample


@dataclass(kw_only=True, eq=False)
class Subject:
    """A theme, a problem or a request. Its lists of reviews are indices into the feedback."""

    name: str
    findings: Array
    complainers: Array
    praisers: Array
    askers: Array
    quotes: list[int]  # findings: complaints, or for a request the requests
    praise_quotes: list[int]
    general: bool = False
    suggested: bool = False
    problems: list["Subject"] = field(default_factory=list)
    theme: "Subject | None" = None  # of a problem
    effect: Effect | None = None
    nps_effect: Effect | None = None

    @property
    def names(self) -> tuple[str, str | None]:
        """Return the theme's name, and the problem's if this is one."""
        return (self.theme.name, self.name) if self.theme else (self.name, None)


class Sorting:
    """`themes` come with the most complained of first. `topics` would sort another file alike."""

    def __init__(self, feedback: Feedback, encoder: Encoder) -> None:
        self._feedback = feedback
        findings = feedback.findings
        urgency = np.where(findings.kind == PRAISE, 1, _COMPLAINT_WEIGHT)
        chances = np.bincount(findings.phrase, urgency)
        self._meanings = Meanings(feedback.phrases, chances, encoder, feedback.questions.threads)
        weights = np.sqrt(np.bincount(findings.phrase))  # so that a stock phrase claims no theme
        self._themes = themes = Themes(feedback, self._meanings, weights)
        self.ignored = [themes.names.index(name) for name in themes.topics.ignore]
        made = [self._theme(i) for i in range(len(themes.names)) if i not in self.ignored]
        self.themes = sorted(
            (theme for theme in made if len(theme.findings) or theme.name in themes.own),
            key=lambda t: (t.general, t.name == OTHER, -len(t.complainers), -len(t.praisers)),
        )
        self.requests = self._requests()
        self.topics = themes.topics

    def _subject(self, name: str, findings: Array, quoted: int = COMPLAINT) -> Subject:
        feedback = self._feedback
        quotes, praise_quotes = (
            typical_findings(feedback, self._meanings, feedback.of_kind(findings, kind))
            for kind in (quoted, PRAISE)
        )
        return Subject(
            name=name,
            findings=findings,
            complainers=feedback.reviews(findings, COMPLAINT),
            praisers=feedback.reviews(findings, PRAISE),
            askers=feedback.reviews(findings, REQUEST),
            quotes=quotes,
            praise_quotes=praise_quotes,
        )

    def _theme(self, index: int) -> Subject:
        themes = self._themes
        theme = self._subject(themes.names[index], np.flatnonzero(themes.of_finding == index))
        theme.general = theme.name in themes.general
        theme.suggested = bool(themes.own) and theme.name not in {*themes.own, OTHER}
        if theme.general:
            return theme
        found = themes.problems(index)
        problems = [replace(self._subject(*item), theme=theme) for item in found.items()]
        theme.problems = sorted(problems, key=lambda problem: -len(problem.complainers))
        return theme

    def _requests(self) -> list[Subject]:
        wanted = np.flatnonzero(~np.isin(self._themes.of_finding, self.ignored))
        asked = self._feedback.of_kind(wanted, REQUEST)
        phrases = self._meanings.at(self._feedback.findings.phrase[asked])
        asked = asked[np.array([not is_bare_plea(phrase.text) for phrase in phrases], dtype=bool)]
        sorter = Sorter(self._feedback, self._meanings, self._themes.problem_lens, {})
        found = sorter.sort(asked, [], 1, MAX_REQUESTS)
        requests = [self._subject(name, findings, REQUEST) for name, findings in found.items()]
        return sorted(requests, key=lambda request: -len(request.askers))
