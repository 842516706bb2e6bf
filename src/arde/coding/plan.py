"""What a run would send, and to whom. Working that out makes no call."""

from collections.abc import Sequence
from dataclasses import dataclass

from arde.codebook.book import Codebook
from arde.codebook.decisions import Decisions, file_key
from arde.coding.batches import batches_of
from arde.coding.listing import listing_of, listing_tokens
from arde.coding.prompting import room, tokens
from arde.coding.proposing import MOST_PROMPTS, sample_lines
from arde.coding.reviews import Review
from arde.coding.settings import CoderSettings

_USUAL_LISTING = 1500  # tokens, of a codebook that is yet to be written
_RECODED = 0.2  # the share of reviews that is expected to be coded again after the revision


@dataclass(frozen=True, kw_only=True)
class Plan:
    """It holds no key and no text, so it may be shown as it is."""

    model: str
    host: str
    reviews: int  # distinct texts that are sent; with none, no call is made
    tokens: int  # an estimate, of prompts and replies
    already_coded: int
    past_budget: int  # left to the local encoder

    def __str__(self) -> str:
        if not self.reviews:
            return f"No review is left for {self.model} to code, so {self.host} gets nothing."
        rest = f" The local encoder codes the other {self.past_budget:,}." * (self.past_budget > 0)
        return (
            f"{self.host} gets the masked text of {self.reviews:,} "
            f"review{'s' * (self.reviews > 1)}, for {self.model} to code: about {self.tokens:,} "
            f"tokens, less any replies that are kept from an earlier run.{rest}"
        )


def to_send(reviews: Sequence[Review], book: Codebook, budget: int) -> list[Review]:
    """Return the reviews that the model is yet to read. A file has its budget only once."""
    decisions = Decisions.of(book)
    unread = [review for review in reviews if review.key not in decisions.readings]
    if file_key(review.key for review in reviews) in book.coding.files:
        budget -= len(reviews) - len(unread)
    return unread[: max(0, budget)]


def plan_of(reviews: Sequence[Review], book: Codebook, settings: CoderSettings) -> Plan:
    sent, context = to_send(reviews, book, settings.budget), settings.context
    readings = Decisions.of(book).readings
    coded = sum(review.key in readings for review in reviews)
    listed = min(_USUAL_LISTING, listing_tokens(context), 15 * len(sent))
    if book.problems and sent:
        listed = tokens(listing_of(book, context).text)
    fixed = context - room("code", context) + listed
    coding = sum(fixed + sum(p.cost for p in own) for own in batches_of(sent, listed, context))
    sample = sum(map(tokens, sample_lines((review, review.complaints) for review in sent)))
    proposing = min(sample + fixed, MOST_PROMPTS * context) * (not book.problems)
    total = (coding * (1 + _RECODED) + proposing + fixed) * bool(sent)
    return Plan(
        model=str(settings.model),
        host=settings.server.host,
        reviews=len(sent),
        tokens=int(float(f"{total:.2g}")),
        already_coded=coded,
        past_budget=len(reviews) - coded - len(sent),
    )
