"""What is left after a bad row, a full disk, a closed pipe or a locked output."""

import errno
import json
import resource
import subprocess
import sys
from pathlib import Path

import pytest

import arde
from arde.results import StoredResults

ARDE = [sys.executable, "-m", "arde", "analyze", "--threads", "1"]
GOOD = '{"text": "Great soup."}\n{"text": "Cold soup."}\n'


@pytest.fixture
def stopped(tmp_path):
    """Runs over a file whose first attempt stopped at its last row, and lists the texts asked."""
    source, output, asked = tmp_path / "a.jsonl", tmp_path / "out.csv", []

    def predict(questions):
        asked.extend(text for text, span in questions if span)
        return [(1, 0, 0)] * len(questions)

    nlp = arde.from_function(predict)

    def run(**options):
        asked.clear()
        arde.analyze_file(source, output, nlp=nlp, aspects=["soup"], force=True, **options)
        return asked

    source.write_text(GOOD + '{"text": 7}')
    output.write_text("earlier")
    with pytest.raises(arde.ArdeError, match="row 3") as caught:
        run()
    assert "repeat the run" in caught.value.__notes__[0]
    assert output.read_text() == "earlier"
    return run


def test_a_bad_last_row_can_be_skipped_on_resuming(stopped, tmp_path):
    assert stopped(resume=True, on_error="skip") == []
    assert [bool(r.error) for r in StoredResults(tmp_path / "out.csv")] == [False, False, True]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "out.csv"]


def test_a_bad_row_can_be_corrected_and_a_finished_one_cannot(stopped, tmp_path):
    (tmp_path / "a.jsonl").write_text(GOOD.replace("Cold", "Warm") + '{"text": "Thin soup."}')
    with pytest.raises(arde.ArdeError, match="the input changed"):
        stopped(resume=True)
    (tmp_path / "a.jsonl").write_text(GOOD + '{"text": "Thin soup."}')
    assert stopped(resume=True) == ["Thin soup."]


def test_the_same_run_goes_on_by_itself(stopped, tmp_path):
    (tmp_path / "a.jsonl").write_text(GOOD + '{"text": "Thin soup."}')
    assert stopped() == ["Thin soup."]


def test_another_run_keeps_the_old_work_for_its_own_run(stopped, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Warm soup."}')
    assert stopped() == ["Warm soup."]
    assert "Cold soup." in (tmp_path / "out.csv.1.partial").read_text()
    (tmp_path / "a.jsonl").write_text(GOOD + '{"text": "Thin soup."}')
    assert stopped() == ["Thin soup."]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "out.csv"]


def test_another_function_does_not_inherit_the_answers(stopped, tmp_path):
    source, output = tmp_path / "a.jsonl", tmp_path / "out.csv"
    source.write_text(GOOD)
    other = arde.from_function(lambda questions: [(0, 0, 1)] * len(questions))
    arde.analyze_file(source, output, nlp=other, aspects=["soup"], force=True)
    assert [r.aspects[0].sentiment for r in StoredResults(output)] == ["negative"] * 2


@pytest.mark.parametrize("error", [NotImplementedError(), OSError(errno.ENOLCK, "No locks")])
def test_a_drive_without_locks(stopped, monkeypatch, error):
    def refuse(self):
        raise error

    monkeypatch.setattr("filelock.FileLock.acquire", refuse)
    assert stopped(on_error="skip") == []


def test_resuming_between_two_text_columns_of_one_row(nlp, tmp_path):
    source, output = tmp_path / "a.jsonl", tmp_path / "out.jsonl"
    options = {"nlp": nlp, "text_column": ["a", "b"]}
    source.write_text('{"a": "Hot.", "b": 7}')
    with pytest.raises(arde.ArdeError):
        arde.analyze_file(source, output, **options)
    source.write_text('{"a": "Hot.", "b": "Cold."}')
    arde.analyze_file(source, output, resume=True, **options)
    assert [(r.row, r.text) for r in StoredResults(output)] == [(1, "Hot."), (1, "Cold.")]


def test_a_run_in_which_every_row_failed_is_a_failure(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": 1}\n{"text": 2}')
    outcome = cli("analyze", tmp_path / "a.jsonl", "--on-error", "skip", "-o", tmp_path / "o.csv")
    outcome.refused("Every row", "not a string")
    assert [path.name for path in tmp_path.iterdir()] == ["a.jsonl"]


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".parquet"])
def test_a_full_disk_is_named_and_the_run_resumed(cli, tmp_path, monkeypatch, suffix):
    from arde.workflow import job

    source, output, write = tmp_path / "a.jsonl", tmp_path / f"out{suffix}", job.write_results
    source.write_text(GOOD)

    def on_a_full_disk(*arguments):
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))
        try:
            write(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    with monkeypatch.context() as patch:
        patch.setattr(job, "write_results", on_a_full_disk)
        cli("analyze", source, "-o", output).refused(f"{output}: ", "repeat the run")
    assert "Resuming after row 2" in cli("analyze", source, "-o", output).err
    assert len(list(StoredResults(output))) == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_a_full_disk_behind_standard_output():
    with Path("/dev/full").open("w") as full:
        run = subprocess.run([*ARDE, "--text", "Fine."], stdout=full, stderr=subprocess.PIPE)
    assert run.returncode == 1
    assert run.stderr.decode().splitlines() == [
        "Error: Standard output: No space left on device. "
        "Free some space, there and in the folder for temporary files."
    ]


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_still_gives_the_report(cli, tmp_path, monkeypatch, code):
    class Closed:
        def __init__(self, file):
            self.buffer, self.fileno, self.flush, self.isatty = self, file.fileno, file.flush, bool

        def write(self, data):
            raise OSError(code, "closed")

    source, report = tmp_path / "a.jsonl", tmp_path / "r.html"
    source.write_text(GOOD + json.dumps({"text": "The samovar was awful."}))
    with (tmp_path / "pipe").open("w") as file, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", Closed(file))
        assert cli("analyze", source, "--report", report).code == 0
    assert "samovar" in report.read_text(encoding="utf-8")


def test_an_output_that_excel_has_open_is_noticed_first(cli, tmp_path, monkeypatch):
    source, output, opening = tmp_path / "a.jsonl", tmp_path / "out.xlsx", Path.open
    source.write_text(GOOD)
    output.write_text("earlier")

    def as_on_windows(path, *arguments, **options):
        if path == output:
            raise PermissionError(errno.EACCES, "Permission denied")
        return opening(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", as_on_windows)
    cli("analyze", source, "-o", output).refused("such as Excel, has it open")
    assert not (tmp_path / "out.xlsx.partial").exists()
