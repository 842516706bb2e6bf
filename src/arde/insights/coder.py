"""Saying which language model coded the reviews, and how many of them."""

from arde.codebook.book import Codebook
from arde.insights.feedback import Feedback
from arde.insights.schema import Coder


def coder_summary(book: Codebook, feedback: Feedback) -> Coder | None:
    if not book.coding.models:
        return None
    unread, failed = set(), set()
    for text, key in zip(feedback.texts, feedback.keys, strict=True):
        if (reading := feedback.decisions.readings.get(key)) is None:
            unread.add(text.review)
        elif reading.failed:
            failed.add(text.review)
    return Coder(
        model=", ".join(book.coding.models),
        reviews=len(feedback) - len(unread),
        failed=len(failed - unread),
        by_encoder=len(unread),
        agreement=book.coding.agreement if unread else None,
    )


def coder_notes(coder: Coder | None) -> list[str]:
    if coder is None:
        return []
    model, total = f"The language model {coder.model}", coder.reviews + coder.by_encoder
    if not coder.by_encoder:
        note = f"{model} coded the problems."
    elif coder.reviews:
        note = (
            f"{model} coded the problems of {coder.reviews:,} of {total:,} reviews, and the local "
            "encoder learnt from it and coded the rest."
        )
    else:
        note = f"{model} read none of these reviews. The local encoder applied its codebook."
    if coder.agreement is not None:
        note += (
            f" On answers held aside, the two agree at an F1 of {coder.agreement * 100:.0f} in 100."
        )
    if coder.failed:
        note += (
            f" Its answer was missing or invalid for {coder.failed:,} "
            f"review{'s' * (coder.failed > 1)}, and what failed is not counted."
        )
    return [note]
