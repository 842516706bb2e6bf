"""The code that makes the shipped weights."""

import platform
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from distillation import with_teacher
from int16.run import dropout, linear
from open_data import BARRED, open_data
from written_sentences import parse, read_written

import arde
from arde.design import Design
from arde.io.benchmarks import load_examples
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
    public, written, dev = open_data()
    trained = {fingerprint(example.text) for example in public + written}
    assert len(trained) > 20_000
    assert trained.isdisjoint(fingerprint(e.text) for e in dev + load_examples(*BARRED))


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


def has_avx2():
    return platform.system() == "Linux" and "avx2" in Path("/proc/cpuinfo").read_text()


@pytest.mark.skipif(not (shutil.which("cc") and has_avx2()), reason="needs AVX2 and a C compiler")
@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(17, 128, 144), (789, 784, 3088)])
def test_fixed_point_products_are_close_to_float32(rows, inputs, outputs):
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(inputs, outputs), torch.randn(1, rows, inputs)
    x[0, rows // 2 :, 5] = 40  # encoders have such outliers
    upstream = torch.randn(1, rows, outputs) * 1e-6
    x.requires_grad_()

    def results(out):
        return out, *torch.autograd.grad(out, (x, *layer.parameters()), upstream)

    pairs = zip(results(linear(layer, x)), results(layer(x)), strict=True)
    errors = [((ours - exact).norm() / exact.norm()).item() for ours, exact in pairs]
    assert 0 < max(errors) < 0.0005


@pytest.mark.skipif(not (shutil.which("cc") and has_avx2()), reason="needs AVX2 and a C compiler")
def test_fixed_point_products_do_not_depend_on_the_threads(monkeypatch):
    torch.manual_seed(0)
    layer, x = torch.nn.Linear(128, 176), torch.randn(1, 17, 128)
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(torch, "get_num_threads", lambda threads=threads: threads)
        results.append(linear(layer, x))
    assert torch.equal(*results)


def test_the_quick_dropout_keeps_the_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = dropout(torch.nn.Dropout(0.1), torch.ones(100_001))
    assert (dropped == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.005)
