"""Having the model code reviews in batches, and checking each answer."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from threading import Event

from arde.coding.asking import Asker, Reply
from arde.coding.listing import Listing
from arde.coding.prompting import MOST_REPLY_TOKENS, packed, prompt, room, tokens
from arde.coding.reviews import Review
from arde.core.files import digest
from arde.core.types import Span

_MOST_REVIEWS = 100  # in one prompt
_RETRIED_TOGETHER = 10
_TAG_TOKENS = 8
_MOST_FAILED = 0.2  # of the reviews; past it the counts would mislead
_EARLY_REVIEWS, _EARLY_FAILED = 20, 0.5  # so that nonsense is not paid for to the end
_LINE = re.compile(r"\W*(?:tag\W+)?([a-z]{4})\s*:(.*)", re.IGNORECASE)
_PAIR = re.compile(r"\[?(\d{1,6})\]?=(?:P(\d{1,6})|NEW)", re.IGNORECASE)
_LETTERS = "bcdfghjkmnpqrstv"


@dataclass
class Answer:
    problems: dict[str, Span] = field(default_factory=dict)  # by id, the clause that shows each
    uncovered: list[Span] = field(default_factory=list)
    failed: bool = False  # some or all of it was missing or invalid, and is left out


@dataclass(frozen=True)
class Part:
    """A review, or as many of a very long one's clauses as fit a prompt."""

    review: Review
    clauses: Sequence[int]

    @cached_property
    def text(self) -> str:
        shown = self.review.shown
        return " ".join(f"[{n}] {shown[index]}" for n, index in enumerate(self.clauses, 1))

    @property
    def reply_tokens(self) -> int:
        return _TAG_TOKENS + 6 * min(len(self.clauses), 3 + len(self.clauses) // 6)

    @cached_property
    def cost(self) -> int:
        return _TAG_TOKENS + tokens(self.text) + self.reply_tokens


def batches_of(reviews: Sequence[Review], listing_tokens: int, context: int) -> list[list[Part]]:
    limit = room("code", context) - listing_tokens

    def share(part: Part) -> float:
        replying = part.reply_tokens / MOST_REPLY_TOKENS
        return max(part.cost / limit, replying, 1 / (_MOST_REVIEWS + 0.5))

    parts = [part for review in reviews for part in _parts(review, limit)]
    together = packed((part for part in parts if not part.review.addresses_a_model), share, 1)
    return [*together, *([part] for part in parts if part.review.addresses_a_model)]


def _parts(review: Review, limit: int) -> Iterator[Part]:
    def cost(index: int) -> int:
        return tokens(f"[{index}] {review.shown[index]} ") + 2

    most = min(limit - 5 * _TAG_TOKENS, 2 * MOST_REPLY_TOKENS)
    return (Part(review, own) for own in packed(range(len(review.clauses)), cost, most))


def code_reviews(
    reviews: Sequence[Review], listing: Listing, asker: Asker, progress: Callable[[float], None]
) -> dict[str, Answer]:
    """Return an answer for each review, by its key."""
    batches = batches_of(reviews, tokens(listing.text), asker.settings.context)
    coder, answers = _BatchCoder(listing, asker), dict[str, Answer]()
    failed: set[str] = set()
    progress(0)
    with ThreadPoolExecutor(asker.settings.concurrency) as pool:
        try:
            for batch, found in zip(batches, pool.map(coder.code, batches), strict=True):
                for part, own in zip(batch, found, strict=True):
                    whole = answers.setdefault(part.review.key, Answer())
                    whole.problems = own.problems | whole.problems
                    whole.uncovered += own.uncovered
                    whole.failed |= own.failed
                    failed.update([part.review.key] * own.failed)
                if _are_too_many(len(failed), len(answers), len(reviews)):
                    raise coder.fault or asker.give_up(
                        f"gave no valid answer for {len(failed):,} of {len(answers):,} reviews"
                    )
                progress(len(answers) / len(reviews))
        finally:
            coder.stopped.set()  # requests under way still end, and their replies are kept
    if coder.fault:
        raise coder.fault
    return answers


def _are_too_many(failed: int, done: int, total: int) -> bool:
    early = done >= _EARLY_REVIEWS and failed > _EARLY_FAILED * done
    return early or failed > max(1, _MOST_FAILED * total) or failed == total


class _BatchCoder:
    def __init__(self, listing: Listing, asker: Asker) -> None:
        self._listing, self._asker = listing, asker
        self.stopped = Event()
        self.fault: Exception | None = None  # the first, after which nothing more is sent

    def code(self, batch: Sequence[Part]) -> list[Answer]:
        answers = self._ask(batch, False)
        failed = [index for index, answer in enumerate(answers) if answer.failed]
        for some in packed(failed, lambda _: 1, min(_RETRIED_TOGETHER, (len(batch) + 1) // 2)):
            retried = self._ask([batch[index] for index in some], True)
            for index, answer in zip(some, retried, strict=True):
                if answer.problems or not answer.failed:
                    answers[index] = answer
        return answers

    def _ask(self, batch: Sequence[Part], again: bool) -> list[Answer]:
        if self.stopped.is_set():
            return [Answer(failed=True) for _ in batch]
        tagged = dict(zip(_tags(batch), batch, strict=True))
        lines = "\n".join(f"{tag}: {part.text}" for tag, part in tagged.items())
        text = prompt("code", again, codebook=self._listing.text, reviews=lines, count=len(batch))
        left = room("code", self._asker.settings.context) - tokens(self._listing.text + lines)
        ample = 2 * sum(part.reply_tokens for part in batch) + 3 * _TAG_TOKENS  # ends a ramble
        try:
            reply = self._asker.ask(text, max(_TAG_TOKENS, min(MOST_REPLY_TOKENS, left, ample)))
        except Exception as error:
            self.fault = self.fault or error
            self.stopped.set()
            raise
        said = _lines(reply)
        answers = [_answer(said.get(tag), part, self._listing) for tag, part in tagged.items()]
        if any(answer.failed for answer in answers) and (
            again or all(answer.failed for answer in answers)
        ):
            self._asker.reject(reply)
        return answers


def _tags(batch: Sequence[Part]) -> list[str]:
    """Return tags that depend on the whole batch, so that no review can name another."""
    seed, tags, draw = digest([part.review.key for part in batch]), dict[str, None](), 0
    while len(tags) < len(batch):
        draw += 1
        tags["".join(_LETTERS[int(digit, 16)] for digit in digest([seed, draw])[:4])] = None
    return list(tags)


def _lines(reply: Reply) -> dict[str, str]:
    """Return what is said of each tag. One with two different lines has no answer."""
    pairs = {(m[1].lower(), m[2].strip()) for line in reply.lines if (m := _LINE.match(line))}
    counts = Counter(tag for tag, _ in pairs)
    return {tag: said for tag, said in pairs if counts[tag] == 1}


def _answer(said: str | None, part: Part, listing: Listing) -> Answer:
    if said and said.lower() in ("-", "–", "—", "none"):
        return Answer()
    items = re.findall(r"[^\s,;]+", re.sub(r"\s*=\s*", "=", (said or "").rstrip(".")))
    answer = Answer(failed=not items)
    for item in items:
        pair = _PAIR.fullmatch(item)
        if not (pair and 1 <= int(pair[1]) <= len(part.clauses)):
            answer.failed = True
            continue
        clause = part.review.clauses[part.clauses[int(pair[1]) - 1]]
        if pair[2] is None:
            answer.uncovered.append(clause)
        elif 1 <= int(pair[2]) <= len(listing.ids):
            answer.problems.setdefault(listing.ids[int(pair[2]) - 1], clause)
        else:
            answer.failed = True
    return answer
