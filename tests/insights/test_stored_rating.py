"""A rating's column and scale, once chosen, hold for every later reading of the results."""

import pytest
from planted import review

import arde
from arde.core.record import encode
from arde.results import StoredResults

# Read unaided, these are stars with a mean of 2.
POINTS = "score,rank,review\n1,4,It leaks\n2,5,It boils\n3,3,It hums\n"


def analysed(nlp, path, content=POINTS, **asked):
    source = path.with_name(f"raw-{path.stem}.csv")
    source.write_text(content)
    arde.analyze_file(source, path, nlp=nlp, **asked)
    return path


def saved(path, column=None, scale=None):
    records = [review(n, "-It leaks", id=f"{path.stem}{n}", score=n, rank=n + 2) for n in (1, 2, 3)]
    for record in records:
        record.rating_column, record.rating_scale = column, scale
    path.write_bytes(b"".join(map(encode, records)))
    return path


def reading(results, **asked):
    rating = arde.find_insights(results, **asked).rating
    return rating and (rating.column, rating.worst, rating.best)


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx", ".parquet"])
def test_a_given_scale_is_kept_in_every_format(nlp, tmp_path, suffix):
    if suffix == ".parquet":
        pytest.importorskip("pyarrow")
    results = analysed(nlp, tmp_path / f"a{suffix}", rating_scale="10-0")
    assert reading(results) == ("score", 10, 0)
    assert {record.format for record in StoredResults(results)} == {2}


def test_a_scale_that_was_found_is_not_kept_and_none_is(nlp, tmp_path):
    found = analysed(nlp, tmp_path / "a.xlsx")
    assert {record.rating_scale for record in StoredResults(found)} == {None}
    assert reading(analysed(nlp, tmp_path / "b.csv", rating_scale="none")) is None


def test_a_wrong_scale_is_refused_even_where_nothing_shows_it(nlp, tmp_path):
    with pytest.raises(arde.ArdeError, match="not from 50 to 100"):
        analysed(nlp, tmp_path / "a.jsonl", rating_scale="50-100")


@pytest.mark.parametrize("suffix", [".jsonl", ".xlsx"])
def test_what_a_surveys_question_said_is_kept(nlp, tmp_path, suffix):
    content = (
        "ResponseId,Q1,Q2\nResponse ID,How would you rate us? (0-10),Please tell us why\n"
        + ",".join(f'"{{""ImportId"":""{name}""}}"' for name in ("_recordId", "QID1", "QID2_TEXT"))
        + "\nR_1,0,The kettle leaks badly.\nR_2,3,The lid is too loose.\nR_3,4,It hums all day.\n"
    )
    assert reading(analysed(nlp, tmp_path / f"a{suffix}", content)) == ("Q1", 0, 10)


def test_a_flag_overrules_what_is_kept(tmp_path):
    results, again = saved(tmp_path / "a.jsonl", "rank", "10 to 0"), tmp_path / "b.csv"
    assert reading(results, rating_column="Rank") == ("rank", 10, 0)
    assert reading(results, rating_column="score") == ("score", 1, 5)
    assert reading(results, rating_scale="none") is None
    assert reading(results, rating_scale="1-7", output=again) == ("rank", 1, 7)
    assert reading(again) == ("rank", 1, 7)


@pytest.mark.parametrize("other", [(None, None), ("score", "1 to 5"), (None, "none")])
@pytest.mark.parametrize("order", [1, -1])
def test_joined_results_must_agree(tmp_path, other, order):
    files = [saved(tmp_path / "a.jsonl", "score", "5 to 1"), saved(tmp_path / "b.jsonl", *other)]
    with pytest.raises(arde.ArdeError, match=r"'a.jsonl' has the scale 5 to 1.*--rating-scale"):
        arde.find_insights(files[::order])
    assert reading(files[::order], rating_scale="5-1") == ("score", 5, 1)
    assert arde.search(files[::order], "leaks").exact.reviews == 6


def test_joined_results_that_agree_need_no_flag(tmp_path):
    files = [saved(tmp_path / f"{name}.jsonl", "rank", "5 to 1") for name in "ab"]
    assert reading(files) == ("rank", 5, 1)
    files.append(saved(tmp_path / "c.jsonl", "score", "5 to 1"))
    with pytest.raises(arde.ArdeError, match="give --rating-column and"):
        arde.find_insights(files, rating_scale="5-1")
