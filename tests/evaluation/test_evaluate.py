import json
import shutil

import numpy as np
import pytest
from support import toy_examples, write_arts, write_xml

import arde
from arde.core.files import BUNDLED
from arde.core.types import Example, Target
from arde.evaluation.metrics import calibration_error, classification, gain_interval
from arde.evaluation.pipeline import evaluate


def figures(cli, *arguments):
    return cli("evaluate", *arguments, "--json").records[0]


def test_classification_figures():
    result = classification(np.array([0, 0, 1, 2]), np.array([0, 2, 0, 2]))
    assert result["confusion"] == [[1, 0, 1], [1, 0, 0], [0, 0, 1]]
    assert (result["accuracy"], result["macro_f1"]) == pytest.approx((0.5, (1 / 2 + 0 + 2 / 3) / 3))
    assert result["per_class"]["negative"] == {"precision": 0.5, "recall": 1, "f1": 2 / 3, "n": 1}


def test_calibration_error():
    assert calibration_error(
        np.array([0.95, 0.95, 0.55, 0.55]), np.array([1, 0, 1, 1])
    ) == pytest.approx(0.45)


def test_the_interval_is_paired_and_respects_groups():
    before = np.arange(400) % 2 == 0
    assert gain_interval(before, before, range(400)) == (0, 0)
    after = before | (np.arange(400) < 80)
    low, high = gain_interval(before, after, range(400))
    assert (low, high) == pytest.approx((0.07, 0.13), abs=0.006)
    assert gain_interval(before, after, np.arange(400) // 40)[0] < low


@pytest.mark.weights
def test_extraction_and_end_to_end(nlp):
    def target(start, end, sentiment):
        return Target(start=start, end=end, sentiment=sentiment)

    text = "Great food, slow service, nice view."
    targets = target(6, 10, "positive"), target(17, 24, "positive"), target(0, 5, "neutral")
    result = evaluate(nlp, [Example(text=text, targets=targets)])
    assert (result["extraction"]["f1"], result["end_to_end"]["f1"]) == pytest.approx((2 / 3, 1 / 3))


def test_a_model_before_and_after(cli, toy_model, toy_file):
    plain = figures(cli, toy_file, "--model", toy_model, "--lambda", 0)
    heavy = figures(cli, toy_file, "--model", toy_model, "--lambda", 5)
    assert heavy["before"]["accuracy"] == plain["accuracy"] > heavy["accuracy"]
    assert heavy["gain"]["interval"][0] < heavy["gain"]["accuracy"] < heavy["gain"]["interval"][1]
    assert sum(part["n"] for part in plain["slices"].values()) == plain["n"]
    assert "95% interval" in cli("evaluate", toy_file, "--model", toy_model, "--lambda", 5).out
    unchanged = cli("evaluate", toy_file, "--model", toy_model, "--lambda", 0).out
    assert "ARDE changes nothing" in unchanged
    assert "before ARDE" not in unchanged


def test_exclude_leaves_out_shared_sentences(cli, toy_model, tmp_path):
    one, two = toy_examples(1, clauses=(1,)), toy_examples(1, clauses=(2,))
    both, first = write_xml(tmp_path / "a.xml", one + two), write_xml(tmp_path / "b.xml", one)
    assert figures(cli, both, "--model", toy_model, "--exclude", first)["n"] == 2


def test_predictions_are_matched_by_id_and_grouped_for_ars(cli, tmp_path):
    gold = write_arts(tmp_path / "gold.json", toy_examples(2, clauses=(1,)), ("", "_adv1", "_adv3"))
    labels = {key: row["polarity"] for key, row in json.loads(gold.read_text()).items()}
    labels["0_0_adv1"] = "negative" if labels["0_0_adv1"] == "positive" else "positive"
    lines = [f"{key.replace('adv3', 'adv4')},{label}\n" for key, label in reversed(labels.items())]
    (tmp_path / "p.csv").write_text("id,prediction\n" + "".join(lines))
    result = figures(cli, gold, "--predictions", tmp_path / "p.csv")
    assert (result["accuracy"], result["ars"]) == pytest.approx((5 / 6, 1 / 2))
    by_variant = {name: part["accuracy"] for name, part in result["slices"].items()}
    assert by_variant == {"original": 1, "target reversed": 0.5, "aspects added": 1}
    (tmp_path / "p.csv").write_text("id,prediction\n" + "".join(lines[1:]))
    cli("evaluate", gold, "--predictions", tmp_path / "p.csv").refused("lacks 1 of the 6")


@pytest.mark.parametrize(
    ("domain", "column", "expected"),
    [
        ("laptop", "bert_pair", (71.82, 50.94)),
        ("rest", "bert_pair", (77.05, 54.82)),
        ("laptop", "bert_pt", (73.36, 53.29)),
        ("rest", "bert_pt", (80.71, 59.29)),
    ],
)
def test_published_predictions_give_the_published_figures(cli, data_dir, domain, column, expected):
    result = figures(cli, data_dir / "arts" / f"{domain}_results.csv", "--column", column)
    assert (round(100 * result["accuracy"], 2), round(100 * result["ars"], 2)) == expected


@pytest.mark.weights
@pytest.mark.parametrize(("source", "least"), [("mams:dev", 0.79), ("laptop:full-train", 0.76)])
def test_the_bundled_models_accuracy(cli, data_dir, source, least):
    assert figures(cli, source, "--data-dir", data_dir, "--no-extraction")["accuracy"] >= least


@pytest.mark.weights
def test_the_default_model_stays_small():
    assert sum(path.stat().st_size for path in (BUNDLED / "default").iterdir()) <= 35e6


def test_tune_saves_the_best_lambda(cli, toy_model, toy_file, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "m")
    manifest = json.loads((folder / "arde.json").read_text())
    (folder / "arde.json").write_text(json.dumps(manifest | {"lambda": 4, "calibration": None}))
    assert cli("tune", toy_file, "--model", folder, "-o", tmp_path / "copy").code == 0
    assert arde.load(folder).lambda_ == 4
    outcome = cli("tune", toy_file, "--model", folder, "--plot", tmp_path / "curve.png")
    tuned = arde.load(folder)
    assert tuned.lambda_ == arde.load(tmp_path / "copy").lambda_ <= 1
    assert tuned("the soup is great.").calibrated
    assert f"λ = {tuned.lambda_:g}" in outcome.err
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    cli("tune", toy_file).refused("Add -o")


def test_explain_draws_the_three_views(cli, toy_model, tmp_path):
    text, picture = r"the soup is great $\x$", tmp_path / "case.svg"
    options = ("--model", toy_model, "--lambda", 0.5, "--attention", "--plot", picture)
    outcome = cli("explain", text, "--aspect", "soup", *options)
    [aspect] = arde.load(toy_model)(text, aspects=["soup"]).aspects
    assert f"{aspect.normal['positive'] - 0.5 * aspect.context['positive']:.2f}" in outcome.out
    assert "context view" in picture.read_text()
    cli("explain", text, "--aspect", "tea", *options).refused("does not mention 'tea'")


@pytest.mark.weights
def test_topics_are_scored_on_a_coded_table(cli, tmp_path):
    (tmp_path / "t.toml").write_text('food = ["soup", "pizza"]\nstaff = ["waiter"]')
    rows = "The soup was cold.,food\nThe waiter was rude.,staff\nThe pizza was great.,staff"
    (tmp_path / "coded.csv").write_text("text,topic\n" + rows)
    arguments = tmp_path / "coded.csv", "--topics", tmp_path / "t.toml"
    scores = figures(cli, *arguments)
    assert (scores["f1"], scores["per_topic"]["staff"]["recall"]) == (pytest.approx(2 / 3), 0.5)
    assert "66.67" in cli("evaluate", *arguments).out
