"""The code that makes the shipped weights."""

from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from distillation import Teacher
from emoji_words import COMPLAINT, PRAISE, add_emoji
from feedback_data import fabsa, patient_comments, roast_test_texts
from frozen_products import Int8Linear
from labelled_reviews import _reconciled
from open_data import BARRED, findings_data
from pruning import imitate, pruned
from student_data import student_data
from terse_reviews import with_agreeing_emoji
from written_sentences import parse, parse_review, read_written

import arde
from arde.catalog.names import model_folder
from arde.core.design import Design
from arde.core.types import Clause, Example
from arde.corpora.benchmarks import load_examples
from arde.models.building import new_model, open_model
from arde.text.tagging import IGNORED, OUTSIDE
from arde.training.batches import batch_loss, make_items
from arde.training.splitting import fingerprint


def test_the_written_sentences_parse_and_hold_every_label():
    labels = [target.sentiment for example in read_written() for target in example.targets]
    assert min(map(labels.count, arde.Sentiment)) > len(labels) / 5


def test_a_faulty_line_is_named(tmp_path):
    (tmp_path / "a.txt").write_text("Fine.\nThe [lid|-|broke] held.\n")
    with pytest.raises(arde.ArdeError, match=r"a\.txt, line 2: the opinion 'broke'"):
        read_written(tmp_path / "a.txt")


def test_only_a_short_sentence_of_one_sentiment_gains_an_emoji_and_it_agrees():
    lines = ["{Works well|+}.", "{It leaks|-}.", "{Cheap|+}, but {it leaks|-}."]
    examples = [parse_review(line) for line in (*lines, "{It is " + "so " * 30 + "bad|-}.")]
    made = with_agreeing_emoji(examples * 10, 100)
    assert len(made) == 20
    for example in made:
        [clause] = example.clauses
        words, emoji = ("Works well", PRAISE) if clause.praise else ("It leaks", COMPLAINT)
        assert example.text.rstrip("".join(emoji.values())) != example.text
        assert example.text.startswith(words) and clause.span == (0, len(example.text))
    assert len(with_agreeing_emoji(examples * 10, 3)) == 3


def test_emoji_take_unused_tokens_and_are_embedded_by_their_meaning(encoder, tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "★", "good", "bad"]
    words += ["[unused0]", "[unused1]"]
    transformers.BertTokenizer(vocab={w: i for i, w in enumerate(words)}).save_pretrained(tmp_path)
    transformers.BertModel.from_pretrained(encoder).save_pretrained(tmp_path)
    model = new_model(Design(), str(tmp_path))
    table = model.network.encoder.get_input_embeddings().weight
    before = table.detach().clone()
    add_emoji(model)
    tokens = model.inputs.tokenizer.encode("good👍👌 bad", add_special_tokens=False)
    assert tokens.ids == [6, 8, 9, 7]
    assert (table != before).any(dim=1).nonzero().flatten().tolist() == [8, 9]
    good, bad = torch.cosine_similarity(table[8], table[6:8]).tolist()
    assert good > max(0.5, bad)


@pytest.mark.parametrize(
    ("labels", "asks", "requests"),
    [
        ([(1, 0), (0, 1)], True, [0, 1]),
        ([(1, 0), (0, 0)], False, [0, 0]),
        ([(1, 0), (0, 0)], True, [0.5, 0]),
        ([(1, 0), (1, 0), (0, 0)], True, [None, None, 0]),
        ([(1, 0), (0, 1)], False, [0, 0.5]),
        ([(0, 1), (1, 1)], False, [None, None]),
    ],
)
def test_a_request_is_doubted_where_the_label_of_its_review_differs(labels, asks, requests):
    clauses = [Clause(i, i + 1, 0, *label) for i, label in enumerate(labels)]
    expected = [c._replace(request=chance) for c, chance in zip(clauses, requests, strict=True)]
    assert _reconciled(clauses, asks) == expected


