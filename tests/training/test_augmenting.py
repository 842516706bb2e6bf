import random
from dataclasses import replace

import pytest
from support import toy_examples
from written_sentences import parse, parse_review

from arde.training.augment import augment, enlarge
from arde.training.reversal import Reverser
from arde.training.settings import Augmentation
from arde.training.slips import with_typos, without_punctuation


def labels(examples):
    return {
        (e.text[t.start : t.end], t.sentiment, *(e.text[slice(*span)] for span in t.opinions))
        for e in examples
        for t in e.targets
    }


def test_augmenting_keeps_every_label_on_its_words():
    examples = toy_examples(200, clauses=(1,))
    made = augment(examples, random.Random(0), 70, Augmentation(typos=0, run_on=0))
    negated = {(t, "negative", f"not {o}") for t, s, o in labels(examples) if s == "positive"}
    assert labels(examples) < labels(made) <= labels(examples) | negated
    assert any(len({target.sentiment for target in e.targets}) > 1 for e in made)
    assert max(len(example.text) for example in made) <= 70


def test_with_every_share_at_zero_the_sentences_are_the_originals():
    examples = toy_examples(50)
    nothing = Augmentation(joined=0, reversed=0, lists=0, typos=0, run_on=0)
    made = augment(examples, random.Random(0), 480, nothing)
    assert sorted(e.text for e in made) == sorted(e.text for e in examples)


def test_a_word_that_is_not_an_aspect_never_enters_a_list_though_it_has_an_opinion():
    example = parse("a fine [lid|+|fine], the [box|-|awful] had an awful [pan|-|awful]")
    lid, plain, pan = example.targets
    examples = [replace(example, targets=(lid, replace(plain, tagged=False), pan))] * 20
    shares = Augmentation(joined=0, lists=1, reversed=0, typos=0, run_on=0)
    lists = {e.text for e in augment(examples, random.Random(0), 480, shares)} - {example.text}
    assert lists
    assert not any("box" in text for text in lists)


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


REVIEW = "{[Strap|+|comfortable] is comfortable|+}, but {it won't charge|-}!"


def test_without_punctuation_the_labels_stay_on_their_words():
    expected = "{[Strap|+|comfortable] is comfortable|+} but {it wont charge|-}"
    assert without_punctuation(parse_review(REVIEW)) == parse_review(expected)


def test_a_typo_moves_every_label_with_it():
    made = {with_typos(parse_review(REVIEW), random.Random(seed), 480) for seed in range(40)}
    assert len(made) > 25
    for example in made:
        first, _, second, _, _, _, last = example.text.replace(",", "").removesuffix("!").split()
        assert labels([example]) == {(first, "positive", second)}
        praise, complaint = (example.text[slice(*clause.span)] for clause in example.clauses)
        assert (praise, complaint) == (f"{first} is {second}", f"it won't {last}")


def test_an_enlarged_development_set_adds_misleading_sentences_with_true_labels():
    examples = toy_examples(40, clauses=(1,))
    enlarged = enlarge(examples)
    assert enlarged[:40] == examples
    assert sum(len({t.sentiment for t in e.targets}) == 2 for e in enlarged) > 20
    assert {(s, o.removeprefix("not ")) for _, s, o in labels(enlarged) if s == "positive"} == {
        ("positive", "great"),
        ("positive", "lovely"),
    }
