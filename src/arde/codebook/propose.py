"""Adding to a codebook the themes and problems that a file has and it lacks.

What is added takes only what the codebook leaves, and adding goes on until nothing more is found.
So no earlier count changes, and the new codebook proposes nothing for the same file.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from arde.codebook.assign import Prototypes, assign
from arde.codebook.book import Codebook
from arde.codebook.clustering import tight_clusters
from arde.codebook.config import DEFAULT, Config
from arde.codebook.corpus import Corpus
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Judgement, unit
from arde.codebook.entries import OTHER, Entry, Problem, Theme
from arde.codebook.find_problems import Group, ProblemFinder
from arde.codebook.find_themes import theme_clusters, theme_examples
from arde.codebook.names import stems
from arde.codebook.problem_names import as_request, name_key
from arde.codebook.segments import PRAISE, Phrase, phrase_of_text
from arde.codebook.theme_matching import ThemeMatcher
from arde.codebook.theme_names import commonest_thing, theme_names
from arde.core.types import Array
from arde.text.terms import fold_term

GENERAL = "General opinion"
_MAX_NAMED = 500
_THING_SHARE, _LEAST_APART = 0.6, 20  # for general opinion of one thing to stand apart


def propose(
    given: Codebook, corpus: Corpus, embeddings: Embeddings, config: Config = DEFAULT
) -> Codebook:
    """Return a copy of the codebook, with what it lacks for this corpus."""
    draft = _Draft(Codebook.open(given), corpus, embeddings, config)
    draft.book.options.subjects = embeddings.subjects
    if not given.themes and not given.problems:
        draft.add_stored_topics()
    if all(theme.is_own for theme in draft.book.themes.values()):
        draft.add_themes()
    draft.add_problems()
    return draft.book


def _next_round(entries: Iterable[Entry]) -> int:
    return max((entry.round for entry in entries), default=0) + 1


class _Draft:
    def __init__(
        self, book: Codebook, corpus: Corpus, embeddings: Embeddings, config: Config
    ) -> None:
        self.book, self.corpus, self.embeddings, self.config = book, corpus, embeddings, config
        self._has_found_themes = not all(theme.is_own for theme in book.themes.values())
        self._twins: dict[tuple[type, str | None, str], str] = {}  # new entries, by best name
        words = {word for segment in corpus.segments for word in segment.phrase.text.split()}
        self._vocabulary = stems(" ".join(words))

    def add_stored_topics(self) -> None:
        """Add a theme for each topic that an earlier run gave the findings."""
        members = defaultdict(list)
        for index, segment in enumerate(self.corpus.segments):
            members[segment.topic].append(index)
        for topic in sorted(members.keys() - {"", OTHER}):
            examples = self._examples(np.array(members[topic])) or [topic]
            theme = Theme(name=topic, topic=topic, examples=examples)
            self.book.themes[self.book.free_id(topic)] = theme

    def add_themes(self) -> None:
        """Add broad themes for the opinions that no theme takes, and some for general opinion."""
        book, corpus, config = self.book, self.corpus, self.config
        codes = assign(
            Prototypes.of(book, self.embeddings, config), corpus.segments, self.embeddings
        )
        left = np.flatnonzero([c.kind and c.own_theme == OTHER and not c.problem for c in codes])
        # What good topics leave over is mostly odds and ends.
        cohesion = config.theme_cohesion if book.themes else -1
        round_ = _next_round(book.themes.values())
        chances = self.embeddings.judged(corpus.phrases(left), Judgement.IS_GENERAL)
        is_verdict = chances >= config.general
        for general, least in ((False, cohesion), (True, -1)):
            own = left[is_verdict == general]
            for members in theme_clusters(corpus, own, general, least, self.embeddings, config):
                self._add_theme(members, round_, general)

    def add_problems(self) -> None:
        book, corpus = self.book, self.corpus
        finder = ProblemFinder(corpus, self._vocabulary, self.embeddings, self.config)
        has_own = any(theme.is_own for theme in book.themes.values())
        left = [index for index, segment in enumerate(corpus.segments) if segment.kind > PRAISE]
        prototypes = Prototypes.of(book, self.embeddings, self.config)
        codes = assign(prototypes, [corpus.segments[index] for index in left], self.embeddings)
        pools = defaultdict(list)
        for index, code in zip(left, codes, strict=True):
            if not (code.problem or code.pinned):
                pools[code.own_theme].append(index)
        usual = self.config.join_problem
        first_round, homeless = _next_round(book.problems.values()), []
        for theme, indices in sorted(pools.items()):
            pool = np.array(indices)
            for round_ in count(first_round):
                groups = finder.groups(pool)
                for group in sorted(groups, key=lambda group: -corpus.people(group.members)):
                    problem = Problem(
                        name=group.names[0],
                        theme=theme,
                        within=theme if has_own else None,
                        request=group.request,
                        round=round_,
                        threshold=group.threshold if group.threshold > usual else None,
                        examples=group.examples,
                    )
                    self._add(problem, group.names)
                    homeless += [(problem, group)] * (theme == OTHER and not problem.merged_into)
                    pool = np.setdiff1d(pool, group.members)
                if not groups or not len(pool):
                    break
        self._give_themes(homeless)
        taken = {problem.name for problem in book.problems.values()}
        for problem in book.problems.values():
            is_new = problem.round >= first_round
            if is_new and problem.request and as_request(problem.name) not in taken:
                problem.name = as_request(problem.name)

    def _give_themes(self, found: Sequence[tuple[Problem, Group]]) -> None:
        """Put each new problem under the theme that fits its findings, or under a new one."""
        book, config, unplaced = self.book, self.config, []
        themes = {id: t for id, t in book.themes.items() if not (t.is_own or t.general)}
        # Themes found in this very file were made for these findings, and older ones were not.
        least = config.parent_old_theme if self._has_found_themes else config.parent_theme
        matcher = ThemeMatcher.of(list(themes.values()), book.options, self.embeddings, config)
        for problem, group in found:
            phrases, weights = self._sample(group.members)
            phrases.append(phrase_of_text(group.names[0]))
            weights = np.append(weights, weights.sum() / 2)
            heading = theme_names(phrases, weights, set(book.options.subjects), self.embeddings)[0]
            scores = matcher.scores(phrases, self.embeddings) if themes else np.zeros((1, 1))
            if namesake := self._twins.get((Theme, None, fold_term(heading))):
                problem.theme = namesake
            elif themes and (fits := np.average(scores.clip(0), 0, weights)).max() >= least:
                problem.theme = list(themes)[fits.argmax()]
            else:
                unplaced.append((problem, group.members))
        centres = [
            unit(self.embeddings.of(self.corpus.phrases(members)).topic.sum(axis=0))
            for _, members in unplaced
        ]
        round_ = _next_round(book.themes.values())
        for own in tight_clusters(np.array(centres), config.same_subject):
            id = self._add_theme(np.concatenate([unplaced[index][1] for index in own]), round_)
            for index in own:
                unplaced[index][0].theme = id

    def _sample(self, members: Array) -> tuple[list[Phrase], Array]:
        sample = self.corpus.sample(members, _MAX_NAMED)
        return self.corpus.phrases(sample), self.corpus.weights[sample]

    def _examples(self, members: Array) -> list[str]:
        return theme_examples(self.corpus, members, self.embeddings, self.config)

    def _add_theme(self, members: Array, round_: int, general: bool = False) -> str:
        phrases, weights = self._sample(members)
        if general:
            thing, share = commonest_thing(phrases, weights)
            apart = share >= _THING_SHARE and self.corpus.people(members) >= _LEAST_APART
            names = [f"{GENERAL}: {thing}" if apart else GENERAL]
        else:
            subjects = set(self.book.options.subjects)
            names = theme_names(phrases, weights, subjects, self.embeddings)
        examples = self._examples(members)
        if not examples:
            return OTHER
        return self._add(
            Theme(name=names[0], general=general, round=round_, examples=examples), names
        )

    def _add(self, entry: Theme | Problem, names: Sequence[str]) -> str:
        """Add an entry, merged into any new one of the same name. A given name decides nothing."""
        entries: dict[str, Any] = (
            self.book.themes if isinstance(entry, Theme) else self.book.problems
        )
        said = name_key(names[0], self.book.options.subjects)
        twin = self._twins.get(key := (type(entry), getattr(entry, "within", None), said))
        if twin:
            entry.name, entry.merged_into = entries[twin].name, twin
        else:
            taken = {own.name.casefold() for own in entries.values()}
            numbered = (f"{names[0]} ({number})" for number in count(2))
            entry.name = next(n for n in chain(names, numbered) if n.casefold() not in taken)
        id = self.book.free_id(entry.name)
        entries[id] = entry
        self._twins.setdefault(key, id)
        return twin or id
