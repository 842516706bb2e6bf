"""One measuring of coded feedback, from which the terminal, workbook and report all answer."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from arde.codebook.assign import Code, labels_of
from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.segments import COMPLAINT, Segment
from arde.core.record import Record
from arde.core.types import Array
from arde.insights import schema
from arde.insights.changes import find_steps
from arde.insights.coder import coder_notes, coder_summary
from arde.insights.feedback import Feedback, Findings
from arde.insights.groups import Groups
from arde.insights.mix import Mix, read_mix
from arde.insights.mix_shifts import find_shifts
from arde.insights.periods import Timeline
from arde.insights.priorities import cost, estimate_effects, ranked
from arde.insights.ratings import Ratings, read_ratings
from arde.insights.subjects import Subject, count_subjects
from arde.insights.wording import row_notes
from arde.text.quotes import excerpt, readable

_MAX_QUOTE = 300


def measure(
    feedback: Feedback,
    book: Codebook,
    codes: Sequence[Code],
    suggested: Set[str],
    embeddings: Embeddings,
) -> "Study":
    """Return the study, given a code for each segment and the ids that are only suggested."""
    kinds = np.array([code.kind for code in codes], dtype=np.int32)[feedback.findings.segment]
    opinions = Findings(*(own[kinds > 0] for own in feedback.findings._replace(kind=kinds)))
    feedback, asked = replace(feedback, findings=opinions), feedback.settings
    complains = np.zeros(len(feedback), dtype=bool)
    complains[opinions.review[opinions.kind & COMPLAINT > 0]] = True
    ratings = read_ratings(feedback, complains)
    themes, requests = count_subjects(feedback, book, codes, suggested, embeddings)
    timeline = Timeline(feedback.cells(asked.date_column), asked.date_column, asked.date_order)
    mix = read_mix({column: feedback.cells(column) for column in asked.held}, timeline.dates)
    if ratings:
        estimate_effects(themes, ratings, mix.strata())
    return Study(
        feedback=feedback,
        book=book,
        codes=codes,
        embeddings=embeddings,
        timeline=timeline,
        mix=mix,
        groups=Groups(feedback.cells(asked.by), feedback.shown_group),
        ratings=ratings,
        complains=complains,
        themes=themes,
        requests=requests,
        fix_first=ranked(themes, ratings),
        unexplained=np.flatnonzero((ratings.low() if ratings else False) & ~complains),
    )


@dataclass(frozen=True, kw_only=True)
class Study:
    feedback: Feedback  # with only the findings that praise, complain or ask
    book: Codebook  # with what was suggested
    codes: Sequence[Code]  # for each of the corpus's segments
    embeddings: Embeddings
    timeline: Timeline
    mix: Mix
    groups: Groups
    ratings: Ratings | None
    complains: Array  # for each review
    themes: list[Subject]
    requests: list[Subject]
    fix_first: list[Subject]
    unexplained: Array

    @property
    def problems(self) -> list[Subject]:
        return [problem for theme in self.themes for problem in theme.problems]

    @cached_property
    def _code_of(self) -> dict[Segment, Code]:
        return dict(zip(self.feedback.corpus.segments, self.codes, strict=True))

    def coded(self, record: Record) -> Record:
        """Write the theme and problem on each finding of one of the records that were studied."""
        record.findings, segments = self.feedback.segments_of(record)
        record.coder = ", ".join(self.book.coding.models) or None
        for finding, segment in zip(record.findings, segments, strict=True):
            code = self._code_of.get(segment) if record.readable else None
            labels = labels_of(self.book, code) if code else (None, None, None)
            _, finding.theme, finding.problem = labels
        if record.coder:  # it may have added some
            record.findings = sorted(record.findings, key=lambda f: (f.aspect or f).start)
        return record

    def rows(self, reviews: Array) -> list[int]:
        return list(np.unique(self.feedback.rows[reviews]).tolist())

    def quotes(self, findings: Sequence[int]) -> list[schema.Quote]:
        feedback, found = self.feedback, self.feedback.findings
        texts = (readable(feedback.clause(index)) for index in findings)
        return [
            schema.Quote(int(feedback.rows[found.review[index]]), excerpt(text, _MAX_QUOTE))
            for index, text in zip(findings, texts, strict=True)
        ]

    def _problem(self, subject: Subject) -> schema.Problem:
        return schema.Problem(
            id=subject.id,
            name=subject.name,
            suggested=subject.suggested,
            complaint_rows=self.rows(subject.complainers),
            rating_effect=subject.effect,
            nps_effect=subject.nps_effect,
            quotes=self.quotes(subject.quotes),
            checked=subject.checked,
        )

    def _theme(self, theme: Subject) -> schema.Theme:
        return schema.Theme(
            id=theme.id,
            name=theme.name,
            complaint_rows=self.rows(theme.complainers),
            rating_effect=theme.effect,
            nps_effect=theme.nps_effect,
            quotes=self.quotes(theme.quotes),
            general=theme.general,
            suggested=theme.suggested,
            praise_rows=self.rows(theme.praisers),
            request_rows=self.rows(theme.askers),
            praise_quotes=self.quotes(theme.praise_quotes),
            problems=[self._problem(problem) for problem in theme.problems],
        )

    def _priority(self, subject: Subject) -> schema.Priority:
        theme, problem = subject.names
        return schema.Priority(
            id=subject.id,
            theme=theme,
            problem=problem,
            reviews=len(subject.complainers),
            rating_effect=subject.effect,
            cost=cost(subject, self.ratings, len(self.feedback)),
            quotes=self.quotes(subject.quotes),
            checked=subject.checked,
        )

    def _changes(self, subjects: Sequence[Subject]) -> Iterator[schema.Change]:
        periods = self.timeline.periods
        if periods is None:
            return
        complainers = [subject.complainers for subject in subjects]
        for step in find_steps(complainers, self.timeline.of_review, self.mix.strata()):
            theme, problem = subjects[step.subject].names
            yield schema.Change(
                id=subjects[step.subject].id,
                theme=theme,
                problem=problem,
                kind="appeared" if step.is_new else "fell" if step.after < step.before else "rose",
                since=periods.starts[step.period],
                period=periods.in_words(step.period),
                until=None if step.end is None else periods.starts[step.end],
                before=round(step.before, 4),
                after=round(step.after, 4),
            )

    def _mix_shifts(self, subjects: Sequence[Subject]) -> Iterator[schema.MixShift]:
        periods, complainers = self.timeline.periods, [s.complainers for s in subjects]
        if periods is None:
            return
        for column, value, step, moved in find_shifts(
            self.mix, complainers, self.timeline.of_review
        ):
            yield schema.MixShift(
                column=column,
                value=self.feedback.shown_group(value, column),
                since=periods.starts[step.period],
                period=periods.in_words(step.period),
                until=None if step.end is None else periods.starts[step.end],
                before=round(step.before, 4),
                after=round(step.after, 4),
                complaints=[
                    schema.Moved(subjects[i].id, *subjects[i].names, round(a, 4), round(b, 4))
                    for i, a, b in moved
                ],
            )

    def _differences(self, subjects: Sequence[Subject]) -> Iterator[schema.Difference]:
        names = [*(subject.names for subject in subjects), (None, None)]
        ids = [*(subject.id for subject in subjects), None]
        complainers = [*(s.complainers for s in subjects), np.flatnonzero(self.complains)]
        for contrast in self.groups.contrasts(complainers):
            yield schema.Difference(
                id=ids[contrast.subject],
                value=self.groups.names[contrast.group],
                theme=names[contrast.subject][0],
                problem=names[contrast.subject][1],
                complaints=contrast.complaints,
                reviews=contrast.reviews,
                share=round(contrast.complaints / contrast.reviews, 4),
                rest=round(contrast.rest, 4),
            )

    @property
    def row_notes(self) -> list[str]:
        return row_notes(self.feedback.counts, self.feedback.languages, self.feedback.model)

    @cached_property
    def coder(self) -> schema.Coder | None:
        return coder_summary(self.book, self.feedback)

    @property
    def notes(self) -> list[str]:
        rated = self.ratings.notes if self.ratings else []
        return coder_notes(self.coder) + self.row_notes + self.timeline.notes + rated

    @cached_property
    def answers(self) -> schema.Insights:
        feedback, ratings = self.feedback, self.ratings
        subjects = [*self.themes, *self.problems]
        return schema.Insights(
            reviews=len(feedback),
            complaining=int(self.complains.sum()),
            rows=feedback.counts,
            rating=ratings.summary() if ratings else None,
            date_column=feedback.settings.date_column,
            by=feedback.settings.by,
            held_equal=list(self.mix.columns),
            ranked_by="cost" if len({line.weight for line in self.fix_first}) > 1 else "reviews",
            fix_first=[self._priority(subject) for subject in self.fix_first],
            themes=[self._theme(theme) for theme in self.themes],
            changes=sorted(
                self._changes(subjects),
                key=lambda c: (c.until is not None, c.kind == "fell", -abs(c.after - c.before)),
            ),
            mix_shifts=sorted(
                self._mix_shifts(subjects),
                key=lambda s: (not s.complaints, s.until is not None, -abs(s.after - s.before)),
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
                schema.Request(
                    id=r.id,
                    name=r.name,
                    theme=r.names[0],
                    suggested=r.suggested,
                    rows=self.rows(r.askers),
                    quotes=self.quotes(r.quotes),
                    checked=r.checked,
                )
                for r in self.requests
            ],
            unexplained_rows=self.rows(self.unexplained),
            notes=self.notes,
            coder=self.coder,
        )
