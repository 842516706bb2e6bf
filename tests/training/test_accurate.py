"""The `accurate` model's path from adapter to cache, with a tiny adapter in its place."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from accurate_model import ENCODER, REVISION
from low_rank import AdaptedLinear, adapt, changes
from multilingual_model import stepped_changes
from support import toy_examples

import arde
from arde.catalog.folder import ADAPTER, read_manifest
from arde.catalog.names import model_folder
from arde.core.design import Design
from arde.core.files import BUNDLED
from arde.evaluation.scored import score_examples
from arde.models.adapter import open_adapter, write_adapter
from arde.models.building import new_model
from arde.training.batches import batch_loss, make_items


def adapt_at_random(network):
    adapt(network.encoder, rank=2)
    for layer in network.modules():
        if isinstance(layer, AdaptedLinear):
            torch.nn.init.normal_(layer.down, std=1 / 4)
            torch.nn.init.normal_(layer.up, std=1 / 8)


@pytest.fixture
def trained(encoder, tmp_path, monkeypatch):
    """The unmerged model whose adapter is now the bundled one."""
    torch.manual_seed(0)
    model = new_model(Design(), str(shutil.copytree(encoder, tmp_path / "encoder")))
    adapt_at_random(model.network)
    manifest = replace(
        model.manifest, lambda_=0.25, extraction_threshold=0.5, training={"precision": "float32"}
    )
    write_adapter(tmp_path / "bundled" / "accurate", manifest, changes(model.network))
    monkeypatch.setattr("arde.catalog.names.BUNDLED", tmp_path / "bundled")
    return model


@pytest.mark.weights
def test_the_shipped_adapter_is_small_pinned_and_calibrated():
    folder = BUNDLED / "accurate"
    manifest = read_manifest(folder, [ADAPTER])  # which verifies the checksum
    assert sum(path.stat().st_size for path in folder.iterdir()) <= 12e6
    assert (manifest.encoder["name"], manifest.encoder["revision"]) == (ENCODER, REVISION)
    assert manifest.calibration is not None
    assert manifest.finds_opinions


def test_the_merged_model_answers_as_the_trained_one(trained):
    nlp, examples = arde.load("accurate"), toy_examples(10)
    expected = score_examples(trained, examples).normal
    np.testing.assert_allclose(score_examples(nlp.scorer, examples).normal, expected, atol=0.003)
    assert (nlp.model, nlp.lambda_) == ("accurate", 0.25)


def test_a_fully_trained_encoder_survives_as_rounded_steps(encoder, tmp_path):
    torch.manual_seed(0)
    published, model = new_model(Design(), encoder), new_model(Design(), encoder)
    with torch.no_grad():
        for name, weight in model.network.named_parameters():
            weight += 0.02 * torch.randn_like(weight) * ("word_embeddings" not in name)
    stored = stepped_changes(model.network, published.network)
    assert not any("word_embeddings" in name for name in stored)
    write_adapter(tmp_path / "adapter", model.manifest, stored)
    merged = open_adapter(tmp_path / "adapter").network.state_dict()
    errors = [(merged[k] - v).abs().max() for k, v in model.network.named_parameters()]
    assert 0.002 < max(errors) < 0.005  # half of a step, which is a third of 0.02


def test_adapting_changes_no_answer_and_only_the_factors_learn(encoder):
    model, examples = new_model(Design(), encoder), toy_examples(4)
    network, before = model.network, score_examples(model, examples).normal
    linear = [n for n, layer in network.encoder.named_modules() if type(layer) is torch.nn.Linear]
    adapt(network.encoder, rank=2)
    np.testing.assert_allclose(score_examples(model, examples).normal, before, atol=1e-6)
    batch_loss(network, list(make_items(model, examples, True)), 1).backward()
    learning = {name for name, p in network.encoder.named_parameters() if p.grad is not None}
    assert learning == {f"{name}.{factor}" for name in linear for factor in ("down", "up")} != set()


def test_no_use_needs_pytorch_and_only_the_first_needs_the_encoder(trained, tmp_path):
    program = (
        "import sys, pathlib, arde; arde.catalog.names.BUNDLED = pathlib.Path(sys.argv[1]);"
        "print(arde.load('accurate')('soup', ['soup']).aspects[0].term, 'torch' in sys.modules)"
    )
    command = [sys.executable, "-c", program, tmp_path / "bundled"]
    assert subprocess.check_output(command, text=True) == "soup False\n"
    shutil.rmtree(tmp_path / "encoder")
    assert arde.load("accurate")("soup", ["soup"]).aspects[0].term == "soup"


def test_offline_the_first_use_says_what_to_do_and_leaves_nothing_behind(trained, tmp_path, cli):
    manifest = tmp_path / "bundled" / "accurate" / "arde.json"
    manifest.write_text(manifest.read_text().replace(str(tmp_path / "encoder"), "not/cached"))
    outcome = cli("analyze", "--text", "soup", "-m", "accurate")
    outcome.refused("Could not download tokenizer.json of not/cached", "arde models --fetch")
    assert not model_folder("accurate").exists()


def test_an_encoder_that_is_not_the_pinned_one_is_refused(trained, tmp_path, cli):
    with (tmp_path / "encoder" / "model.safetensors").open("r+b") as file:
        file.seek(-4, 2)
        file.write(b"lost")
    cli("models", "--fetch", "accurate").refused("model.safetensors does not match its pinned")


def test_models_are_listed_and_fetched(trained, tmp_path, cli):
    for name in ("default", "fast", "multilingual"):
        (tmp_path / "bundled" / name).symlink_to(BUNDLED / name)
    assert re.search(r"multilingual +en, de,", cli("models").out)
    assert re.search(r"default +en +3\d MB +yes", cli("models").out)
    assert re.search(r"accurate +en +500 MB to download +no", cli("models").out)
    assert re.search(r"accurate +en +0 MB +yes", cli("models", "--fetch", "accurate").out)
    cli("models", "--fetch", "huge").refused("default, fast, accurate, multilingual")


def test_a_damaged_cache_is_made_again(trained):
    first = arde.load("accurate")("the soup is great.", aspects=["soup"])
    (model_folder("accurate") / "model.onnx").write_bytes(b"cut short")
    assert arde.load("accurate")("the soup is great.", aspects=["soup"]) == first


def test_a_new_adapter_does_not_meet_the_old_cache(trained, tmp_path):
    arde.load("accurate")
    adapter = tmp_path / "bundled" / "accurate"
    manifest = replace(read_manifest(adapter, [ADAPTER]), lambda_=0.5)
    write_adapter(adapter, manifest, changes(trained.network))
    assert arde.load("accurate").lambda_ == 0.5


def test_tuning_never_changes_the_cached_copy(trained, cli, toy_file, tmp_path):
    cli("tune", toy_file, "-m", "accurate").refused("-o FOLDER")
    assert cli("tune", toy_file, "-m", "accurate", "-o", tmp_path / "mine").code == 0
    assert arde.load(tmp_path / "mine")("soup", aspects=["soup"]).calibrated
    assert arde.load("accurate").lambda_ == 0.25


def test_an_installation_without_the_adapter_says_so(trained, cli, tmp_path):
    shutil.rmtree(tmp_path / "bundled")
    cli("analyze", "--text", "soup", "-m", "accurate").refused("make accurate")
