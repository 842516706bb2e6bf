import random
from dataclasses import replace

import numpy as np
import onnx
import pytest
import torch
import transformers
from support import pairs, toy_examples, write_xml

import arde
from arde.catalog.folder import read_manifest
from arde.catalog.names import model_folder
from arde.core.design import Design
from arde.evaluation.scored import Scored, score_examples
from arde.graphs import quantise
from arde.graphs.quantise import read_weights
from arde.models.building import new_model, open_model
from arde.training.batches import make_batches, make_items
from arde.training.loop import History, fit
from arde.training.saving import save_model
from arde.training.settings import Recipe, Settings
from arde.training.splitting import fingerprint, hold_out

SETTINGS = Settings(
    recipe=Recipe.ROBUST, epochs=3, patience=3, batch_size=8, learning_rate=1e-3, tagging=True
)


def test_a_tiny_model_trains_and_reloads(toy_model):
    document = arde.load(toy_model)("the wine list is awful.")
    assert pairs(document) == [("wine list", "negative")]
    assert [opinion.text for opinion in document.aspects[0].opinions] == ["awful"]
    assert sorted(path.name for path in toy_model.parent.rglob("*")) == [
        "arde.json",
        "model",
        "model.onnx",
        "tokenizer.json",
    ]


def test_the_export_is_fused_int8_and_keeps_the_accuracy(toy_model):
    operators = {node.op_type for node in onnx.load(toy_model / "model.onnx").graph.node}
    assert {"MatMulIntegerToFloat", "MultiHeadAttention"} <= operators
    examples = toy_examples(700, seed=5)
    exported = score_examples(arde.load(toy_model).scorer, examples)
    assert len(exported.gold) >= 1000
    in_pytorch = score_examples(open_model(toy_model), examples)
    assert exported.accuracy(0) == pytest.approx(in_pytorch.accuracy(0), abs=0.005)


def test_an_export_that_loses_accuracy_gives_way_to_a_finer_one(toy_model, tmp_path, monkeypatch):
    rounding = quantise._round

    def ruin_seven_bits(matrix, limit, at_random):
        return rounding(matrix * (limit == 127), limit, at_random)

    monkeypatch.setattr(quantise, "_round", ruin_seven_bits)
    manifest = save_model(open_model(toy_model), tmp_path / "m", toy_examples(100))
    assert manifest.training["precision"] == "int8 weights"


@pytest.mark.weights
def test_the_bundled_model_survives_a_round_trip_through_pytorch(tmp_path, nlp):
    model, examples = open_model(model_folder("default")), toy_examples(10)
    in_pytorch = score_examples(model, examples).normal
    # Only ONNX rounds the activations too, which moves an unsure answer by a few hundredths.
    assert np.abs(in_pytorch - score_examples(nlp.scorer, examples).normal).mean() < 0.05
    save_model(model, tmp_path / "again", examples)
    before = read_weights(model_folder("default") / "model.onnx")
    after = read_weights(tmp_path / "again" / "model.onnx")
    assert before.keys() == after.keys()
    for name in before:
        np.testing.assert_allclose(after[name], before[name], atol=1e-6)


def test_a_move_of_less_than_one_step_survives_rounding():
    moved = np.full((1, 10_000), 10.2)
    moved[0, 0] = 64
    assert quantise._round(moved, 64, at_random=True)[0][0, 1:].mean() == pytest.approx(
        10.2, abs=0.02
    )


def test_init_continues_from_the_weights_it_is_given(cli, toy_model, toy_file, tmp_path):
    options = ("--init", toy_model, "--epochs", 1, "--learning-rate", 1e-7)
    assert cli("train", toy_file, "-o", tmp_path / "m", *options).code == 0
    assert pairs(arde.load(tmp_path / "m")("the soup is lovely.")) == [("soup", "positive")]
    assert read_manifest(tmp_path / "m").training["init"]["data"] == ["toy.xml"]


@pytest.mark.parametrize(
    "kind", ["roberta", "distilbert", "electra", "albert", "mpnet", "deberta-v2"]
)
def test_other_encoders_export_and_reopen(kind, encoder, tmp_path):
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(kind, vocab_size=40, intermediate_size=32, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path / kind)
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path / kind)
    model, examples = new_model(Design(), str(tmp_path / kind)), toy_examples(5)
    save_model(model, tmp_path / "m", examples)
    for scorer in (arde.load(tmp_path / "m").scorer, open_model(tmp_path / "m")):
        actual, expected = (score_examples(s, examples).normal for s in (scorer, model))
        np.testing.assert_allclose(actual, expected, atol=0.02)


def train(encoder, checkpoint, settings=SETTINGS, die_at=2.0):
    def progress(done):
        if done > die_at:
            raise KeyboardInterrupt

    torch.manual_seed(settings.seed)
    model = new_model(Design(), encoder)
    history = fit(model, toy_examples(40), toy_examples(20, 1), settings, checkpoint, progress)
    return [epoch["loss"] for epoch in history.epochs], model.network.state_dict()


