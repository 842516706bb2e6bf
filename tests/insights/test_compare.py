"""Comparing two sides, and searching."""

import json

import msgspec
import pytest
from planted import CHARGED, review, rows_saying, studied

import arde
from arde.insights.comparison import compare_sides
from arde.insights.search import search_study
from arde.results import write_results


def month(name, budget, premium, charged, drop=0):
    """Premium rates 2 points above Budget, and being charged twice costs 3 in each."""
    for product, count, usual in (("Budget", budget, 7), ("Premium", premium, 9)):
        for n in range(count):
            is_charged = n % 10 < charged
            said = f"-{CHARGED[n % 3]}" if is_charged else "+Tasty food"
            score = usual + n // 10 % 2 - 3 * is_charged - drop
            yield said, {"date": f"2026-{name}-{13 + n % 9}", "product": product, "nps": score}


@pytest.fixture(scope="module")
def records():
    rows = [*month("04", 20, 80, charged=1), *month("05", 60, 40, charged=4, drop=1)]
    return [review(row, said, **fields) for row, (said, fields) in enumerate(rows, 1)]


@pytest.fixture(scope="module")
def spring(records):
    return studied(records)


def test_the_gap_is_split_among_problems_the_mix_and_the_rest(records, spring):
    found = compare_sides(spring, "2026-04", "2026-05")
    gap, [line] = found.rating, found.problems
    assert (gap.gap, gap.problems, gap.mix, gap.rest) == (-2.7, -0.9, -0.8, -1)
    assert found.b.rating - found.a.rating == pytest.approx(gap.gap)
    assert (line.share_a, line.share_b, line.clear, line.rating_part) == (0.1, 0.4, True, -0.9)
    assert line.rows_a + line.rows_b == rows_saying(records, CHARGED)
    assert msgspec.structs.astuple(found.mix[0])[1:] == ("Budget", 0.2, 0.6)
    assert {quote.row for quote in line.quotes} <= set(line.rows_b)
    assert compare_sides(spring, "rest", "2026-05-01..2026-Q2").rating == gap


@pytest.mark.parametrize(
    ("a", "b", "held"),
    [("promoters", "detractors", ["product"]), ("Product=premium", "product=Budget", [])],
)
def test_the_parts_add_up_for_any_sides(spring, a, b, held):
    found = compare_sides(spring, a, b)
    assert found.held_equal == held
    assert found.problems[0].share_b > found.problems[0].share_a
    assert found.nps.gap == pytest.approx(found.b.nps - found.a.nps, abs=1e-3)
    for gap in (found.rating, found.nps):
        assert gap.problems + gap.mix + gap.rest == pytest.approx(gap.gap)
        assert gap.problems < 0


def test_ratings_without_a_comment_count(records):
    silent = [review(201 + n, date="2026-05-20", product="Budget", nps=0) for n in range(100)]
    found = compare_sides(studied(records + silent), "2026-04", "2026-05")
    assert (found.b.reviews, found.b.rated, found.b.rating) == (100, 200, 3.05)
    assert found.rating.gap == -5.75


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ("2026-04", "2026-13", "no side of a comparison"),
        ("2026-04", "2025", "between 13 Apr 2026 and 21 May 2026"),
        ("2026-04", "2026-Q2", "share 100 reviews"),
        ("product=Budget", "product=Gold", "'Budget', 'Premium'"),
        ("2026", "rest", "No review is on the side 'rest'"),
    ],
)
def test_sides_that_cannot_be_compared_are_refused(spring, a, b, message):
    with pytest.raises(arde.ArdeError, match=message):
        compare_sides(spring, a, b)


def test_exact_matches_are_counted_apart_from_near_ones():
    said = [
        ["-The OTP never arrives", "-No otp again"],
        ["I asked for two OTPs", "+Tasty food"],
        ["-The hotpot was cold"],
        ["-I was charged twice"],
        ["-They billed me two times"],
    ]
    study = studied([review(row, *clauses) for row, clauses in enumerate(said, 1)])
    exact = search_study(study, "otp").exact
    assert (exact.reviews, exact.rows, exact.complaint_rows, exact.praise_rows) == (
        2,
        [1, 2],
        [1],
        [],
    )
    assert [quote.match for quote in exact.quotes] == ["OTP", "OTPs"]
    found = search_study(study, "charged twice")
    assert (found.exact.rows, found.near.rows) == ([4], [5])


def test_a_search_shows_no_personal_data():
    found = search_study(studied([review(1, "-No refund came to kim@example.com")]), "refund")
    assert found.exact.rows == [1]
    assert "kim@" not in found.exact.quotes[0].text


def test_the_commands_and_the_functions_agree(cli, records, tmp_path):
    files = [tmp_path / "april.jsonl", tmp_path / "may.jsonl"]
    for path, own in zip(files, (records[:100], records[100:]), strict=True):
        write_results(path, own, [], "review")
    between = "file=april", "file=may.jsonl"
    found = arde.compare(files, between)
    assert (found.rating.problems, found.held_equal) == (-0.9, ["product"])
    printed = cli("compare", *files, "--between", *between, "--json").out
    assert json.loads(printed) == msgspec.to_builtins(found)
    printed = cli("compare", *files, "--between", *between).out
    assert "-2.70" in printed
    assert "'nps', on a scale of 0 to 10" in printed
    printed = cli("search", *files, "twice", "--json").out
    assert json.loads(printed) == msgspec.to_builtins(arde.search(files, "twice"))
    assert "50 of 200 reviews" in cli("search", *files, "twice").out
    cli("search", *files, " ").refused("Give a word")
    cli("compare", *files, "--between", "shop=A", "rest").refused("no column 'shop'")
