from dataclasses import dataclass

import pytest
from planted import CHARGED, CRASH, LATE, RUDE, TASTY, review

from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.insights.study import Study
from arde.workflow.progress import Monitor
from arde.workflow.stages import embed, study_under

WORDINGS = {
    "charged twice": CHARGED,
    "double charge": ["I was billed two times", "There is a duplicate charge on my card"],
    "late delivery": LATE,
    "app crashes": CRASH,
    "has problems": ["It has problems", "So many problems with it"],
}


@dataclass
class Desk:
    """Reviews, and a codebook that has the faults above but lacks rude staff."""

    records: list
    study: Study
    embeddings: Embeddings

    def book(self):
        return Codebook.open(self.study.book)

    def under(self, book, records=None):
        feedback = read_feedback(records, Settings()) if records else self.study.feedback
        return study_under(book, feedback, self.embeddings, set())

    def rows(self, book):
        problems = (p for theme in self.under(book).answers.themes for p in theme.problems)
        return {problem.id: set(problem.complaint_rows) for problem in problems}

    def clauses(self, findings):
        return {self.study.feedback.clause(finding) for finding in findings}


@pytest.fixture(scope="session")
def desk():
    said = [f"-{text}" for own in (*WORDINGS.values(), RUDE) for text in own] + [f"+{TASTY[0]}"]
    records = [review(row, clause, f"Order {row}") for row, clause in enumerate(said * 4, 1)]
    book, feedback = Codebook(), read_feedback(records, Settings(threads=1))
    for name, examples in WORDINGS.items():
        book.add(name, examples=examples)
    embeddings = embed(feedback, book, Monitor())
    return Desk(records, study_under(book, feedback, embeddings, set()), embeddings)
