"""A run replaces its own outputs, and nothing else unless it is forced."""

from pathlib import Path

import openpyxl
import pytest
from planted import CHARGED, review

import arde
from arde.catalog.folder import check_destination
from arde.evaluation.plots import new_figure, save_figure
from arde.results import check_own_output, write_results

RELEASED = Path(__file__).parent.parent / "release" / "eb03cb0"


@pytest.fixture
def results(tmp_path):
    records = [review(row, f"-{said}") for row, said in enumerate(CHARGED, 1)]
    write_results(tmp_path / "results.jsonl", records, ["review"], "review")
    return tmp_path / "results.jsonl"


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet", ".html", ".toml"])
def test_only_force_replaces_what_is_not_ours_or_is_read_only(cli, results, suffix):
    path = results.with_name(f"june{suffix}")
    command, flag = {".html": ("report", "-o"), ".toml": ("insights", "--save-topics")}.get(
        suffix, ("insights", "-o")
    )
    path.write_text("id,review\n1,Mine\n")
    cli(command, results, flag, path).refused(path.name, "--force")
    assert path.read_text() == "id,review\n1,Mine\n"
    assert cli(command, results, flag, path, "--force").code == 0
    assert cli(command, results, flag, path).code == 0
    path.chmod(0o444)
    cli(command, results, flag, path).refused("read-only", "--force")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_a_releases_results_are_ours(results, suffix):
    path = results.with_name(f"old{suffix}")
    path.write_bytes((RELEASED / f"results{suffix}").read_bytes())
    assert arde.find_insights(results, output=path).reviews == 3


def test_results_with_a_users_additions_are_theirs(results):
    workbook, table = results.with_name("a.xlsx"), results.with_name("a.csv")
    book = openpyxl.load_workbook(RELEASED / "results.xlsx")
    book.create_sheet("My pivot")
    book.save(workbook)
    header = (RELEASED / "results.csv").read_text("utf-8").splitlines()[0]
    table.write_text(f"{header},my note\n", "utf-8")
    for path in (workbook, table):
        with pytest.raises(arde.ArdeError, match="has been changed"):
            arde.find_insights(results, output=path)


def test_an_edited_codebook_is_kept(results):
    path = results.with_name("topics.toml")
    arde.find_insights(results, save_topics=path)
    arde.Codebook.open(path).save(path)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    arde.find_insights(results, save_topics=path)

    book = arde.Codebook.open(path)
    for name in ("billed twice", "billed again"):
        book.rename(next(iter(book.themes)), name)
        book.save(path)
    with pytest.raises(arde.ArdeError, match="has been edited"):
        arde.find_insights(results, save_topics=path)

    path.write_text(path.read_text("utf-8") + "# Ask finance.\n", "utf-8")
    with pytest.raises(arde.ArdeError, match="has been edited"):
        book.save(path)
    reopened = arde.Codebook.open(path)
    reopened.add("voucher refused")
    reopened.save(path)
    assert "# Ask finance." in path.read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
def test_a_picture_is_ours_only_if_we_drew_it(tmp_path, suffix):
    path, figure = tmp_path / f"a{suffix}", new_figure(1, 1)
    save_figure(figure, path)
    check_own_output(path)
    figure.savefig(path)
    with pytest.raises(arde.ArdeError, match="not an output of arde"):
        check_own_output(path)


def test_another_programs_model_is_not_replaced(tmp_path):
    (tmp_path / "model.onnx").write_text("theirs")
    with pytest.raises(arde.ArdeError, match="did not save"):
        check_destination(tmp_path)
