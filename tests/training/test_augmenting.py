import random

import pytest
from support import toy_examples
from written_sentences import parse

from arde.training.augment import augment
from arde.training.reversal import Reverser
from arde.training.settings import Augmentation


def labels(examples):
    return {
        (e.text[t.start : t.end], t.sentiment, *(e.text[slice(*span)] for span in t.opinions))
        for e in examples
        for t in e.targets
    }


def test_augmenting_keeps_every_label_on_its_words():
    examples = toy_examples(200, clauses=(1,))
    made = augment(examples, random.Random(0), 70, Augmentation())
    negated = {(t, "negative", f"not {o}") for t, s, o in labels(examples) if s == "positive"}
    assert labels(examples) < labels(made) <= labels(examples) | negated
    assert any(len({target.sentiment for target in e.targets}) > 1 for e in made)
    assert max(len(example.text) for example in made) <= 70


def test_with_every_share_at_zero_the_sentences_are_the_originals():
    examples = toy_examples(50)
    nothing = Augmentation(joined=0, reversed=0, lists=0)
    made = augment(examples, random.Random(0), 480, nothing)
    assert sorted(e.text for e in made) == sorted(e.text for e in examples)


SEEN = [
    *["The [lid|+|sturdy] is sturdy.", "The [cord|-|awful] is awful."] * 2,
    "The [life|+|long] is long.",
    "The [wait|-|long] is long.",
    "The [box|-|green] is green.",
]


def reversals(line):
    reverser = Reverser(list(map(parse, SEEN)))
    return {reverser.reverse(parse(line), random.Random(seed)) for seed in range(30)}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("It has a fine [grip|+|fine].", ["It has an awful [grip|-|awful]."]),
        ("An ugly [grip|-|ugly] on the [pan|0].", ["A sturdy [grip|+|sturdy] on the [pan|0]."]),
        ("Ugly [grip|-|Ugly]", ["Sturdy [grip|+|Sturdy]"]),
        ("The [fit|-|not snug] is not snug.", ["The [fit|+|snug] is snug."]),
        (
            "[Fit|+|snug] and [cut|+|snug] are so snug.",
            [
                "[Fit|-|awful] and [cut|-|awful] are so awful.",
                "[Fit|-|not so snug] and [cut|-|not so snug] are not so snug.",
            ],
        ),
    ],
)
def test_reversal_uses_only_words_that_the_data_settles(line, expected):
    assert reversals(line) == set(map(parse, expected))


@pytest.mark.parametrize(
    "line",
    [
        "I love the [grip|+|love].",
        "The [grip|+|soft;wide] is soft and wide.",
        "It is never a bad [grip|+|bad].",
        "The [grip|0] is blue.",
        "[Fit|+|snug] and neat [cut|+|neat;snug] are snug.",
    ],
)
def test_reversal_leaves_alone_what_it_could_mislabel(line):
    assert reversals(line) == {None}
