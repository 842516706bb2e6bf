"""Making sentences in which the context misleads, from training sentences alone."""

import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from arde.core.types import Clause, Example, Sentiment
from arde.training.reversal import Reverser
from arde.training.settings import Augmentation
from arde.training.slips import with_typos, without_punctuation

log = logging.getLogger(__name__)

_MAX_JOINED_BYTES = 320
_JOINING_ROUNDS = 2
_MAX_PHRASE_WORDS = 6
_AGREEING = (", ", " and ", ", and ", "; ", ", plus ")
# "and" is here too, so that the conjunction alone never gives the answer.
_DIFFERING = (", but ", " but ", ", though ", ", however ", ", ", " and ", ", and ", "; ")


def augment(
    examples: Sequence[Example], rng: random.Random, max_bytes: int, shares: Augmentation
) -> list[Example]:
    """Return one epoch's examples: originals, reversals, pairs and lists, some carelessly typed."""

    def fitting(made: Iterable[Example | None]) -> list[Example]:
        return [e for e in made if e and len(e.text.encode()) <= max_bytes]

    examples = [e for e in examples if rng.random() < e.share * (1 if _speaks(e) else shares.empty)]
    lists = fitting(_phrase_lists(examples, rng, shares.lists))
    reverser = Reverser(examples)
    examples += fitting(
        reverser.reverse(e, rng) for e in examples if rng.random() < shares.reversed
    )
    limit = min(_MAX_JOINED_BYTES, max_bytes - 10)
    made = [*join_some(examples, rng, limit, shares.joined), *lists]
    made = list(_run_together(made, rng, limit, shares.run_on))
    return [with_typos(e, rng, max_bytes) if rng.random() < shares.typos else e for e in made]


def _speaks(example: Example) -> bool:
    return bool(example.marked) or any(any(c.chances) for c in example.clauses)


def _run_together(
    examples: Sequence[Example], rng: random.Random, max_bytes: int, share: float
) -> Iterator[Example]:
    """Yield the examples, some without punctuation and some of those run on into the next."""
    held = None
    for example in examples:
        if rng.random() >= share:
            yield example
        elif held is None and rng.random() < 0.4:
            held = example
        elif held and len((held.text + example.text).encode()) <= max_bytes:
            yield without_punctuation(join(held, " ", example))
            held = None
        else:
            yield without_punctuation(example)
    if held:
        yield held


def enlarge(examples: Sequence[Example]) -> list[Example]:
    """Return a development set followed by its reversed sentences, alone and joined in pairs.

    Ordinary sentences seldom mislead a model, so on them every small λ scores alike.
    """
    rng, reverser = random.Random(1), Reverser(examples)
    single = [*examples, *filter(None, (reverser.reverse(e, rng) for e in examples))]
    known = set(single)
    joined = [
        example
        for _ in range(_JOINING_ROUNDS)
        for example in join_some(single, rng, _MAX_JOINED_BYTES, share=1)
        if example not in known
    ]
    if len(single + joined) == len(examples):
        log.warning(
            "The development set could not be enlarged: no two of its texts fit in %d bytes, and "
            "none has an opinion to reverse. Label single sentences.",
            _MAX_JOINED_BYTES,
        )
    return single + joined


def join(left: Example, connector: str, right: Example) -> Example:
    """One sentence of two, with every label kept."""
    spans = [span for t in left.targets for span in (t.span, *(t.opinions or ()))]
    marked_end = max([0, *(end for _, end in spans), *(clause.end for clause in left.clauses)])
    head = left.text[: max(marked_end, len(left.text.rstrip(" .!?")))] + connector
    tail = right.text
    if tail[:2].istitle() and tail[1:2].islower() and len(tail[0].lower()) == 1:
        tail = tail[0].lower() + tail[1:]
    return Example(
        text=head + tail,
        targets=left.targets + tuple(target.shifted(len(head)) for target in right.targets),
        exhaustive=left.exhaustive and right.exhaustive,
        clauses=left.clauses + tuple(clause.shifted(len(head)) for clause in right.clauses),
    )


def _judged(example: Example) -> list[Sentiment]:
    return [target.sentiment for target in example.marked if target.sentiment]


def _differ(left: Example, right: Example) -> bool:
    return _judged(left)[-1] != _judged(right)[0]


def join_some(
    examples: Sequence[Example], rng: random.Random, max_bytes: int, share: float
) -> Iterator[Example]:
    waiting: list[Example] = []
    for example in rng.sample(list(examples), len(examples)):
        if not _judged(example) or rng.random() >= share:
            yield example
            continue
        # Some pairs agree, or the model would learn that a second aspect always differs.
        differing = rng.random() < 0.7
        for index in range(len(waiting) - 1, max(len(waiting) - 50, -1), -1):
            other = waiting[index]
            fits = len((other.text + example.text).encode()) <= max_bytes
            # A pair with only some aspects marked would teach the tagger aspects and nothing else.
            alike = other.exhaustive == example.exhaustive
            if fits and alike and _differ(other, example) == differing:
                connector = rng.choice(_DIFFERING if differing else _AGREEING)
                yield join(waiting.pop(index), connector, example)
                break
        else:
            waiting.append(example)
    yield from waiting


def _phrases(examples: Sequence[Example]) -> Iterator[Example]:
    """Stretches such as "flimsy handle" that hold one aspect, its opinion and little else."""
    for example in examples:
        for target in (target for target in example.marked if target.sentiment):
            for opinion in target.opinions or ():
                start, end = min(target.start, opinion[0]), max(target.end, opinion[1])
                text = example.text[start:end]
                inside = sum(t.start < end and t.end > start for t in example.marked)
                if inside == 1 and len(text.split()) <= _MAX_PHRASE_WORDS and "," not in text:
                    only = replace(target, opinions=(opinion,), soft=None).shifted(-start)
                    polar = (
                        only.sentiment is Sentiment.POSITIVE,
                        only.sentiment is Sentiment.NEGATIVE,
                    )
                    judged = (Clause(0, len(text), *polar),) if example.clauses else ()
                    yield Example(text=text, targets=(only,), clauses=judged)


def _phrase_lists(
    examples: Sequence[Example], rng: random.Random, share: float
) -> Iterator[Example]:
    """Terse reviews. Praise and complaints are drawn equally often, however rare either is."""
    phrases = list(_phrases(examples))
    pools = [
        [phrase for phrase in phrases if phrase.targets[0].sentiment is sentiment]
        for sentiment in (Sentiment.POSITIVE, Sentiment.NEGATIVE)
    ]
    if not all(pools):
        return
    for _ in range(int(len(phrases) * share)):
        made, *rest = (rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 4)))
        for phrase in rest:
            connectors = _DIFFERING if _differ(made, phrase) else _AGREEING
            made = join(made, ", " if rng.random() < 0.6 else rng.choice(connectors), phrase)
        yield replace(made, text=made.text + rng.choice((".", ".", "!", "")))
