"""The model's whole edit of a codebook: propose, code, revise, and write its decisions down."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from arde.codebook.book import Codebook
from arde.codebook.decisions import Reading, record_readings
from arde.coding.asking import Asker
from arde.coding.batches import Answer, code_reviews
from arde.coding.listing import listing_of
from arde.coding.proposing import COMPLAINTS, UNCOVERED, extend, sample_lines
from arde.coding.reviews import Review
from arde.coding.settings import CoderSettings
from arde.core.errors import ArdeError

_LEAST_UNCOVERED = 2  # reviews: one alone makes no problem


def edited(
    given: Codebook,
    reviews: Sequence[Review],
    settings: CoderSettings,
    progress: Callable[[str, float], None],
) -> Codebook:
    """Return a copy with the model's additions, and its decisions on these reviews."""
    book, asker = Codebook.open(given), Asker(settings)

    def code(some: Sequence[Review], step: str) -> dict[str, Answer]:
        listing = listing_of(book, settings.context)
        return code_reviews(some, listing, asker, partial(progress, step))

    if not book.problems:
        lines = sample_lines((review, review.complaints) for review in reviews)
        extend(book, given, lines, COMPLAINTS, asker, partial(progress, "proposing problems"))
    answers = code(reviews, "coding reviews")
    if book.problems and not given.problems and not any(a.problems for a in answers.values()):
        raise ArdeError(
            f"{settings.model} proposed problems for these reviews, and then found none of them "
            "in any review. Choose a stronger model."
        )
    left = [review for review in reviews if answers[review.key].uncovered]
    lines, known = sample_lines((r, answers[r.key].uncovered) for r in left), len(book.problems)
    if len(lines) >= _LEAST_UNCOVERED:
        extend(book, given, lines, UNCOVERED, asker, partial(progress, "revising the problems"))
    if len(book.problems) > known:
        again = code(left, "coding what was left")
        answers |= {key: answer for key, answer in again.items() if not answer.failed}
    _drop_unused(book, given, answers)
    readings = {key: Reading(a.problems, a.failed) for key, a in answers.items()}
    record_readings(book, str(settings.model), readings)
    return book


def _drop_unused(book: Codebook, given: Codebook, answers: Mapping[str, Answer]) -> None:
    """Remove what the model proposed and then found in no review."""
    used = {id for answer in answers.values() for id in answer.problems}
    for id in book.problems.keys() - given.problems.keys() - used:
        del book.problems[id]
    for id in book.themes.keys() - given.themes.keys() - {p.theme for p in book.problems.values()}:
        del book.themes[id]
