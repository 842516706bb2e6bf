"""Giving every finding a theme: one of the user's topics, or one found in the file."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from arde.core.types import Array
from arde.insights.answers import OTHER
from arde.insights.discovery import Discovery
from arde.insights.feedback import COMPLAINT, Feedback
from arde.insights.meanings import Meanings
from arde.insights.problems import Sorter
from arde.insights.subjects import find_subjects
from arde.topics.by_examples import NO_TOPIC
from arde.topics.lens import Lens
from arde.topics.matching import Topics
from arde.topics.topic_set import TopicSet

MAX_FOUND = 26  # with general opinion and OTHER, at most 30
MAX_SUGGESTED = 20
MAX_PROBLEMS = 150
MAX_NEW_PROBLEMS = 15  # in each of the user's topics
_MOSTLY = 0.7
_SUGGESTED_COHESION = 0.2  # what good topics leave over is mostly odds and ends


class Themes:
    """`of_finding` indexes `names`, whose last is OTHER.

    Themes that are found are first written down as topics and then applied as such, so a saved
    file gives the same figures again.
    """

    def __init__(self, feedback: Feedback, meanings: Meanings, weights: Array) -> None:
        self._feedback, self._meanings = feedback, meanings
        given = feedback.questions.topics
        self._subjects = self._whole_things(given)
        self._discovery = Discovery(meanings, weights, self._subjects)
        self.problem_lens = Lens.for_problems(meanings.encoder, self._subjects)
        self._sorter = Sorter(
            feedback, meanings, self.problem_lens, given.problems if given else {}
        )
        self._known: dict[str, list[str]] = defaultdict(list)  # each theme's problems
        own, self.of_finding = self._own_topics(given)
        left = np.flatnonzero(self.of_finding == NO_TOPIC)
        found = self._find(left, own)
        self.names = [*own.names, *found.names, OTHER]
        chosen = self._apply(self._judge(found), left, exact=False) if found.names else NO_TOPIC
        self.of_finding[left] = np.where(
            chosen == NO_TOPIC, len(self.names) - 1, chosen + len(own.names)
        )
        placed = {name for names in self._known.values() for name in names}
        self._known[OTHER] = [name for name in found.problems if name not in placed]
        self.own = set(own.names)
        self.general = {*own.general, *found.general}
        if own.names_count:
            self.general |= {name for i, name in enumerate(own.names) if self._mostly_vague(i)}
        self._topics = replace(
            own if own.names else found,
            examples=own.examples | found.examples,
            general=[*own.general, *found.general],
            subjects=self._subjects,
        )

    @property
    def topics(self) -> TopicSet:
        """Return the topics that would sort another file alike, with the problems found so far."""
        return replace(self._topics, problems=self._sorter.examples)

    def problems(self, theme: int) -> dict[str, Array]:
        """Return the findings of each of a theme's problems. A user's topic may gain new ones."""
        name = self.names[theme]
        complaints = self._specific_complaints(np.flatnonzero(self.of_finding == theme))
        most = MAX_NEW_PROBLEMS if name in self.own else 0
        return self._sorter.sort(complaints, self._known[name], self._sorter.least, most)

    def _whole_things(self, given: TopicSet | None) -> list[str]:
        if given and given.general:
            return given.subjects
        found = find_subjects([text.text for text in self._feedback.texts])
        return sorted({*found, *(given.subjects if given else ())})

    def _find(self, findings: Array, own: TopicSet) -> TopicSet:
        """Return the themes and the problems among the findings that no topic took."""
        self._discovery.reserve(own)
        themes = self._discovery.themes(
            self._meanings.sampled(self._feedback.findings.phrase[findings]),
            MAX_SUGGESTED if own.names else MAX_FOUND,
            taken=[*own.names, OTHER],
            cohesion=_SUGGESTED_COHESION if own.names else 0,
        )
        complaints = self._specific_complaints(findings)
        names = self._sorter.sort(complaints, [], self._sorter.least, MAX_PROBLEMS)
        return replace(themes, problems={name: self._sorter.examples[name] for name in names})

    def _judge(self, topics: TopicSet) -> Topics:
        judge = Topics(topics, self._meanings.threads, self._meanings.encoder)
        for problem, theme in judge.problem_topics.items():
            self._known[judge.names[theme]].append(problem)
        return judge

    def _specific_complaints(self, findings: Array) -> Array:
        complaints = self._feedback.of_kind(findings, COMPLAINT)
        phrases = self._feedback.findings.phrase[complaints]
        return np.asarray(complaints[self._meanings.specific(phrases, set(self._subjects))])

    def _own_topics(self, given: TopicSet | None) -> tuple[TopicSet, Array]:
        """Return the user's topics as a file can hold them, and each finding's index among them."""
        feedback, findings = self._feedback, self._feedback.findings
        names = given.names if given else feedback.stored_topics
        judge = self._judge(given) if given else None
        if judge and not feedback.questions.topics_applied:
            chosen = self._apply(judge, np.arange(len(findings.phrase)), exact=True)
        else:
            places = np.array([*map(names.index, feedback.stored_topics), NO_TOPIC])
            chosen = places[findings.topic]
        if given and not given.coded:
            return given, chosen
        examples = {
            name: self._discovery.examples(self._meanings.sampled(findings.phrase[chosen == index]))
            for index, name in enumerate(names)
        }
        return TopicSet(examples=examples), chosen

    def _apply(self, judge: Topics, findings: Array, exact: bool) -> Array:
        phrases = self._feedback.findings.phrase[findings]
        chosen = np.full(len(self._meanings.phrases), NO_TOPIC)
        for part, vectors in self._meanings.chunks(np.unique(phrases), exact):
            chosen[part] = judge.choose(self._meanings.at(part), vectors)
        return np.asarray(chosen[phrases])

    def _mostly_vague(self, theme: int) -> bool:
        complaints = self._feedback.of_kind(np.flatnonzero(self.of_finding == theme), COMPLAINT)
        vague = len(complaints) - len(self._specific_complaints(complaints))
        return len(complaints) >= 10 and vague > _MOSTLY * len(complaints)
