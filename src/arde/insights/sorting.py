"""From findings to the things that are counted: themes, their problems, and requests."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from arde.core.types import Array
from arde.insights.answers import Effect
from arde.insights.feedback import COMPLAINT, PRAISE, REQUEST, Feedback
from arde.insights.meanings import Meanings
from arde.insights.problems import Sorter
from arde.insights.quoting import typical_findings
from arde.insights.themes import OTHER, Themes
from arde.topics.by_examples import NO_TOPIC
from arde.topics.encoder import bundled_encoder
from arde.topics.matching import Topics
from arde.topics.phrases import phrase_of_text

MAX_PROBLEMS = 12  # new ones in each theme
MAX_REQUESTS = 40
_LEAST_SHARE = 0.001  # of reviews, for a problem
_COMPLAINT_WEIGHT = 3  # against praise, in shaping the themes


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


class Sorting:
    """`themes` come with the most complained of first. `topics` would sort another file alike."""

    def __init__(self, feedback: Feedback) -> None:
        self._feedback = feedback
        findings = feedback.findings
        urgency = np.where(findings.kind == PRAISE, 1, _COMPLAINT_WEIGHT)
        # The root keeps one stock phrase from claiming a theme.
        counts = np.bincount(findings.phrase)
        weights = np.bincount(findings.phrase, urgency) / np.sqrt(counts)
        self._meanings = Meanings(feedback.phrases, weights, feedback.questions.threads)
        self._themes = themes = Themes(feedback, self._meanings, weights)
        self._problems = Sorter(feedback, self._meanings, themes.topics.problems)
        self._known = self._known_problems()
        self.ignored = [themes.names.index(name) for name in themes.topics.ignore]
        made = [self._theme(i) for i in range(len(themes.names)) if i not in self.ignored]
        own = set(themes.names) - themes.suggested - {OTHER} if feedback.questions.topics else ()
        self.themes = sorted(
            (theme for theme in made if len(theme.findings) or theme.name in own),
            key=lambda t: (t.general, t.name == OTHER, -len(t.complainers), -len(t.praisers)),
        )
        self.requests = self._requests()
        self.topics = replace(themes.topics, problems=self._problems.examples)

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

    def _known_problems(self) -> dict[str, list[str]]:
        """Return the saved problems by theme. Each goes where most of its examples would."""
        topics, known = self._themes.topics, defaultdict(list)
        judge = Topics(topics, self._meanings.threads) if topics.problems else None
        for name, examples in topics.problems.items():
            phrases = [phrase_of_text(text) for text in examples]
            if judge and phrases:
                chosen = judge.choose(phrases, bundled_encoder().vectors(phrases))
                place = int(np.bincount(chosen - NO_TOPIC).argmax()) + NO_TOPIC
                known[OTHER if place == NO_TOPIC else judge.names[place]].append(name)
        return known

    def _theme(self, index: int) -> Subject:
        themes, feedback = self._themes, self._feedback
        theme = self._subject(themes.names[index], np.flatnonzero(themes.of_finding == index))
        theme.general = theme.name in themes.general
        theme.suggested = theme.name in themes.suggested
        if theme.general:
            return theme
        complaints = feedback.of_kind(theme.findings, COMPLAINT)
        specific = [themes.is_specific(phrase) for phrase in feedback.findings.phrase[complaints]]
        least = max(2, round(_LEAST_SHARE * len(feedback)))
        found = self._problems.sort(
            complaints[specific], self._known[theme.name], least, MAX_PROBLEMS
        )
        problems = [replace(self._subject(*item), theme=theme) for item in found.items()]
        theme.problems = sorted(problems, key=lambda problem: -len(problem.complainers))
        return theme

    def _requests(self) -> list[Subject]:
        wanted = np.flatnonzero(~np.isin(self._themes.of_finding, self.ignored))
        asked = self._feedback.of_kind(wanted, REQUEST)
        found = Sorter(self._feedback, self._meanings, {}).sort(asked, [], 1, MAX_REQUESTS)
        requests = [self._subject(name, findings, REQUEST) for name, findings in found.items()]
        return sorted(requests, key=lambda request: -len(request.askers))