def test_a_resumed_run_ends_as_an_unbroken_one(encoder, tmp_path, caplog):
    caplog.set_level("INFO", "arde")
    losses, weights = train(encoder, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        train(encoder, tmp_path / "broken", die_at=0.5)
    with pytest.raises(arde.ArdeError, match="other data or settings"):
        train(encoder, tmp_path / "broken", replace(SETTINGS, seed=2))
    resumed_losses, resumed = train(encoder, tmp_path / "broken")
    assert "Resuming after epoch 1" in caplog.text
    assert resumed_losses == losses != train(encoder, tmp_path / "c", replace(SETTINGS, seed=2))[0]
    assert all(torch.equal(resumed[name], weights[name]) for name in weights)


@pytest.mark.parametrize(
    ("recipe", "native", "halved"),
    [(Recipe.ROBUST, True, True), (Recipe.ROBUST, False, False), (Recipe.PAPER, True, True)],
)
def test_encoders_train_in_bfloat16_only_where_it_is_native(
    recipe, native, halved, encoder, tmp_path, monkeypatch
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    model, seen = new_model(Design(), encoder), set()
    model.network.register_forward_hook(
        lambda network, _, output: seen.add((network.training, output.sentiment.dtype))
    )
    settings = replace(SETTINGS, recipe=recipe, epochs=1)
    fit(model, toy_examples(8), toy_examples(8, 1), settings, tmp_path / "checkpoint")
    assert seen == {(mode, torch.bfloat16 if halved else torch.float32) for mode in (True, False)}
    assert {p.dtype for p in model.network.parameters()} == {torch.float32}


def test_early_stopping_keeps_the_later_of_the_best_epochs(encoder, tmp_path, monkeypatch):
    scores, seen = iter([0.7, 0.7, 0.6, 0.65, 0.9]), []

    def assess(model, dev, tagging):
        seen.append(model.network.sentiment.weight.detach().clone())
        return dict.fromkeys(("score", "accuracy"), next(scores))

    monkeypatch.setattr("arde.training.loop.assess", assess)
    losses, weights = train(
        encoder, tmp_path / "a", replace(SETTINGS, recipe=Recipe.PAPER, epochs=9, patience=2)
    )
    assert len(losses) == 4
    assert torch.equal(weights["sentiment.weight"], seen[1])


def test_with_a_margin_the_last_epoch_near_the_top_is_kept():
    epochs = [{"epoch": n, "score": score} for n, score in enumerate([0.8, 0.7, 0.78, 0.7], 1)]
    assert History(epochs, margin=0.05).best["epoch"] == 3


def test_the_paper_recipe_never_augments(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr("arde.training.loop.augment", None)
    assert len(train(encoder, tmp_path / "a", replace(SETTINGS, recipe=Recipe.PAPER))[0]) == 3


def test_batches_hold_similar_lengths(encoder):
    items = list(make_items(new_model(Design(), encoder), toy_examples(200, clauses=(1, 4)), True))
    batches = make_batches(items, 10, random.Random(0))
    padded = sum(len(batch) * max(len(item.tokens.ids) for item in batch) for batch in batches)
    assert sum(map(len, batches)) == 200
    assert padded < 1.15 * sum(len(item.tokens.ids) for item in items)


def test_the_development_split_shares_no_sentence():
    examples = toy_examples(100)
    examples += [replace(example, text=example.text.upper()) for example in examples]
    training, dev = hold_out(examples, seed=1)
    assert len(training) + len(dev) == 200 > len(training)
    assert not {fingerprint(e.text) for e in training} & {fingerprint(e.text) for e in dev}


def test_lambda_is_the_smallest_of_the_best():
    [example] = toy_examples(1, seed=1, clauses=(1,))
    example = replace(example, targets=(replace(example.targets[0], sentiment="negative"),))
    context = np.array([[0.9, 0.0, 0.1]])
    assert Scored([example], np.array([[0.59, 0.0, 0.41]]), context).best_lambda() == 0.25
    assert Scored([example], np.array([[0.1, 0.0, 0.9]]), context).best_lambda() == 0


@pytest.mark.parametrize(("mended", "broken", "expected"), [(9, 0, 0.25), (3, 0, 0), (30, 21, 0)])
def test_a_proven_lambda_must_gain_more_than_chance_would(mended, broken, expected):
    [example] = toy_examples(1, seed=1, clauses=(1,))
    examples = [
        replace(example, targets=(replace(example.targets[0], sentiment=label),))
        for label in ["negative"] * mended + ["positive"] * broken
    ]
    normal, context = (np.tile(row, (len(examples), 1)) for row in ([0.59, 0, 0.41], [0.9, 0, 0.1]))
    scored = Scored(examples, normal, context)
    assert (scored.best_lambda(), scored.proven_lambda()) == (0.25, expected)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (["--init", "default", "--strategy", "paired"], "--init keeps"),
        (["--architecture", "lstm", "--strategy", "paired"], "strategy goes with"),
        (["--position-bias", "dropout"], "--architecture"),
        (["--encoder", "./absent"], "Could not load"),
        (["--vectors", "v.txt"], "recurrent"),
    ],
)
def test_bad_options(cli, toy_file, tmp_path, options, phrase):
    cli("train", toy_file, "-o", tmp_path / "m", *options).refused(phrase)


def test_a_folder_of_other_files_is_never_replaced(cli, encoder, tmp_path):
    data = write_xml(tmp_path / "data.xml", toy_examples(20))
    cli("train", data, "-o", tmp_path, "--encoder", encoder).refused("more than a model")
    assert data.exists()


def test_a_missing_extra_gives_the_install_command(cli, toy_file, tmp_path, monkeypatch):
    monkeypatch.setitem(arde.core.errors._EXTRA_MODULES, "train", ("not_installed",))
    cli("train", toy_file, "-o", tmp_path / "m").refused('pip install ".[train]"')
