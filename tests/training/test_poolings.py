"""The weighted strategy's three poolings, from training to a folder that runs without PyTorch."""

import json

import numpy as np
import pytest
import torch
from support import toy_examples

import arde
from arde.catalog.folder import read_manifest
from arde.catalog.opening import open_folder
from arde.core.design import Design, Pooling, Strategy
from arde.graphs.quantise import Precision
from arde.models.building import new_model, open_model
from arde.models.export import Export
from arde.scorers.base import Query
from arde.training.run import train_and_save
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings

SOUP = Query("the soup is great", [(4, 8)])


def weighted(pooling, encoder):
    torch.manual_seed(0)
    return new_model(Design(strategy=Strategy.WEIGHTED, pooling=pooling), encoder)


@pytest.mark.parametrize("pooling", Pooling)
@torch.no_grad()
def test_pytorch_and_onnx_follow_the_formula(pooling, encoder, tmp_path):
    model = weighted(pooling, encoder)
    ids = torch.tensor([model.inputs.bare(SOUP.text).ids])
    states = model.network.encoder(ids).last_hidden_state[0, 1:-1]
    scaled = torch.tensor([[3], [4], [3], [2]]) / 4 * states
    pooled = {"mean": scaled.sum(0) / 3, "sum": scaled.sum(0), "max": scaled.amax(0)}[pooling]
    normal, context = model.network.sentiment(torch.stack([pooled, states.mean(0)])).softmax(1)

    Export(model).write(tmp_path, Precision.FLOAT32)
    for scorer in (model, open_folder(tmp_path, model.manifest)):
        scores, _ = scorer.score([SOUP, Query(SOUP.text * 3, SOUP.spans)])  # which pads the first
        np.testing.assert_allclose(scores.normal[0], normal, atol=1e-4)
        np.testing.assert_allclose(scores.context[0], context, atol=1e-4)


@pytest.mark.parametrize(("pooling", "format_"), [("mean", 2), ("sum", 3), ("max", 3)])
def test_a_trained_folder_finds_and_answers_aspects(pooling, format_, encoder, tmp_path):
    model, folder = weighted(Pooling(pooling), encoder), tmp_path / "model"
    examples = toy_examples(8, clauses=(1,))
    settings = Settings(
        recipe=Recipe.PAPER, epochs=30, patience=30, batch_size=2, learning_rate=3e-3, tagging=True
    )
    train_and_save(model, examples, examples, settings, folder, {})
    assert json.loads((folder / "arde.json").read_text())["format"] == format_
    nlp, reopened = arde.load(folder), open_model(folder)
    for example in examples:
        [target], [aspect] = example.targets, nlp(example.text).aspects
        assert (aspect.start, aspect.end, aspect.sentiment) == (*target.span, target.sentiment)
    [expected], [actual] = model.score([SOUP]), reopened.score([SOUP])
    np.testing.assert_allclose(actual.normal, expected.normal, atol=0.06)


def test_a_stored_model_that_names_no_pooling_keeps_the_mean(encoder, tmp_path, monkeypatch):
    folder = tmp_path / "model"
    save_model(weighted(Pooling.MEAN, encoder), folder, toy_examples(5))
    [before] = arde.load(folder).scorer.score([SOUP])
    content = json.loads((folder / "arde.json").read_text())
    del content["pooling"]
    (folder / "arde.json").write_text(json.dumps(content))
    monkeypatch.setattr("arde.core.design.DEFAULT_POOLING", Pooling.MAX)
    assert read_manifest(folder).design.pooling is Pooling.MEAN
    np.testing.assert_array_equal(arde.load(folder).scorer.score([SOUP])[0].normal, before.normal)


def test_only_the_weighted_strategy_takes_a_pooling():
    with pytest.raises(arde.ArdeError, match="weighted strategy alone"):
        Design(strategy=Strategy.AVERAGED, pooling=Pooling.MAX)
