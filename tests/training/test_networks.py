import numpy as np
import pytest
import torch
from support import toy_examples

import arde
from arde.catalog.folder import read_manifest
from arde.core.design import Architecture, Design, PositionBias, Strategy
from arde.evaluation.scored import score_examples
from arde.models import PositionDropout, PositionWeight
from arde.models.architectures import new_model, open_model
from arde.models.vectors import read_vectors
from arde.scorers.base import Query
from arde.training.run import train_and_save
from arde.training.settings import Recipe, Settings

TEXT = "the soup is great and the wine list is awful."
SPANS = [(4, 8), (26, 35)]
STRATEGIES = [Design(strategy=strategy) for strategy in Strategy]
POSITIONAL = [architecture for architecture in Architecture if architecture != "transformer"]


def positional(architecture, bias):
    return Design(architecture=architecture, strategy=None, position_bias=PositionBias(bias))


WEIGHTED = [positional(architecture, "weight") for architecture in POSITIONAL]


def name(design):
    return f"{design.strategy or design.architecture}-{design.position_bias}"


@pytest.fixture(autouse=True)
def small_and_seeded(monkeypatch):
    monkeypatch.setattr("arde.models.architectures.RECURRENT_UNITS", 16)
    torch.manual_seed(0)


@pytest.mark.parametrize("design", STRATEGIES + WEIGHTED, ids=name)
def test_two_aspects_share_the_context_view_and_not_the_normal_one(design, encoder):
    model = new_model(design, encoder)
    first, second = (model.score([Query(TEXT, [span])])[0] for span in SPANS)
    np.testing.assert_allclose(first.context, second.context, atol=1e-6)
    assert np.abs(first.normal - second.normal).max() > 1e-4
    assert np.abs(first.normal - first.context).max() > 1e-4


@pytest.mark.parametrize(
    "design", STRATEGIES + [positional(a, b) for a in POSITIONAL for b in PositionBias], ids=name
)
def test_padding_changes_neither_view(design, encoder):
    model = new_model(design, encoder)
    [alone] = model.score([Query(TEXT, SPANS[:1])])
    padded, _ = model.score([Query(TEXT, SPANS[:1]), Query(TEXT * 3, [(0, 35)])])
    np.testing.assert_allclose(padded.normal, alone.normal, atol=1e-6)
    np.testing.assert_allclose(padded.context, alone.context, atol=1e-6)


def test_each_strategy_builds_the_papers_input(encoder):
    def views(strategy):
        inputs = new_model(Design(strategy=Strategy(strategy)), encoder).inputs
        bare = inputs.bare("the soup is great")
        for view in (inputs.normal("the soup is great", bare, (4, 8)), inputs.context(bare)):
            yield inputs.tokenizer.decode(view.tokens.ids, False), list(view.pooling)

    bare, mean = "[CLS] the soup is great [SEP]", [0, 0.25, 0.25, 0.25, 0.25, 0]
    first = (bare, [1] + [0] * 5)
    assert list(views("paired")) == [(f"{bare} soup [SEP]", [1] + [0] * 7), first]
    assert list(views("marked")) == [("[CLS] the @ soup @ is great [SEP]", [1] + [0] * 7), first]
    assert list(views("averaged")) == [(bare, [0, 0, 1, 0, 0, 0]), (bare, mean)]


@pytest.mark.parametrize("design", STRATEGIES + WEIGHTED, ids=name)
def test_each_model_overfits_saves_and_reopens(design, encoder, tmp_path, cli):
    examples = toy_examples(8, clauses=(1,))
    settings = Settings(
        recipe=Recipe.PAPER,
        epochs=30,
        patience=30,
        batch_size=2,
        learning_rate=2e-2 if design.architecture.recurrent else 3e-3,
        tagging=False,
    )
    model, folder = new_model(design, encoder), tmp_path / "model"
    train_and_save(model, examples, examples, settings, folder, {})
    assert score_examples(model, examples).accuracy(0) == 1
    assert read_manifest(folder).design == design

    [expected] = model.score([Query(TEXT, SPANS)])
    for scorer in (arde.load(folder).scorer, open_model(folder)):
        [actual] = scorer.score([Query(TEXT, SPANS)])
        np.testing.assert_allclose(actual.normal, expected.normal, atol=0.06)
        np.testing.assert_allclose(actual.context, expected.context, atol=0.06)
    # With no tagger of its own, it is paired with the bundled one.
    assert [aspect.term for aspect in arde.load(folder)("The soup is great.").aspects] == ["soup"]
    explained = cli("explain", TEXT, "--aspect", "soup", "--model", folder, "--attention")
    assert "context view" in explained.out
    assert ("no attention" in explained.err) == (design.architecture == "lstm")


