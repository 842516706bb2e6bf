import numpy as np
import pytest
import torch
from support import toy_examples

import arde
from arde.analysis.loading import load_with_context
from arde.catalog.folder import read_manifest
from arde.core.design import ContextView, Design, PositionBias
from arde.evaluation.scored import score_examples
from arde.models.building import new_model
from arde.training.saving import save_model

MIXED = "The screen is gorgeous but the battery is terrible."


@pytest.fixture(scope="module")
def others():
    return load_with_context("default", ContextView.OTHERS, 1, "cpu")


@pytest.mark.weights
def test_each_of_two_aspects_has_the_other_as_its_context(others):
    screen, battery = others(MIXED).aspects
    assert screen.context == pytest.approx(battery.normal, abs=1e-5)
    assert battery.context == pytest.approx(screen.normal, abs=1e-5)


def test_the_other_aspects_are_the_taggers_and_not_the_requested_ones(others):
    [asked] = others(MIXED, aspects=["battery"]).aspects
    assert asked.context == others(MIXED).aspects[1].context


@pytest.mark.weights
def test_a_lone_aspect_has_nothing_subtracted(others):
    [alone] = others("The battery is terrible.").aspects
    assert list(alone.context.values()) == pytest.approx([1 / 3] * 3)


def test_tune_saves_the_context_view(cli, toy_file, tmp_path, others):
    assert cli("tune", toy_file, "--context", "others", "-o", tmp_path / "m").code == 0
    assert read_manifest(tmp_path / "m").context == "others"
    assert arde.load(tmp_path / "m")(MIXED).aspects[0].context == others(MIXED).aspects[0].context


def test_the_other_aspects_need_a_tagger(cli, encoder, toy_file, tmp_path):
    save_model(new_model(Design(), encoder), tmp_path / "m", toy_examples(5))
    cli("tune", toy_file, "-m", tmp_path / "m", "--context", "others").refused("own tagger")


def test_position_bias_in_one_pass_favours_near_words_and_survives_export(encoder, tmp_path):
    torch.manual_seed(0)
    model = new_model(Design(position_bias=PositionBias.WEIGHT), encoder)
    text = "soup is great but the waiter is awful"
    pooling = model.inputs.normal(text, model.inputs.bare(text), (0, 4)).pooling
    assert pooling.sum() == pytest.approx(1)
    assert pooling[1] > 0.5
    assert (np.diff(pooling[1:-1]) < 0).all()
    examples = toy_examples(10)
    save_model(model, tmp_path / "m", examples)
    exported = score_examples(arde.load(tmp_path / "m").scorer, examples).normal
    np.testing.assert_allclose(exported, score_examples(model, examples).normal, atol=0.02)
