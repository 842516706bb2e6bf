import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from app_client import JUNE, MAY, may, table
from support import ROOT

from arde.analysis.analyzer import Analyzer
from arde.app import running, service
from arde.app.folder import Folder
from arde.codebook.embeddings import Embeddings
from arde.core.errors import ArdeError


def test_the_preview_shows_what_was_found(app):
    preview = app.create({"may.csv": may()}).post("/preview")
    found = {name: value for name, value in preview["layout"].items() if value}
    assert found == {
        "text_columns": ["review"],
        "model": "default",
        "date_column": "date",
        "rating_column": "rating",
        "rating_scale": "1-5",
        "group_column": "shop",
    }
    assert preview["rows"][0][preview["columns"].index("review")] == "I was charged twice."
    assert (preview["question"], preview["error"]) == (None, None)


def test_an_ambiguous_file_asks_one_question_after_another(app):
    rows = [
        f"0{n}/04/2026,{n},Der Akku ist nach {n} Tagen schon wieder kaputt,"
        f"Die Lieferung kam leider {n} Wochen zu spät bei uns an"
        for n in (1, 2, 3) * 4
    ]
    project, layout = app.create({"x.csv": table(rows, "date,nps,first,second")}), {}
    for field, answer in (
        ("text_columns", "second"),
        ("rating_scale", "1-5"),
        ("date_order", "dmy"),
        ("model", "default"),
    ):
        preview = project.post("/preview", **layout)
        question = preview["question"]
        assert question["field"] == field
        assert answer in [option["value"] for option in question["options"]]
        assert preview["rows"] and "--" not in question["message"]
        assert project.post("/run", 400, **layout)["message"] == question["message"]
        layout = preview["layout"] | {field: [answer] if field == "text_columns" else answer}
    assert project.post("/preview", **layout)["question"] is None


def test_a_bad_file_is_named_as_the_user_knows_it(app):
    project = app.create({"../notes.pdf": b"%PDF-1.7 and so on"})
    assert project.post("/preview")["error"].startswith("notes.pdf is a document")
    assert "empty" in project.upload("none.csv", b"", 400)["message"]
    assert project.call("DELETE", "/files/1")["files"] == []


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_run_goes_on_after_a_restart(serving, monkeypatch, cancelled):
    reached, read, run_jobs, tell = threading.Event(), [], Analyzer.run_jobs, running._tell

    def stalling(monitor, before, total, record):
        if record.row == 30:
            reached.set()
            monitor.cancel.wait()
        return tell(monitor, before, total, record)

    with monkeypatch.context() as patch, serving() as app:
        patch.setattr(running, "_tell", stalling)
        project = app.create({"may.csv": may()})
        project.post("/run")
        assert reached.wait(120)
        assert project.get()["run"]["done"] == 29 / len(MAY)
        assert project.upload("june.csv", table(JUNE), 409)["code"] == "busy"
        if cancelled:
            assert project.call("DELETE", "/run")["run"]["state"] == "cancelled"
    monkeypatch.setattr(
        Analyzer, "run_jobs", lambda own, jobs: run_jobs(own, (read.append(j) or j for j in jobs))
    )
    with serving() as app:
        project = app.project(project.id)
        if cancelled:
            assert project.get()["run"]["state"] == "cancelled"
            project.post("/run")
        assert project.wait()["reviews"] == len(MAY)
    assert len(read) == len(MAY) - 30


def test_a_project_opens_with_its_edits_and_encodes_nothing(serving, may_file, monkeypatch):
    with serving() as app:
        shutil.copy(may_file, app.folder.path / "may.arde")
        project = app.project("may")
        project.edit("add", name="voucher refused")
        tree = project.edit("assign", findings=[0], problem="voucher-refused")
    monkeypatch.delattr(Embeddings, "_encode")
    with serving() as app:
        assert app.project("may").get("/tree") == tree


# The name decides which copy of a repeated review is counted.
@pytest.mark.parametrize("name", ["june.csv", "next.csv"])
def test_next_month(project, name):
    charged = project.problem_of("twice")
    project.edit("rename", id=charged, name="billed double")
    project.edit(
        "correct", findings=[project.quotes("on start")[0]["finding"]], sentiment="neutral"
    )
    before = project.nodes()
    project.upload(name, table(MAY[:30] + JUNE, "Review ID,Date,Shop,Rating,Review"))
    project.run()
    tree, nodes, cold = project.get("/tree"), project.nodes(), project.problem_of("soup")
    assert tree["reviews"] == len(MAY + JUNE)
    assert (tree["news"]["reviews"], tree["news"]["repeated"]) == (len(JUNE), 30)
    assert tree["news"]["shifts"][0]["id"] == cold
    sides = project.post("/compare", a="file=may.csv", b=f"file={name}")
    assert (sides["a"]["reviews"], sides["b"]["reviews"]) == (len(MAY), len(JUNE))
    assert (nodes[charged]["name"], nodes[charged]["added"]) == ("billed double", 3)
    assert project.quotes("on start") == []
    assert nodes[cold]["suggested"] and not nodes[charged]["suggested"]
    project.edit("accept", ids=[cold])
    assert not project.nodes()[cold]["suggested"]

    project.call("DELETE", "/files/2")
    assert project.wait()["reviews"] == len(MAY)
    assert project.nodes()[charged] == before[charged]


def test_next_month_cannot_be_on_another_scale(project):
    project.upload("june.csv", table([f"{n % 8 + 1},Fine" for n in range(40)], "rating,review"))
    assert "scale of 1 to 10" in project.post("/preview")["error"]
    assert project.post("/preview", rating_column="")["error"] is None


def test_the_columns_change_without_a_new_analysis(project, monkeypatch):
    monkeypatch.delattr(running, "run_job")
    project.run(date_column="", rating_column="", group_column="rating")
    report = project.get("/report")
    assert (report["by"], report["rating"], report["periods"]) == ("rating", None, [])


def test_deleting_leaves_nothing(app, project, tmp_path):
    project.export("results", tmp_path)
    project.upload("june.csv", table(JUNE))
    project.call("DELETE")
    assert [path.name for path in app.folder.path.iterdir()] == [".arde.lock"]
    project.call("GET", "/tree", status=404)


def test_format_1_opens(app):
    shutil.copy(Path(__file__).with_name("format-1.arde"), app.folder.path)
    project = app.project("format-1")
    assert project.wait()["reviews"] == 42
    assert project.nodes()["card"]["name"] == "card charged again"
    assert project.problem_of("my card") == "card"
    assert project.quotes("on start") == []
    while project.get("/tree")["undo"]:
        project.step("undo")
    assert "card" not in project.nodes()
    assert project.quotes("on start")


def test_a_newer_or_damaged_file_is_listed_with_its_cause(app, project):
    with closing(sqlite3.connect(app.folder.path / "may.arde")) as database:
        database.execute("PRAGMA user_version = 2")
    (app.folder.path / "torn.arde").write_bytes(b"no database" * 100)
    errors = {own["id"]: own["error"] for own in app.http.get("/api/projects").json()}
    assert "Upgrade arde" in errors["may"] and "damaged" in errors["torn"]
    app.project("torn").call("DELETE")


def test_one_server_to_a_folder(app):
    with pytest.raises(ArdeError, match="Another arde app"), Folder(app.folder.path):
        pass


def test_the_example_is_the_documented_one():
    assert service.EXAMPLE.read_bytes() == (ROOT / "examples" / "reviews.csv").read_bytes()
