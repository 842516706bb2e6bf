"""Running a Hugging Face model over inputs of uneven length."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from arde.core.errors import ArdeError, shorten
from arde.scorers.function import Question

T = TypeVar("T")
_BATCH_TOKENS = 1024


def by_length(items: Iterable[T], length: Callable[[T], int]) -> Iterator[list[T]]:
    """Batches of similar length, and of about the same number of tokens."""
    batch: list[T] = []
    for item in sorted(items, key=length):
        batch.append(item)
        if len(batch) * length(item) >= _BATCH_TOKENS:
            yield batch
            batch = []
    if batch:
        yield batch


def answer_in_batches(
    questions: Sequence[Question],
    encoded: Sequence[Any],
    limit: int,
    run: Callable[[list[Any]], Iterable[Any]],
) -> list[Any]:
    """The answers in the questions' order. An input over the limit is an error, never cut."""
    lengths = [len(tokens["input_ids"]) for tokens in encoded]
    answers: dict[int, Any] = {
        i: ArdeError(
            f"{shorten(questions[i][0])} makes {length} tokens, and the model reads at most "
            f"{limit}. Shorten the sentence or the aspect."
        )
        for i, length in enumerate(lengths)
        if length > limit
    }
    for batch in by_length(
        [i for i in range(len(encoded)) if i not in answers], lengths.__getitem__
    ):
        answers.update(zip(batch, run([encoded[i] for i in batch]), strict=True))
    return [answers[i] for i in range(len(encoded))]
