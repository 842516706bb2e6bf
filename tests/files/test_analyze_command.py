import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest
from support import ROOT, record

from arde.analysis.journal import Journal

ARDE = [sys.executable, "-m", "arde", "analyze"]


@pytest.fixture
def reviews(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text('id,review\n007,"Great food, slow service."\n008,\n')
    return path


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    path = tmp_path_factory.mktemp("many") / "many.csv"
    path.write_text(
        "id,review\n" + "".join(f"{n},Room {n} had a lovely view.\n" for n in range(300))
    )
    return path


def test_a_pipe_gets_one_record_for_each_row(cli, reviews):
    outcome = cli("analyze", reviews, "--lambda", "0", "--aspects", "food, wine")
    first, blank = outcome.records
    assert "column 'review'" in outcome.err
    assert [(a["term"], a["sentiment"]) for a in first.pop("aspects")] == [("food", "positive")]
    assert (
        first.items()
        >= {
            "format": 2,
            "model": "default",
            "lambda": 0,
            "row": 1,
            "text": "Great food, slow service.",
            "fields": {"id": "007"},
            "not_mentioned": ["wine"],
            "error": None,
        }.items()
    )
    assert (blank["row"], blank["aspects"], blank["error"]) == (2, [], None)


@pytest.mark.slow
@pytest.mark.parametrize(
    "given",
    [
        "Nice view.\n\nBad bed.\n",
        '{"text": "Nice view."}\n{"text": null}\n{"text": "Bad bed."}',
        "id,text\n1,Nice view.\n2,\n3,Bad bed.",
    ],
)
def test_standard_input(given):
    lines = subprocess.check_output([*ARDE, "-"], input=given, text=True).splitlines()
    assert [json.loads(line)["text"] for line in lines] == ["Nice view.", "", "Bad bed."]


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    process = subprocess.Popen([*ARDE, *arguments], stdout=theirs, stderr=subprocess.DEVNULL)
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 4096):
            shown += chunk
    except OSError:  # how Linux says that the other side has closed
        pass
    os.close(ours)
    assert process.wait() == 0
    return shown.decode()


@pytest.mark.slow
@pytest.mark.weights
def test_a_terminal_gets_a_summary():
    shown = on_a_terminal(ROOT / "examples" / "reviews.csv")
    assert "of 240 reviews complain" in shown
    assert "battery" in shown.partition("Fix first")[2]


def test_markup_and_control_characters_do_nothing_in_a_terminal():
    shown = on_a_terminal("--text", "[/bold] Great food \x1b]0;title\x07 \x9b2J :smile:")
    assert r"[/bold] Great food \x1b]0;title\x07 \x9b2J :smile:" in shown


def test_bad_rows_can_be_skipped(cli, tmp_path):
    path = tmp_path / "a.jsonl"
    rows = [{"text": "Great food."}, {"text": 7}, {"text": "a" * 2_000_001}, {"text": "Bad bed."}]
    path.write_text("\n".join(map(json.dumps, rows)))
    outcome = cli("analyze", path, "--on-error", "skip")
    assert [bool(r["aspects"]) for r in outcome.records] == [True, False, False, True]
    assert "not a string" in outcome.records[1]["error"]
    assert "limit" in outcome.records[2]["error"]
    assert "Skipped 2 of 4" in outcome.err


def test_output_never_replaces_the_input(cli, reviews):
    before = reviews.read_bytes()
    (link := reviews.with_name("link.csv")).symlink_to(reviews)
    for output in (reviews, link):
        cli("analyze", reviews, "-o", output).refused("would be replaced")
    with reviews.open() as redirected:
        assert subprocess.run([*ARDE, "-", "-o", reviews], stdin=redirected).returncode == 1
    assert reviews.read_bytes() == before


def interrupt(source, output, how):
    journal = output.with_name(output.name + ".partial")
    process = subprocess.Popen(
        [*ARDE, source, "-o", output],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (journal.exists() and journal.stat().st_size > 5000):
        assert process.poll() is None
        time.sleep(0.005)
    process.send_signal(how)
    return journal, process.communicate()[1]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_resumed_run_equals_an_uninterrupted_one(cli, tmp_path, many, how):
    output = tmp_path / "out.csv"
    journal, said = interrupt(many, output, how)
    assert not output.exists()
    assert "Traceback" not in said
    with journal.open("ab") as file:
        file.write(b'{"format": 1, "row')  # a kill in the middle of a write
    assert "Resuming after row" in cli("analyze", many, "-o", output, "--resume").err
    cli("analyze", many, "-o", tmp_path / "whole.csv")
    assert output.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert not journal.exists()


def test_a_second_run_on_one_output_is_refused(cli, tmp_path, reviews):
    output = tmp_path / "out.jsonl"
    first = Journal(output, {"input": "first"}, resume=False)
    first.add(record(1, "Fine."))
    cli("analyze", reviews, "-o", output).refused("Another run is writing")
    assert list(first) == [record(1, "Fine.")]
    first.close(keep=True)
    assert cli("analyze", reviews, "-o", output).code == 0


def test_resume_refuses_a_changed_run(cli, tmp_path, many, reviews, toy_model):
    output = tmp_path / "out.jsonl"
    journal, _ = interrupt(many, output, signal.SIGKILL)
    kept = journal.read_bytes()
    cli("analyze", reviews, "-o", output, "--resume").refused("the input changed")
    cli("analyze", many, "-o", output, "--resume", "--lambda", "0.99").refused(
        "the options changed"
    )
    cli("analyze", many, "-o", output, "--resume", "--model", toy_model).refused("the model")
    assert journal.read_bytes() == kept


def test_a_closed_pipe_ends_quietly(many):
    command = [*ARDE, many, "--text-column", "review"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (["-o", "out.doc"], ".csv or .xlsx"),
        (["--by", "id"], "Add --report"),
        (["--report", "out.html", "--by", "shop"], "no column 'shop'"),
        (["--resume"], "--resume needs"),
        (["--text", "x"], "either a file"),
        (["--sheet", "1"], "no sheets"),
        (["--lambda", "-1"], "from 0 up"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, reviews, monkeypatch, options, phrase):
    monkeypatch.chdir(reviews.parent)
    cli("analyze", reviews, *options).refused(phrase)
    assert list(reviews.parent.iterdir()) == [reviews]
