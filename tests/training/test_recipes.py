"""The code that makes the shipped weights."""

import numpy as np
import pytest
from distillation import with_teacher
from feedback_data import fabsa, patient_comments, roast_test_texts
from open_data import BARRED, findings_data, finishing_data
from written_sentences import parse, read_written

import arde
from arde.core.design import Design
from arde.corpora.benchmarks import load_examples
from arde.models.building import new_model
from arde.scorers.function import FunctionScorer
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


def test_shipped_weights_see_no_barred_or_development_sentence(data_dir, monkeypatch):
    monkeypatch.setenv("ARDE_DATA", str(data_dir))
    train, dev = findings_data()
    trained = {fingerprint(example.text) for example in finishing_data(train)}
    assert len(trained) > 40_000
    measured = [*dev, *load_examples(*BARRED), *roast_test_texts(), *patient_comments()[1]]
    measured += [example for part in fabsa() for example in part]
    shared = trained & {fingerprint(example.text) for example in measured}
    assert [text for text in shared if len(text) > 30] == []  # stock phrases are everywhere


def test_a_teacher_softens_labels_and_judges_plain_mentions_without_marking_them(encoder):
    teacher = FunctionScorer(lambda asked: [[0.2, 0.7, 0.1]] * len(asked))
    [taught] = with_teacher(teacher, [parse("the [soup|+|great] is great and wine")], {"wine"})
    soup, wine = taught.targets
    assert soup.soft == pytest.approx((0.6, 0.35, 0.05))
    assert (taught.text[wine.start :], wine.sentiment) == ("wine", "neutral")

    model = new_model(Design(), encoder)
    [item] = make_items(model, [taught], tagging=True)
    assert list(item.tags[-2:]) == [OUTSIDE, IGNORED]
    [scores] = model.score([(taught.text, [soup.span, wine.span])])
    expected = -(np.log(scores.normal) * [soup.soft, wine.soft]).sum()
    loss = batch_loss(model.network, [item._replace(tags=None)], 1)
    assert loss.item() == pytest.approx(expected, rel=1e-4)