def test_shipped_weights_see_no_barred_or_development_sentence(data_dir, monkeypatch):
    monkeypatch.setenv("ARDE_DATA", str(data_dir))
    asked, given, dev = student_data()
    trained = {fingerprint(e.text) for e in (*findings_data()[0], *asked, *given)}
    assert len(trained) > 40_000
    measured = [*dev, *load_examples(*BARRED), *roast_test_texts(), *patient_comments()[1]]
    measured += [example for part in fabsa() for example in part]
    shared = trained & {fingerprint(example.text) for example in measured}
    assert [text for text in shared if len(text) > 30] == []  # stock phrases are everywhere


@pytest.fixture(scope="module")
def teacher():
    return Teacher(model_folder("default"), {"wine"})


def test_a_teacher_labels_plain_text_as_it_would_answer(teacher):
    text = "The soup was cold, but we loved the view."
    [taught] = teacher.label([Example(text=text, targets=(), exhaustive=False)])
    aspects = arde.load()(text).aspects
    assert [t.span for t in taught.targets] == [(a.start, a.end) for a in aspects] != []
    assert [t.soft for t in taught.targets] == [tuple(a.normal.values()) for a in aspects]
    assert [clause.complaint > clause.praise for clause in taught.clauses] == [True, False]


def test_a_teacher_and_a_label_that_it_doubts_have_half_a_say_each(teacher):
    [taught] = teacher.label([parse_review("{The [soup|-|delicious] was delicious|-}.")])
    [soup], [clause] = taught.targets, taught.clauses
    assert soup.sentiment == "negative"
    assert soup.soft == pytest.approx((0.5, 0, 0.5), abs=0.05)
    assert clause.chances == pytest.approx((0.5, 0.5, 0), abs=0.05)


def test_a_teacher_keeps_the_labels_of_a_sentence_whose_aspects_are_not_all_marked(teacher):
    given = parse("The [soup|-|delicious] was delicious, the view was great, it was [Monday|0].")
    targets = tuple(replace(target, tagged=None, opinions=None) for target in given.targets)
    [taught] = teacher.label([replace(given, targets=targets, exhaustive=False)])
    read = [(taught.text[t.start : t.end], t.sentiment, t.tagged) for t in taught.targets]
    assert read == [
        ("soup", "negative", True),
        ("view", "positive", True),
        ("Monday", "neutral", False),
    ]


def test_a_plain_mention_is_taught_its_sentiment_and_is_not_marked(teacher, encoder):
    [taught] = teacher.label([parse("the [soup|+|great] is great and wine")])
    soup, wine = taught.targets
    assert taught.text[wine.start :] == "wine"

    model = new_model(Design(), encoder)
    [item] = make_items(model, [taught], tagging=True)
    assert list(item.tags[-2:]) == [OUTSIDE, IGNORED]
    [scores] = model.score([(taught.text, [soup.span, wine.span])])
    expected = -(np.log(scores.normal) * [soup.soft, wine.soft]).sum()
    loss = batch_loss(model.network, [item._replace(tags=None, clauses=())], 1)
    assert loss.item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")
def test_int8_products_give_nearly_the_same_values_and_gradients_despite_a_huge_input():
    torch.manual_seed(1)
    linear, rows = torch.nn.Linear(64, 48).requires_grad_(False), torch.randn(2, 9, 64)
    rows[..., 7] *= 40
    results = []
    for layer in (linear, Int8Linear(linear)):
        given = rows.clone().requires_grad_()
        product = layer(given)
        (product * torch.arange(48.0).cos()).sum().backward()
        results.append((product.detach(), given.grad))
    for exact, rounded in zip(*results, strict=True):
        assert 0 < (exact - rounded).norm() / exact.norm() < 0.03


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="needs oneDNN")
def test_pruning_nothing_changes_nothing_and_imitation_wins_back_some_of_a_real_cut():
    whole, examples = open_model(model_folder("default")), read_written()[:24]
    asked = [(examples[0].text, [target.span for target in examples[0].targets])]
    same = pruned(whole, range(12), 1536, examples[:2])
    assert same.score(asked)[0].normal == pytest.approx(whole.score(asked)[0].normal, abs=1e-4)

    small, losses = pruned(whole, (0, 11), 64, examples[:4]), []
    imitate(small, whole, examples[:1] * 320, lambda done, loss: losses.append(loss))
    assert losses[-1] < 0.8 * losses[0]
