import json
import subprocess
from dataclasses import replace

import pytest
from support import ROOT, toy_examples, write_arts, write_xml

from arde.corpora.benchmarks import BENCHMARKS
from arde.papers import arde_tables, grids, position_tables
from arde.papers.cells import figure, gain, oracle_gain
from arde.papers.distances import opinion_distances
from arde.papers.document import with_tables
from arde.papers.grids import Paper, grid
from arde.papers.lambda_rules import arts_interval
from arde.papers.provenance import commit_of
from arde.papers.results import read_results


def test_the_grids_hold_each_papers_runs():
    assert sum(run.model in ("bert", "roberta") for run in grid(Paper.ARDE)) == 4 * 2 * 2 * 5
    assert len({run.name for run in grid(Paper.POSITION)}) == 6 * 3 * 2 * 5
    assert {run.settings.recipe for paper in Paper for run in grid(paper)} == {"paper"}


def test_filters_and_the_estimate(cli, tmp_path):
    filters = ("--model", "bert", "--variant", "paired", "--seed", 2, "--results", tmp_path)
    outcome = cli("reproduce", "arde", *filters, "--dry-run")
    assert outcome.out.split()[::3] == ["bert_paired_laptop_2", "bert_paired_restaurant_2"]
    assert "hours" in outcome.err
    cli("reproduce", "arde", "--model", "lstm").refused("bert, roberta")


@pytest.fixture
def toy_benchmarks(tmp_path, monkeypatch, encoder):
    for domain in grids.DOMAINS:
        for seed, (split, file) in enumerate(BENCHMARKS[domain].splits.items()):
            path, examples = tmp_path / "data" / file, toy_examples(12, seed)
            if path.suffix == ".xml":
                write_xml(path, examples)
            else:
                write_arts(path, examples, ("", "_adv1") if split == "arts" else ("",))
    monkeypatch.setenv("ARDE_DATA", str(tmp_path / "data"))
    monkeypatch.setitem(grids.ENCODERS, "roberta", encoder)


@pytest.mark.parametrize(
    ("paper", "variant", "arithmetic"),
    [("arde", "averaged", "float32"), ("position", "weight", "bfloat16")],
)
def test_a_run_writes_one_file_once_and_tables_follow(
    cli, toy_benchmarks, tmp_path, monkeypatch, paper, variant, arithmetic
):
    monkeypatch.setattr("arde.training.loop.has_bfloat16", lambda _: arithmetic == "bfloat16")
    common = ("reproduce", paper, "--results", tmp_path / "results")
    filters = ("--model", "roberta", "--variant", variant, "--domain", "laptop", "--seed", 1)
    assert cli(*common, *filters).code == 0
    [path] = (tmp_path / "results" / paper).iterdir()
    result = json.loads(path.read_text())
    assert result["arithmetic"] == arithmetic
    assert result["commit"] == commit_of(ROOT / "pyproject.toml")
    assert ("ood" in result["sets"]) == (paper == "position")
    assert gain(result, "dev") == oracle_gain(result, "dev")  # λ is the development set's best
    right = {name: sum(map(int, digits)) for name, digits in result["arts_groups"].items()}
    for rule, lambda_ in result["rules"].items():
        expected = figure(result, "arts", lambda_=lambda_)
        assert 100 * right[rule] / right["rows"] == pytest.approx(expected, abs=0.01)
    assert "1 of 1 runs are done" in cli(*common, *filters).err

    assert cli(*common, "--tables", tmp_path / "page.md").code == 0
    page = (tmp_path / "page.md").read_text()
    assert f"{100 * result['sets']['arts']['accuracy'][0]:.2f} (" in page
    assert "not run" in page
    assert list((tmp_path / "figures").glob("*.png"))


@pytest.mark.parametrize(("paper", "maker"), [("arde", arde_tables), ("position", position_tables)])
def test_the_docs_match_the_committed_results(paper, maker):
    page = (ROOT / "docs" / f"reproduce-{paper}.md").read_text()
    assert with_tables(page, maker.tables(read_results(ROOT / "results" / paper))) == page


def test_a_weighted_result_that_names_no_pooling_is_not_taken_for_the_maximum(cli, tmp_path):
    name, folder = "bert_weighted_laptop_1.json", tmp_path / "arde"
    result = json.loads((ROOT / "results" / "arde" / name).read_text())
    folder.mkdir()
    released = {k: v for k, v in result.items() if k not in ("pooling", "arithmetic", "commit")}
    (folder / name).write_text(json.dumps(released))
    baselines = arde_tables.tables(read_results(folder))["baselines"]
    assert f"| weighted, mean | 1 | {figure(result, 'normal'):.2f} |" in baselines
    assert "| weighted, max | 0 | not run |" in baselines
    pending = cli("reproduce", "arde", "--results", tmp_path, "--dry-run").out.split()
    assert "bert_weighted-max_laptop_1" in pending


def test_the_papers_grid_takes_weighted_with_the_maximum_and_not_the_mean():
    results = [r for r in read_results(ROOT / "results" / "arde") if r["model"] == "bert"]
    counted = [r for r in results if r["variant"] != "weighted" or r["pooling"] == "max"]
    lines = arde_tables.tables(results)["rules"].splitlines()
    assert "grid**: 8 runs" in lines[2]
    assert f"{sum(gain(r, 'arts', 'fixed') for r in counted) / 8:+.2f}" in lines[4]


def test_every_committed_result_says_what_made_it():
    results = [json.loads(path.read_text()) for path in (ROOT / "results").rglob("*.json")]
    assert results
    for result in results:
        assert result["arithmetic"]
        assert result["commit"] is None or len(result["commit"]) == 40  # so never `-dirty`


def test_a_commit_is_recorded_only_for_code_that_it_holds(tmp_path):
    def git(*arguments):
        identity = ("-c", "user.name=A", "-c", "user.email=a@example.com")
        command = ["git", "-C", tmp_path, *identity, *arguments]
        return subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()

    (tmp_path / "src").mkdir()
    code, script, page = tmp_path / "src" / "a.py", tmp_path / "b.py", tmp_path / "page.md"
    for path in (code, script, page):
        path.write_text("1")
    assert commit_of(code) is None
    git("init")
    git("add", ".")
    git("commit", "-m", "First")
    head, installed = git("rev-parse", "HEAD"), tmp_path / "installed.py"
    for path in (page, installed):
        path.write_text("2")
    assert (commit_of(code), commit_of(installed)) == (head, None)
    script.write_text("2")
    assert commit_of(code) == f"{head}-dirty"


def test_opinion_distances():
    [example] = toy_examples(1, clauses=(1,))
    [target] = example.targets
    before = replace(example, targets=(replace(target, opinions=((0, 3), *target.opinions)),))
    assert opinion_distances([example, before]).tolist() == [2, 1]


def test_the_interval_draws_whole_groups_and_pairs_them():
    groups = {"rows": "4" * 400, "none": "0123" * 100, "same": "1234" * 100, "half": "4123" * 100}
    runs = [{"domain": "laptop", "arts_groups": groups}] * 2
    assert arts_interval(runs, "same") == (25, 25)
    assert arts_interval(runs, "none", against="same") == (-25, -25)
    spread = 1.96 * 100 * (0.25 * 0.75 / 400) ** 0.5
    assert arts_interval(runs, "half") == pytest.approx((25 - spread, 25 + spread), abs=0.4)
