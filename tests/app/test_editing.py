import csv

import pytest
from app_client import MAY

import arde
from arde.corpora import read_labelled


def test_every_count_opens_its_quotes_and_every_quote_its_review(project):
    for id, node in project.nodes().items():
        assert project.post("/quotes", id=id)["reviews"] == node["reviews"]
        assert project.post("/quotes", id=id, kind="praise")["reviews"] == node["praise"]
    quote = project.quotes("three days", order="latest")[0]
    review = project.get(f"/reviews/{quote['row']}")
    [text] = review["texts"]
    assert "".join(part["text"] for part in text["parts"]) == "My delivery came three days late."
    assert quote["finding"] in text["parts"][0]["findings"]
    assert review["cells"] == {"date": "2026-05-20", "rating": "2", "shop": "Hull"}
    assert "--" not in " ".join(project.get("/report")["notes"])


def test_each_edit_is_undone_and_redone(project):
    charged, late, crash = map(project.problem_of, ("twice", "late", "crash"))
    findings = [quote["finding"] for quote in project.quotes("my card")]
    seen = [project.nodes()]
    for op, fields in [
        ("rename", {"id": charged, "name": "billed double"}),
        ("merge", {"ids": [late, crash]}),
        ("split", {"id": late}),
        ("addtheme", {"name": "Money"}),
        ("move", {"id": charged, "theme": "money"}),
        ("assign", {"findings": findings, "problem": late}),
        ("correct", {"findings": findings, "sentiment": "positive"}),
        ("add", {"name": "voucher refused", "definition": "a code is rejected"}),
        ("ignore", {"id": crash}),
    ]:
        project.edit(op, **fields)
        seen.append(project.nodes())
        assert seen[-1] != seen[-2], op
    assert seen[2][late]["reviews"] == seen[1][late]["reviews"] + seen[1][crash]["reviews"]
    assert {q["sentiment"] for q in project.quotes("my card", kind="praise")} == {"positive"}
    assert project.get("/history")[-1]["words"].endswith("to “billed double”")
    for way, states in (("undo", seen[-2::-1]), ("redo", seen[1:])):
        for nodes in states:
            project.step(way)
            assert project.nodes() == nodes


def test_a_tab_that_is_behind_saves_nothing(project):
    id, revision = project.problem_of("twice"), project.get()["revision"]
    project.edit("rename", id=id, name="first")
    edit = {"op": "rename", "id": id, "name": "second"}
    assert project.post("/edits", 409, revision=revision, edit=edit)["code"] == "stale"
    assert project.post("/undo", 409, revision=revision)["code"] == "stale"
    assert project.nodes()[id]["name"] == "first"


def test_a_bad_edit_changes_nothing(project):
    charged, late = map(project.problem_of, ("twice", "late"))
    before = project.get("/tree")
    taken = project.edit("rename", 400, id=charged, name=project.nodes()[late]["name"].upper())
    assert "merge the two" in taken["message"]
    project.edit("assign", 404, findings=[0, -1], problem=late)
    project.edit("merge", 400, ids=[charged])
    project.edit("explode", 400)
    assert project.get("/tree") == before


def test_a_search_is_kept_as_a_problem(project):
    exact = project.post("/search", query="my card")["exact"]
    assert exact["reviews"] == 4
    rejected = project.quotes("I was charged")
    [id] = project.edit(
        "add",
        name="card charged twice",
        findings=[quote["finding"] for quote in exact["quotes"]],
        rejected=[quote["finding"] for quote in rejected],
    )["created"]
    assert project.problem_of("my card") == id
    assert project.problem_of("I was charged") == rejected[0]["problem"]


def test_a_check_gives_an_interval(project):
    id = project.problem_of("twice")
    sample = project.post("/sample", id=id)
    assert {quote["problem"] for quote in sample["quotes"]} == {None}
    answers = ["twice" in quote["text"] for quote in sample["quotes"]]
    project.edit("check", id=id, seed=sample["seed"], answers=answers)
    checked = project.nodes()[id]["checked"]
    assert checked["low"] <= 12 <= checked["high"]
    project.edit("check", 409, id=id, seed=sample["seed"], answers=answers)


def test_a_refused_suggestion_is_not_made_again(project):
    project.edit("split", id=project.problem_of("twice"))
    first = project.get("/suggestions")[0]
    project.edit("decide", key=first["key"], accept=False)
    assert first["key"] not in [own["key"] for own in project.get("/suggestions")]
    project.step("undo")
    before = project.nodes()
    project.edit("decide", key=first["key"], accept=True)
    assert project.nodes() != before


def test_the_sides_that_are_offered_can_be_compared(project):
    families = {family["name"]: family["options"] for family in project.get("/sides")}
    assert list(families) == ["shop", "Ratings"]
    for a, b in families.values():
        comparison = project.post("/compare", a=a["value"], b=b["value"])
        assert comparison["a"]["reviews"] + comparison["b"]["reviews"] == len(MAY)


@pytest.mark.parametrize("kind", ["results", "workbook"])
def test_the_command_line_gives_the_same_figures(project, tmp_path, kind):
    late, crash = map(project.problem_of, ("late", "crash"))
    project.edit("assign", findings=[project.quotes("my card")[0]["finding"]], problem=late)
    project.edit(
        "correct", findings=[project.quotes("on start")[0]["finding"]], sentiment="neutral"
    )
    praise = project.quotes("tasty", kind="praise")[0]["finding"]
    project.edit("correct", findings=[praise], sentiment="negative")
    project.edit("merge", ids=[crash, late])
    results, book = (project.export(own, tmp_path) for own in (kind, "codebook"))
    insights, nodes = arde.find_insights(results, topics=book, by="shop"), project.nodes()
    for theme in insights.themes:
        assert len(theme.praise_rows) == nodes[theme.id]["praise"]
        for line in (theme, *theme.problems):
            assert len(line.complaint_rows) == nodes[line.id]["reviews"]
    assert crash in [problem.id for theme in insights.themes for problem in theme.problems]


def test_corrections_are_exported_for_training(project, tmp_path):
    project.edit(
        "correct", findings=[project.quotes("on start")[0]["finding"]], sentiment="neutral"
    )
    path = project.export("training", tmp_path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        marked = {(r["text"], r["label"]) for r in csv.DictReader(file) if r["corrected"] == "yes"}
    assert marked == {("The app crashes on start.", "neutral")}
    assert len(read_labelled(path)) == 12
    assert "<title>may" in project.export("report", tmp_path).read_text(encoding="utf-8")