@pytest.mark.parametrize("bias", ["none", "dropout"])
def test_the_gain_is_not_applicable_without_the_aspect(cli, encoder, toy_file, tmp_path, bias):
    options = ("--architecture", "lstm", "--position-bias", bias, "--epochs", 1)
    assert cli("train", toy_file, "-o", tmp_path / "m", "--encoder", encoder, *options).code == 0
    assert "not applicable" in cli("evaluate", toy_file, "--model", tmp_path / "m").out
    [aspect] = arde.load(tmp_path / "m")(TEXT, aspects=["soup"]).aspects
    assert aspect.normal == aspect.context


BIAS_INPUT = torch.tensor([[1, 2], [0, 3], [3, 4]]), torch.tensor([5, 3, 4])
BIAS = torch.tensor(
    [[3 / 4, 1 / 4, 3 / 4, 2 / 4, 1 / 4], [1, 1, 1, 0, 0], [0, 1 / 3, 2 / 3, 1 / 3, 0]]
)


def test_weight_multiplies_by_p():
    weighted = PositionWeight()(torch.full((3, 5, 2), 2.0), *BIAS_INPUT)
    torch.testing.assert_close(weighted, 2 * BIAS[:, :, None].expand(3, 5, 2))


def test_dropout_keeps_whole_tokens_at_rate_p_and_only_in_training():
    spans, lengths = BIAS_INPUT
    states = torch.ones(3 * 5000, 5, 2)
    arguments = states, spans.repeat(5000, 1), lengths.repeat(5000)
    dropped = PositionDropout()(*arguments).reshape(5000, 3, 5, 2)
    assert torch.equal(dropped[..., 0], dropped[..., 1])
    torch.testing.assert_close((dropped[..., 0] > 0).float().mean(0), BIAS, atol=0.025, rtol=0)
    torch.testing.assert_close(dropped[..., 0].amax(0), torch.where(BIAS > 0, 1 / BIAS, 0))
    assert torch.equal(PositionDropout().eval()(*arguments), states)


@pytest.mark.parametrize("header", ["", "5 2\n"])
def test_vector_files(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_text(header + "The 9 9\n. . . 1 2\nthe 3 4 \nn't 5 6\nParis 7 8\n")
    words = read_vectors(path)
    ids = words.tokenizer.encode("THE paris isn't").ids
    assert words.table[ids].tolist() == [[3, 4], [7, 8], [0, 0], [5, 6]]
    assert words.table[words.tokenizer.token_to_id(". . .")].tolist() == [1, 2]


def test_a_bad_vector_file_names_its_line(tmp_path):
    (tmp_path / "v.txt").write_text("a 1 2\nb 1\n")
    with pytest.raises(arde.ArdeError, match="line 2"):
        read_vectors(tmp_path / "v.txt")


def test_a_word_unseen_in_training_keeps_its_vector(cli, toy_file, tmp_path):
    rng = np.random.default_rng(0)
    rows = {word: " ".join(map(str, rng.normal(size=16))) for word in ("soup", "great", "awful")}
    rows["superb"] = rows["great"]
    (tmp_path / "v.txt").write_text("".join(f"{word} {row}\n" for word, row in rows.items()))
    options = ("--architecture", "ian", "--vectors", tmp_path / "v.txt", "--epochs", 1)
    assert cli("train", toy_file, "-o", tmp_path / "m", *options).code == 0
    texts = (f"soup {word}" for word in ("great", "superb", "unknown"))
    great, superb, unknown = arde.load(tmp_path / "m").pipe(texts, aspects=["soup"])
    assert great.aspects[0].normal == superb.aspects[0].normal != unknown.aspects[0].normal
