"""A shift in the mix of products is reported as that, and is no change or cost of a complaint."""

from datetime import date, timedelta

import numpy as np
import pytest
from planted import review, studied

from arde.cli.console import make_console
from arde.cli.summary import show_study
from arde.insights.changes import find_steps
from arde.insights.effects import estimate
from arde.insights.mix import mix_columns, read_mix
from arde.insights.significance import Strata
from arde.report.content import report_content
from arde.results.answer_sheets import answer_sheets

RUNS, REVIEWS = 100, 1200
PERIODS = np.arange(REVIEWS) * 6 // REVIEWS


def shifting(rng):
    """The second product goes from 15% to 85% of reviews, and has four times the complaints."""
    products = (rng.random(REVIEWS) < 0.15 + 0.14 * PERIODS).astype(int)
    chances = np.geomspace(0.005, 0.1, 10)[:, None] * (1 + 3 * products)
    return products, [np.flatnonzero(own) for own in rng.random(chances.shape) < chances]


def test_a_shifting_mix_seldom_raises_an_alarm_on_changes_or_costs():
    rng, changes, costs = np.random.default_rng(0), 0, 0
    for _ in range(RUNS):
        products, subjects = shifting(rng)
        ratings = rng.choice([3.0, 4, 5], REVIEWS, p=[0.1, 0.2, 0.7]) - 2 * products
        changes += any(find_steps(subjects, PERIODS, products))
        costs += any(e and e.clear for e in estimate(subjects, ratings, len(subjects), products))
    assert max(changes, costs) <= RUNS / 20
    assert any(find_steps(subjects, PERIODS))
    assert estimate(subjects, ratings, len(subjects))[-1].clear


def test_a_rise_is_found_even_where_the_mix_hides_it():
    rng = np.random.default_rng(1)
    for _ in range(10):
        products, others = shifting(rng)
        chances = np.where(products, 0.02, 0.2) * np.where(PERIODS >= 3, 3, 1)
        planted = np.flatnonzero(rng.random(REVIEWS) < chances)
        [step] = [s for s in find_steps([planted, *others], PERIODS, products) if s.subject == 0]
        assert step.period == 3
        assert step.after > 2 * step.before


def test_the_stratified_test_is_exact():
    # In each of two strata, all 3 complaints are among the first 3 of 6 reviews: 2 / 20 ** 2.
    counts = Strata(*np.array([[3, 3], [3, 3], [0, 0], [3, 3]]))
    assert (counts.differ(0.00501), counts.differ(0.00499)) == (True, False)


def two_products(column):
    """Half of the Watch's reviews and 5% of the Phone's complain, which costs neither anything."""
    records = []
    for month, name, count in (
        (1, "Watch", 40),
        (1, "Phone", 160),
        (4, "Watch", 160),
        (4, "Phone", 40),
    ):
        for n in range(count):
            complains = n % 20 < (10 if name == "Watch" else 1)
            fields = {column: name, "date": f"2026-{month + n % 3:02}-15"}
            said = "-The battery dies fast" if complains else "+Tasty food"
            stars = (2 if name == "Watch" else 4) + n // 20 % 2
            records.append(review(len(records) + 1, said, stars=stars, **fields))
    return records


@pytest.mark.parametrize(("column", "by"), [("App Name", None), ("file", None), ("line", "line")])
def test_a_shift_in_the_mix_is_reported_as_that(column, by, capsys):
    study = studied(two_products(column), by=by)
    insights = study.answers
    [shift] = insights.mix_shifts
    assert (insights.held_equal, insights.changes) == ([column], [])
    assert insights.fix_first[0].rating_effect.points == 0
    assert (shift.value, shift.since) == ("Watch", date(2026, 4, 1))
    assert {(line.before, line.after) for line in shift.complaints} == {(0.14, 0.41)}
    assert [line["kind"] for line in report_content(study)["changes"]] == ["mix"]
    show_study(make_console(), study)
    assert "Watch went from 20% to 80%" in capsys.readouterr().out
    assert next(s for s in answer_sheets(insights) if s.name == "Mix").lines[0][1] == "Watch"


def test_only_plain_columns_are_held():
    columns = ["file", "product_id", "Website", "app version", "product rating", "profile"]
    assert mix_columns(columns) == ["product_id", "Website", "file"]


@pytest.mark.parametrize(
    ("column", "cells", "held"),
    [
        ("file", ["a.csv", "a.csv", "b.csv", "b.csv"], None),
        ("file", ["a.csv", "b.csv", "a.csv", "b.csv"], ["a.csv", "b.csv"]),
        ("file", ["may.csv", "June.csv", "may.csv", "June.csv"], None),
        ("file", ["a-may", "b-2026-05", "a-june", "b-2026-06"], ["a-*", "b-*"]),
        ("wave", ["1", "1", "2", "2"], None),
        ("product", ["Old", "Old", "New", "New"], ["New", "Old"]),
        ("product", ["", "", "New", "Old"], None),
        ("group", ["Promoter", "Detractor", "Promoter", "Passive"], None),
    ],
)
def test_a_column_that_stands_for_a_period_or_the_rating_is_not_held(column, cells, held):
    dates = [date(2026, 5, 1) + timedelta(days=n % 30 + 31 * (n >= 60)) for n in range(120)]
    groups = read_mix({column: np.repeat(cells, 30).tolist()}, dates).columns.get(column)
    assert (groups and groups.names) == held
