from datetime import date

import numpy as np
import pytest
from planted import CHARGED, CRASH, LATE, RUDE, review, rows_saying, studied
from scipy.stats import hypergeom

from arde import ArdeError
from arde.insights.changes import find_steps
from arde.insights.effects import estimate
from arde.insights.groups import Groups
from arde.insights.periods import UNDATED, Timeline
from arde.insights.significance import p_values
from arde.tables.dates import DateOrder

RUNS = 100


def problem(insights, rows):
    return next(p for t in insights.themes for p in t.problems if p.complaint_rows == rows)


@pytest.fixture(scope="module")
def many_subjects():
    """Complaints of 40 kinds among 2,000 reviews, from rare to common."""
    rng = np.random.default_rng(0)
    return [np.flatnonzero(rng.random(2000) < share) for share in np.geomspace(0.003, 0.3, 40)]


def test_a_planted_rise_is_found_and_nothing_else(year, study):
    changes = study.answers.changes
    name = problem(study.answers, rows_saying(year, CHARGED)).name
    assert {change.problem for change in changes} == {None, name}
    for change in changes:
        assert (change.kind, change.since) == ("rose", date(2026, 9, 1))
        assert (change.before, change.after) == pytest.approx((0.02, 0.1), abs=0.025)


def test_planted_costs_are_found_and_rank_above_a_commoner_complaint(year, study):
    insights = study.answers
    charged, crash, late = (problem(insights, rows_saying(year, w)) for w in (CHARGED, CRASH, LATE))
    assert charged.rating_effect.low < -1 < charged.rating_effect.high < 0
    assert charged.rating_effect.points == pytest.approx(-1, abs=0.2)
    assert not late.rating_effect.clear
    assert [line.problem for line in insights.fix_first[:2]] == [crash.name, charged.name]


def test_the_group_that_differs_is_found(year, study):
    name = problem(study.answers, rows_saying(year, RUDE)).name
    worse = {(d.value, d.problem) for d in study.answers.differences if d.share > d.rest}
    assert worse - {("Leeds", None)} == {("Leeds", name)}


def test_a_rise_from_2_to_10_percent_is_found_among_many_subjects(many_subjects):
    periods = np.arange(2000) * 12 // 2000
    for seed in range(10):
        draws = np.random.default_rng(seed).random(2000)
        planted = np.flatnonzero(draws < np.where(periods >= 8, 0.1, 0.02))
        steps = find_steps([planted, *many_subjects], periods)
        assert any(step.subject == 0 and abs(step.period - 8) <= 1 for step in steps)


def test_shuffled_dates_seldom_raise_an_alarm(many_subjects):
    rng, periods = np.random.default_rng(1), np.arange(2000) * 12 // 2000
    alarms = [any(find_steps(many_subjects, rng.permutation(periods))) for _ in range(RUNS)]
    assert sum(alarms) <= RUNS / 20


def test_shuffled_ratings_seldom_raise_an_alarm(many_subjects):
    rng = np.random.default_rng(2)
    ratings = rng.choice([1.0, 2, 3, 4, 5], 2000, p=[0.15, 0.05, 0.05, 0.15, 0.6])
    runs = (estimate(many_subjects, rng.permutation(ratings), 40) for _ in range(RUNS))
    assert sum(any(effect and effect.clear for effect in run) for run in runs) <= RUNS / 20


def test_shuffled_groups_seldom_raise_an_alarm(many_subjects):
    rng, shops = np.random.default_rng(3), [f"shop {n % 8}" for n in range(2000)]
    runs = (Groups(rng.permutation(shops)).contrasts(many_subjects) for _ in range(RUNS))
    assert sum(map(any, runs)) <= RUNS / 20


def test_a_spike_that_ended_is_a_rise_and_then_a_fall():
    periods = np.arange(1200) // 100
    spike = np.flatnonzero(np.isin(periods, (3, 4)) & (np.arange(1200) % 4 == 0))
    steps = [(s.period, s.end, s.before, s.after) for s in find_steps([spike], periods)]
    assert steps == [(3, 5, 0, 0.25), (5, None, 0.25, 0)]


def test_a_complaint_that_only_accompanies_a_costly_one_costs_nothing():
    rng = np.random.default_rng(0)
    costly = rng.random(2000) < 0.2
    companion = rng.random(2000) < np.where(costly, 0.7, 0.05)
    ratings = rng.choice([4.0, 5.0], 2000) - 2 * costly
    effects = estimate([np.flatnonzero(costly), np.flatnonzero(companion)], ratings, 2)
    assert [effect.points for effect in effects] == pytest.approx([-2, 0], abs=0.1)


