"""Giving every finding a theme: one of the user's topics, or one found in the file."""

from dataclasses import replace

import numpy as np

from arde.core.types import Array
from arde.insights.discovery import Discovery
from arde.insights.feedback import COMPLAINT, Feedback
from arde.insights.meanings import Meanings
from arde.insights.subjects import find_subjects
from arde.topics.by_examples import NO_TOPIC
from arde.topics.matching import Topics
from arde.topics.topic_set import TopicSet
from arde.topics.vocabulary import Scope, scope_of

MAX_FOUND = 26  # with general opinion and OTHER, at most 30
MAX_SUGGESTED = 10
OTHER = "(other)"
_MOSTLY = 0.7


class Themes:
    """`of_finding` indexes `names`, whose last is OTHER.

    Themes that are found are first written down as topics and then applied as such, so a saved
    file gives the same figures again.
    """

    def __init__(self, feedback: Feedback, meanings: Meanings, weights: Array) -> None:
        self._feedback, self._meanings = feedback, meanings
        given = feedback.questions.topics
        if given and given.threshold is not None:
            self.subjects = given.subjects
        else:
            found = find_subjects([text.text for text in feedback.texts])
            self.subjects = sorted({*found, *(given.subjects if given else ())})
        self.discovery = Discovery(meanings, weights, self.subjects)
        own, self.of_finding = self._own_topics(given)
        self.discovery.reserve(own)
        left = np.flatnonzero(self.of_finding == NO_TOPIC)
        found_themes = self.discovery.themes(
            meanings.sampled(feedback.findings.phrase[left]),
            MAX_SUGGESTED if own.names else MAX_FOUND,
            taken=[*own.names, OTHER],
        )
        self.names = [*own.names, *found_themes.names, OTHER]
        chosen = self._apply(found_themes, left, exact=False)
        self.of_finding[left] = np.where(
            chosen == NO_TOPIC, len(self.names) - 1, chosen + len(own.names)
        )
        self.suggested = set(found_themes.names if own.names else ())
        self.general = {*own.general, *found_themes.general}
        if own.threshold is None:
            self.general |= {name for i, name in enumerate(own.names) if self._mostly_vague(i)}
        self.topics = replace(
            own if own.names else found_themes,
            examples=own.examples | found_themes.examples,
            general=[*own.general, *found_themes.general],
            subjects=self.subjects,
        )

    def is_specific(self, phrase: int) -> bool:
        text = self._meanings.phrases[phrase].text
        return scope_of(text, frozenset(self.subjects)) is Scope.SPECIFIC

    def _own_topics(self, given: TopicSet | None) -> tuple[TopicSet, Array]:
        """Return the user's topics as a file can hold them, and each finding's index among them."""
        feedback, findings = self._feedback, self._feedback.findings
        names = given.names if given else feedback.stored_topics
        if given and not feedback.questions.topics_applied:
            chosen = self._apply(given, np.arange(len(findings.phrase)), exact=True)
        else:
            places = np.array([*map(names.index, feedback.stored_topics), NO_TOPIC])
            chosen = places[findings.topic]
        if given and not given.coded:
            return given, chosen
        examples = {
            name: self.discovery.examples(self._meanings.sampled(findings.phrase[chosen == index]))
            for index, name in enumerate(names)
        }
        return TopicSet(examples=examples), chosen

    def _apply(self, topics: TopicSet, findings: Array, exact: bool) -> Array:
        phrases = self._feedback.findings.phrase[findings]
        chosen = np.full(len(self._meanings.phrases), NO_TOPIC)
        if topics.names:
            judge = Topics(topics, self._meanings.threads)
            for part, vectors in self._meanings.chunks(np.unique(phrases), exact):
                chosen[part] = judge.choose(self._meanings.at(part), vectors)
        return np.asarray(chosen[phrases])

    def _mostly_vague(self, theme: int) -> bool:
        complaints = self._feedback.of_kind(np.flatnonzero(self.of_finding == theme), COMPLAINT)
        vague = [not self.is_specific(p) for p in self._feedback.findings.phrase[complaints[:500]]]
        return len(vague) >= 10 and sum(vague) > _MOSTLY * len(vague)
