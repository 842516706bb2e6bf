import pytest
from planted import LATE

from arde.codebook.book import Codebook
from arde.core.errors import ArdeError
from arde.editing import CheckSample, check_sample, estimate_count, record_check
from arde.editing.estimating import Stratum
from arde.report.content import report_content

ID = "late-delivery"


def judged(desk, sample):
    return {finding: desk.clauses([finding]) <= set(LATE) for finding in sample.findings}


def test_the_sample_has_twenty_reviews_from_inside_and_outside(desk):
    sample = check_sample(desk.study, desk.embeddings, ID, 1)
    assert sample == check_sample(desk.study, desk.embeddings, ID, 1)
    assert sample != check_sample(desk.study, desk.embeddings, ID, 2)
    assert len(set(desk.study.feedback.findings.review[list(sample.findings)])) == 20
    assert [(s.name, s.reviews) for s in sample.strata[:2]] == [("member", 12), ("near", 12)]
    estimate = estimate_count(sample, judged(desk, sample))
    assert 8 <= estimate.low <= 12 <= estimate.high <= 36


def test_right_pins_say_nothing_of_the_other_members():
    def estimate(pinned):
        strata = (Stratum("pinned", 4, (0, 1, 2, 3)), Stratum("member", 400, (4, 5, 6, 7)))
        sample = CheckSample(id=ID, findings=tuple(range(8)), strata=strata, reviews=404)
        return estimate_count(sample, {f: pinned if f < 4 else f == 4 for f in range(8)})

    assert estimate(True).count == pytest.approx(estimate(False).count + 4, abs=15)
    assert estimate(True).count < 220


def test_wrong_pins_are_asked_about(desk):
    book = desk.book()
    book.assign("The app keeps crashing", ID)
    sample = check_sample(desk.under(book), desk.embeddings, ID, 0)
    assert sample.strata[0].name == "pinned" and sample.strata[0].findings
    assert not any(judged(desk, sample)[finding] for finding in sample.strata[0].findings)


def test_a_check_is_kept_and_lapses(desk, tmp_path):
    book, sample = desk.book(), check_sample(desk.study, desk.embeddings, ID, 0)
    before = desk.rows(book)
    estimate = record_check(book, desk.study, sample, judged(desk, sample))
    assert desk.rows(book) == before  # a "no" takes no quote from its own problem
    book.save(tmp_path / "topics.toml")
    book = Codebook.open(tmp_path / "topics.toml")

    def checked(study):
        return next(p.checked for t in study.answers.themes for p in t.problems if p.id == ID)

    study = desk.under(book, desk.records[::-1])
    assert (checked(study).count, checked(study).judged) == (estimate.count, 20)
    lines = report_content(study)["subjects"]
    assert [line["checked"]["high"] for line in lines if line.get("checked")] == [estimate.high]
    assert checked(desk.under(book, desk.records[1:])) is None
    book.merge([ID, "app-crashes"])
    assert checked(desk.under(book)) is None


def test_answers_must_be_of_the_sample(desk):
    sample = check_sample(desk.study, desk.embeddings, ID, 0)
    for answers, message in (({}, "No quote"), ({-1: True}, "outside this sample")):
        with pytest.raises(ArdeError, match=message):
            estimate_count(sample, answers)
