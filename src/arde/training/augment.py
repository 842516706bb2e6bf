"""Making sentences in which the context misleads, from training sentences alone."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arde.types import Example, Sentiment

_JOIN_SHARE = 0.5
_EMPTY_SHARE = 0.4  # sentences with no aspect are many, and teach only the tagger
_MAX_JOINED_BYTES = 320
_MAX_PHRASE_WORDS = 6
_LISTS_PER_PHRASE = 0.5
_AGREEING = (", ", " and ", ", and ", "; ", ", plus ")
# "and" is here too, so that the conjunction alone never gives the answer.
_DIFFERING = (", but ", " but ", ", though ", ", however ", ", ", " and ", ", and ", "; ")


def augment(examples: Sequence[Example], rng: random.Random, max_bytes: int) -> list[Example]:
    """One epoch's examples: the originals, alone or joined in pairs, plus short lists."""
    examples = [e for e in examples if e.targets or rng.random() < _EMPTY_SHARE]
    lists = (e for e in _phrase_lists(examples, rng) if len(e.text.encode()) <= max_bytes)
    return [*_join_some(examples, rng, min(_MAX_JOINED_BYTES, max_bytes - 10)), *lists]


def join(left: Example, connector: str, right: Example) -> Example:
    """One sentence of two, with every label kept."""
    marked_end = max(
        (end for t in left.targets for _, end in (t.span, *(t.opinions or ()))), default=0
    )
    head = left.text[: max(marked_end, len(left.text.rstrip(" .!?")))] + connector
    tail = right.text
    if tail[:2].istitle() and tail[1:2].islower() and len(tail[0].lower()) == 1:
        tail = tail[0].lower() + tail[1:]
    return Example(
        text=head + tail,
        targets=left.targets + tuple(target.shifted(len(head)) for target in right.targets),
        exhaustive=left.exhaustive and right.exhaustive,
    )


def _differ(left: Example, right: Example) -> bool:
    return left.labelled[-1].sentiment != right.labelled[0].sentiment


def _join_some(
    examples: Sequence[Example], rng: random.Random, max_bytes: int
) -> Iterator[Example]:
    waiting: list[Example] = []
    for example in rng.sample(list(examples), len(examples)):
        if not example.labelled or rng.random() >= _JOIN_SHARE:
            yield example
            continue
        # Some pairs agree, or the model would learn that a second aspect always differs.
        differing = rng.random() < 0.7
        for index in range(len(waiting) - 1, max(len(waiting) - 50, -1), -1):
            other = waiting[index]
            fits = len((other.text + example.text).encode()) <= max_bytes
            if fits and _differ(other, example) == differing:
                connector = rng.choice(_DIFFERING if differing else _AGREEING)
                yield join(waiting.pop(index), connector, example)
                break
        else:
            waiting.append(example)
    yield from waiting


def _phrases(examples: Sequence[Example]) -> Iterator[Example]:
    """Stretches such as "flimsy handle" that hold one aspect, its opinion and little else."""
    for example in examples:
        for target in example.labelled:
            for opinion in target.opinions or ():
                start, end = min(target.start, opinion[0]), max(target.end, opinion[1])
                text = example.text[start:end]
                inside = sum(t.start < end and t.end > start for t in example.targets)
                if inside == 1 and len(text.split()) <= _MAX_PHRASE_WORDS and "," not in text:
                    only = replace(target, opinions=(opinion,)).shifted(-start)
                    yield Example(text=text, targets=(only,))


def _phrase_lists(examples: Sequence[Example], rng: random.Random) -> Iterator[Example]:
    """Terse reviews. Praise and complaints are drawn equally often, however rare either is."""
    phrases = list(_phrases(examples))
    pools = [
        [phrase for phrase in phrases if phrase.targets[0].sentiment is sentiment]
        for sentiment in (Sentiment.POSITIVE, Sentiment.NEGATIVE)
    ]
    if not all(pools):
        return
    for _ in range(int(len(phrases) * _LISTS_PER_PHRASE)):
        made, *rest = (rng.choice(rng.choice(pools)) for _ in range(rng.randint(1, 4)))
        for phrase in rest:
            connectors = _DIFFERING if _differ(made, phrase) else _AGREEING
            made = join(made, ", " if rng.random() < 0.6 else rng.choice(connectors), phrase)
        yield replace(made, text=made.text + rng.choice((".", ".", "!", "")))
