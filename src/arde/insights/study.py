"""One reading of a set of results, from which the terminal, workbook and report all answer."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from arde.core.record import Record
from arde.core.types import Array
from arde.insights import answers
from arde.insights.answers import OTHER
from arde.insights.changes import find_steps
from arde.insights.effects import estimate
from arde.insights.feedback import COMPLAINT, Feedback
from arde.insights.groups import Groups
from arde.insights.periods import Timeline
from arde.insights.questions import Questions
from arde.insights.ratings import Ratings
from arde.insights.significance import LEAST_REVIEWS
from arde.insights.sorting import Sorting, Subject
from arde.insights.wording import row_notes
from arde.text.quotes import excerpt, readable
from arde.topics.bridge import BRIDGE_REMEDY, bridged_encoder
from arde.topics.encoder import bundled_encoder

_MAX_QUOTE = 300
_FOREIGN_SHARE = 0.05


def study_of(records: Iterable[Record], questions: Questions) -> "Study":
    """Return the study of these records, which are read once."""
    import sklearn.cluster  # noqa: F401  (a thread pool must exist before it can be limited)
    from threadpoolctl import threadpool_limits

    feedback = Feedback(records, questions)
    with threadpool_limits(1):  # sums in another order could give other clusters
        return Study(feedback)


class Study:
    def __init__(self, feedback: Feedback) -> None:
        self.feedback, self.questions = feedback, feedback.questions
        asked = self.questions
        self.timeline = Timeline(
            feedback.cells(asked.date_column), asked.date_column, asked.date_order
        )
        self.groups = Groups(feedback.cells(asked.by))
        self.complains = np.zeros(len(feedback), dtype=bool)
        self.complains[feedback.findings.review[feedback.findings.kind & COMPLAINT > 0]] = True
        self.ratings = None
        cells = feedback.cells(asked.rating_column)
        if asked.rating_column and any(cell.strip() for cell in cells):
            self.ratings = Ratings(cells, asked.rating_column, self.complains)
        self._bridged = bridged_encoder() if feedback.not_english else None
        sorting = Sorting(feedback, self._bridged or bundled_encoder())
        self.themes, self.requests, self.topics = sorting.themes, sorting.requests, sorting.topics
        self.problems = [problem for theme in self.themes for problem in theme.problems]
        if self.ratings:
            self._estimate_effects(self.ratings)
        self._by_cost = any(
            subject.effect and subject.effect.clear and self._cost(subject)
            for subject in [*self.themes, *self.problems]
        )
        self.fix_first = self._ranked()
        low = self.ratings.low() if self.ratings else False
        self.unexplained = np.flatnonzero(low & ~self.complains)
        self.answers = self._answers()

    def _estimate_effects(self, ratings: Ratings) -> None:
        """Fit themes against each other, and problems against each other and the themes' rest."""
        subjects = [*self.themes, *self.problems]
        intervals = max(1, sum(len(s.complainers) >= LEAST_REVIEWS for s in subjects))
        rests = [
            np.setdiff1d(theme.complainers, [r for p in theme.problems for r in p.complainers])
            for theme in self.themes
        ]
        for own, others in ((self.themes, []), (self.problems, rests)):
            columns = [subject.complainers for subject in own] + others
            effects = estimate(columns, ratings.values, intervals)
            for subject, effect in zip(own, effects, strict=False):
                subject.effect = effect
            on_nps = estimate(columns, ratings.nps_values(), intervals) if ratings.is_nps else []
            for subject, effect in zip(own, on_nps, strict=False):
                subject.nps_effect = effect

    def _cost(self, subject: Subject) -> float | None:
        if not (self.ratings and subject.effect):
            return None
        harm = subject.effect.points * (-1 if self.ratings.higher_is_better else 1)
        return round(max(0, harm) * len(subject.complainers) / len(self.feedback), 4)

    def _ranked(self) -> list[Subject]:
        """Return the problems, the costliest first, then the themes whose complaints form none."""
        candidates = [
            subject
            for theme in self.themes
            for subject in theme.problems or [theme]
            if len(subject.complainers) and not theme.general and subject.name != OTHER
        ]
        return sorted(
            candidates,
            key=lambda s: (not s.theme, -self._by_cost * (self._cost(s) or 0), -len(s.complainers)),
        )

    def _rows(self, reviews: Array) -> list[int]:
        return list(np.unique(self.feedback.rows[reviews]).tolist())

    def _quotes(self, findings: Sequence[int]) -> list[answers.Quote]:
        feedback, found = self.feedback, self.feedback.findings
        texts = (readable(feedback.clause(index)) for index in findings)
        return [
            answers.Quote(int(feedback.rows[found.review[index]]), excerpt(text, _MAX_QUOTE))
            for index, text in zip(findings, texts, strict=True)
        ]

    def _problem(self, subject: Subject) -> answers.Problem:
        return answers.Problem(
            name=subject.name,
            complaint_rows=self._rows(subject.complainers),
            rating_effect=subject.effect,
            nps_effect=subject.nps_effect,
            quotes=self._quotes(subject.quotes),
        )

    def _theme(self, theme: Subject) -> answers.Theme:
        return answers.Theme(
            name=theme.name,
            complaint_rows=self._rows(theme.complainers),
            rating_effect=theme.effect,
            nps_effect=theme.nps_effect,
            quotes=self._quotes(theme.quotes),
            general=theme.general,
            suggested=theme.suggested,
            praise_rows=self._rows(theme.praisers),
            request_rows=self._rows(theme.askers),
            praise_quotes=self._quotes(theme.praise_quotes),
            problems=[self._problem(problem) for problem in theme.problems],
        )

    def _priority(self, subject: Subject) -> answers.Priority:
        theme, problem = subject.names
        return answers.Priority(
            theme=theme,
            problem=problem,
            reviews=len(subject.complainers),
            rating_effect=subject.effect,
            cost=self._cost(subject),
            quotes=self._quotes(subject.quotes),
        )

    def _changes(self, subjects: Sequence[Subject]) -> Iterator[answers.Change]:
        periods = self.timeline.periods
        if periods is None:
            return
        for step in find_steps([s.complainers for s in subjects], self.timeline.of_review):
            theme, problem = subjects[step.subject].names
            yield answers.Change(
                theme=theme,
                problem=problem,
                kind="fell" if step.after < step.before else "rose" if step.before else "appeared",
                since=periods.starts[step.period],
                period=periods.in_words(step.period),
                until=None if step.end is None else periods.starts[step.end],
                before=round(step.before, 4),
                after=round(step.after, 4),
            )

    def _differences(self, subjects: Sequence[Subject]) -> Iterator[answers.Difference]:
        names = [*(subject.names for subject in subjects), (None, None)]
        complainers = [*(s.complainers for s in subjects), np.flatnonzero(self.complains)]
        for contrast in self.groups.contrasts(complainers):
            yield answers.Difference(
                value=self.groups.names[contrast.group],
                theme=names[contrast.subject][0],
                problem=names[contrast.subject][1],
                complaints=contrast.complaints,
                reviews=contrast.reviews,
                share=round(contrast.complaints / contrast.reviews, 4),
                rest=round(contrast.rest, 4),
            )

    def _answers(self) -> answers.Insights:
        feedback, ratings = self.feedback, self.ratings
        subjects = [*self.themes, *self.problems]
        notes = row_notes(feedback.counts, feedback.languages, feedback.model) + self.timeline.notes
        if not self._bridged and feedback.not_english > _FOREIGN_SHARE * len(feedback):
            notes.append(
                f"{feedback.not_english:,} of the reviews are not in English. Their sentiment "
                f"counts, but their themes are poor. {BRIDGE_REMEDY}"
            )
        return answers.Insights(
            reviews=len(feedback),
            complaining=int(self.complains.sum()),
            rows=feedback.counts,
            rating=ratings.summary() if ratings else None,
            date_column=self.questions.date_column,
            by=self.questions.by,
            ranked_by="cost" if self._by_cost else "reviews",
            fix_first=[self._priority(subject) for subject in self.fix_first],
            themes=[self._theme(theme) for theme in self.themes],
            changes=sorted(
                self._changes(subjects),
                key=lambda c: (c.until is not None, c.kind == "fell", -abs(c.after - c.before)),
            ),
            differences=sorted(
                self._differences(subjects),
                key=lambda d: (
                    d.share < d.rest,
                    not d.theme,
                    -abs(d.complaints - d.rest * d.reviews),
                ),
            ),
            requests=[
                answers.Request(
                    name=r.name, rows=self._rows(r.askers), quotes=self._quotes(r.quotes)
                )
                for r in self.requests
            ],
            unexplained_rows=self._rows(self.unexplained),
            notes=notes + (ratings.notes if ratings else []),
        )