def test_no_effect_is_given_where_the_reviews_cannot_tell():
    ratings, twins = np.arange(100.0) % 5, np.arange(20)
    assert estimate([twins, twins, np.array([50, 51])], ratings, 3) == [None] * 3


def test_a_group_is_never_ranked_on_two_mentions():
    groups = Groups(["tiny"] * 2 + ["large"] * 5000)
    assert list(groups.contrasts([np.arange(6)])) == []


def test_groups_join_spellings_and_sort_as_numbers():
    assert Groups(["10", "9", "", "York ", "york", "York", "1"]).names == [
        *("1", "9", "10", "York", "(blank)")
    ]


def test_nps_has_bands_effects_and_unexplained_detractors():
    records = [review(n, f"-{LATE[n % 3]}", nps=n % 4) for n in range(10)]
    records += [review(n, "+Tasty food", nps=10 - n % 4) for n in range(10, 30)]
    insights = studied([*records, review(30, "No words", nps=6)]).answers
    nps = insights.rating.nps
    assert (nps.promoters, nps.passives, nps.detractors, nps.score) == (10, 10, 11, -3.2)
    assert insights.themes[0].nps_effect.points == pytest.approx(-100 - 900 / 21, abs=0.01)
    assert insights.unexplained_rows == [30]


def test_a_scale_on_which_one_is_best_is_noticed():
    records = [review(n, f"-{LATE[n % 3]}", rating=4 + n % 2) for n in range(30)]
    records += [review(n, "+Tasty food", rating=1 + n % 2) for n in range(30, 90)]
    insights = studied([*records, review(90, "No words", rating=5)]).answers
    assert insights.fix_first[0].cost > 0.9
    assert insights.unexplained_rows == [90]
    assert "lowest is best" in insights.notes[-1]


def test_a_rating_column_without_ratings_is_refused():
    with pytest.raises(ArdeError, match=r"'shop' holds no rating.*Leeds"):
        studied([review(1, "-Awful", shop="Leeds")], rating_column="shop")


@pytest.mark.parametrize(
    ("last", "order", "first_period"),
    [
        ("25/12/2026", None, "Apr 2026"),
        ("12/25/2026", None, "Mar 2026"),
        ("11/12/2026", DateOrder.DAY_FIRST, "Apr 2026"),
        ("11/12/2026", DateOrder.MONTH_FIRST, "Mar 2026"),
    ],
)
def test_the_whole_column_or_the_flag_settles_the_order(last, order, first_period):
    assert Timeline(["03/04/2026", last], "date", order).periods.labels[0] == first_period


@pytest.mark.parametrize("dates", [("03/04/2026", "11/12/2026"), ("25/12/2026", "12/25/2026")])
def test_an_unsettled_order_is_never_guessed(dates):
    timeline = Timeline(dates, "date", None)
    assert timeline.periods is None
    assert "--date-order" in timeline.notes[0]


def test_periods_have_no_gaps():
    labels = Timeline(["2025-11-30", "2026-03-01"], "date", None).periods.labels
    assert labels == ["Nov 2025", "Dec 2025", "Jan 2026", "Feb 2026", "Mar 2026"]


@pytest.mark.parametrize("slip", ["2062-03-01", "2006-03-01", "2025-03-01"])
def test_a_mistyped_year_is_left_out_of_the_trend(slip):
    timeline = Timeline([slip, *(f"2026-{month:02}-15" for month in range(1, 13))], "date", None)
    assert timeline.of_review.tolist() == [UNDATED, *range(12)]
    assert slip[:4] in timeline.notes[0]


@pytest.mark.parametrize(("all_hits", "total"), [(3, 12), (40, 50), (9000, 200_000)])
def test_p_values_are_twice_the_nearer_tail_of_fishers_test(all_hits, total):
    sizes = np.array([1, total // 3, total // 3, total - 1])
    hits = np.minimum([1, all_hits // 4, all_hits // 3 + 1, all_hits], sizes)
    tails = hypergeom(total, all_hits, sizes)
    expected = 2 * np.minimum(tails.cdf(hits), tails.sf(hits - 1))
    assert p_values(hits, sizes, all_hits, total) == pytest.approx(expected, rel=1e-6, abs=1e-300)
