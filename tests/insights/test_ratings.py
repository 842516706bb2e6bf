import json

import pytest
from planted import LATE, review, studied

import arde
from arde.core.record import encode
from arde.insights import wording


def rated(complaining, praising, column="rating", **asked):
    records = [review(n, f"-{LATE[n % 3]}", **{column: r}) for n, r in enumerate(complaining)]
    records += [review(n, "+Tasty food", **{column: r}) for n, r in enumerate(praising, 100)]
    return studied(records, **asked).answers


def test_the_mean_and_the_nps_count_those_who_wrote_nothing():
    records = [review(n, f"-{LATE[n % 3]}", nps=2) for n in range(10)]
    records += [review(n, "+Tasty food", nps=8) for n in range(10, 20)]
    records += [review(n, nps=10) for n in range(20, 40)] + [review(40, nps="")]
    insights = studied(records).answers
    rating = insights.rating
    assert (insights.reviews, rating.reviews, rating.without_comment) == (20, 40, 20)
    assert (rating.mean, rating.nps.score, rating.worst, rating.best) == (7.5, 25, 0, 10)
    assert insights.fix_first[0].cost == 6 * 10 / 40


def test_ratings_with_no_comments_at_all_are_still_ratings():
    insights = studied([review(n, stars=4 + n % 2) for n in range(4)]).answers
    assert insights.rating.mean == 4.5
    assert "'stars', on a scale of 1 to 5" in wording.columns_used(insights)


def test_values_off_the_scale_are_unrated_and_named():
    insights = rated([1] * 10, [5] * 10 + [9, 0], "stars")
    assert (insights.rating.mean, insights.rating.nps, insights.unexplained_rows) == (3, None, [])
    assert "unrated: '0' (1), '9' (1)" in insights.notes[-1]


def test_two_values_give_a_share():
    insights = rated(["no"] * 8 + ["yes"] * 2, ["yes"] * 9 + ["no"], "recommended")
    assert (insights.rating.unit, insights.unexplained_rows) == ("share", [109])
    assert "55% of the ratings are good." in wording.overview(insights)
    effect = wording.effect_words(insights.fix_first[0].rating_effect, insights.rating)
    assert effect.endswith("70 percentage points lower")


def test_where_the_lowest_is_best_a_higher_rating_is_called_worse():
    insights = rated([4, 5] * 5, [1, 2] * 5, rating_scale="5-1")
    effect = insights.fix_first[0].rating_effect
    assert (effect.points, wording.effect_words(effect, insights.rating)) == (3, "3.0 points worse")


def test_a_given_scale_is_final():
    insights = rated([5] * 30, [1] * 30, rating_scale="1-5")
    assert insights.rating.higher_is_better
    assert rated([4, 5], [1, 2, 5], rating_scale="5-1").unexplained_rows == [102]
    assert rated([4, 5], [1, 2, 6], rating_scale="none").rating is None


def test_a_doubt_stops_before_the_analysis_and_again_on_saved_results(tmp_path):
    source, saved = tmp_path / "a.csv", tmp_path / "a.jsonl"
    source.write_text("score,review\n12,It leaks\n18,It boils\n")
    with pytest.raises(arde.ArdeError, match="--rating-scale") as before:
        arde.analyze_file(source, tmp_path / "a.xlsx", nlp=object())
    records = [review(1, "-It leaks", score="12"), review(2, "+It boils", score="18")]
    saved.write_bytes(b"".join(map(encode, records)))
    with pytest.raises(arde.ArdeError) as after:
        arde.find_insights(saved)
    assert str(before.value) == str(after.value)
    rating = json.loads(encode(arde.find_insights(saved, rating_scale="0-20").rating))
    assert (rating["mean"], rating["best"], rating["unit"]) == (15, 20, "point")
