"""A language model codes a project, against a mock on loopback."""

import json

import pytest
from app_client import JUNE, lines, table
from mock_coder import prompt_of, reviews_in, sound
from mock_endpoint import KEY, refusal, serving

import arde

# The local model finds no complaint in these.
MISSED = [f"Lovely, and wonderful that I paid two times for {n} soups" for n in (2, 3)]


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch, sound) as mock:
        mock.address = f"http://127.0.0.1:{mock.server_port}/v1"
        yield mock


def connect(project, address, status=200, **given):
    return project.call("PUT", "/coder", {"address": address, "model": "m", **given}, status)


def code(project, **query):
    project.post("/coder/run", **project.post("/coder/plan", **query))
    return project.wait()["run"]


def counts(project):
    return {n["name"]: n["reviews"] for n in project.nodes().values() if n["kind"] == "problem"}


def test_it_asks_first_codes_once_and_can_be_corrected_and_undone(server, app, project, tmp_path):
    project.upload("more.csv", table(lines(5, MISSED, 1500)))
    project.run()
    pinned = project.quotes("on start")[0]
    project.edit("add", name="my own", findings=[pinned["finding"]])
    offline = counts(project)
    assert connect(project, server.address, key=KEY)["has_key"]
    plan = project.post("/coder/plan", afresh=True)
    assert (plan["host"], plan["reviews"]) == (f"127.0.0.1:{server.server_port}", 14)
    project.post("/coder/run", 409, **plan | {"reviews": 1})
    assert server.requests == []

    assert code(project, afresh=True) is None
    coded, tree = counts(project), project.get("/tree")
    assert (coded["charged twice"], coded["late delivery"]) == (14, 9)
    assert project.problem_of("on start") == "my-own"
    assert (tree["coded_by"], tree["undo"]) == (["openai:m"], "Coded 14 reviews with openai:m")
    server.requests.clear()
    assert project.step("undo")["coded_by"] == [] and counts(project) == offline
    project.step("redo")
    app.folder.get(project.id).unload()
    assert counts(project) == coded

    [added], late = project.quotes("2 soups"), project.quotes("", id="late-delivery")[0]
    for quote in (added, late):
        project.edit("correct", findings=[quote["finding"]], sentiment="positive")
    assert project.quotes("2 soups") == []
    results, book = (project.export(kind, tmp_path) for kind in ("results", "codebook"))
    corrected = counts(project)
    assert (corrected["charged twice"], corrected["late delivery"]) == (13, 6)
    themes = arde.find_insights(results, topics=book).themes
    again = {p.name: len(p.complaint_rows) for theme in themes for p in theme.problems}
    assert again == corrected

    project.upload("june.csv", table(JUNE))
    project.run()
    assert counts(project)["charged twice"] == 16 and server.requests == []
    assert code(project) is None
    assert sum(len(reviews_in(prompt_of(request))) for request in server.requests) == 3
    kept = results, book, app.folder.get(project.id).store.path
    assert not any(KEY.encode() in path.read_bytes() for path in kept)


def test_a_failure_loses_nothing_and_shows_no_key(server, project):
    before = project.get("/tree")
    connect(project, server.address, key="hunter2")
    server.respond = lambda request: (
        refusal(401, "hunter2 is wrong") if reviews_in(prompt_of(request)) else sound(request)
    )
    run = code(project, afresh=True)
    assert (run["state"], run["coding"]) == ("failed", {"afresh": True})
    assert "Check the model's name, the key and" in run["note"]
    assert "hunter2" not in json.dumps([project.get(), project.get("/coder")])
    assert project.get("/tree") == before
    proposing, server.respond = prompt_of(server.requests[0]), sound
    assert code(project, afresh=True) is None
    assert list(map(prompt_of, server.requests)).count(proposing) == 1

    assert connect(project, server.address, budget=5)["has_key"]
    assert not connect(project, f"{server.address}/other")["has_key"]
    assert "own field" in connect(project, server.address.replace("//", "//a:b@"), 400)["message"]
