import random
import re
import tomllib

import pytest
from arde.topics.reading import read_topics
from arde.topics.saving import write_topics
from msgspec.structs import replace
from planted import CHARGED, CRASH, DARK, LATE, RUDE, TASTY, review, rows_saying, studied

from arde.insights.subjects import find_subjects


def problems(insights):
    return {p.name: p.complaint_rows for theme in insights.themes for p in theme.problems}


def figures(insights):
    return {t.name: (t.complaint_rows, t.praise_rows, t.request_rows) for t in insights.themes}


def theme_of(insights, rows):
    return next(theme for theme in insights.themes if theme.complaint_rows == rows)


def test_each_problem_gets_exactly_its_reviews_and_a_customers_words(year, study):
    found = problems(study.answers)
    assert len(found) == 4
    for wordings in (CHARGED, LATE, CRASH, RUDE):
        [name] = [name for name, rows in found.items() if rows == rows_saying(year, wordings)]
        assert any(name.lower() in wording.lower() for wording in wordings)


def test_general_opinion_never_leads_though_it_is_commonest(year, study):
    themes = study.answers.themes
    commonest = max(themes, key=lambda theme: len(theme.complaint_rows))
    assert (commonest.general, commonest.problems, themes[-1]) == (True, [], commonest)
    assert commonest.name not in [line.theme for line in study.answers.fix_first]


def test_quotes_come_from_different_reviews_in_different_words(study):
    for line in study.answers.fix_first:
        assert len({q.row for q in line.quotes}) == len({q.text for q in line.quotes}) > 1


def test_requests_are_listed_by_how_many_ask(year, study):
    assert [request.rows for request in study.answers.requests] == [rows_saying(year, DARK)]


def test_a_problems_name_keeps_the_denial_that_its_complaints_share():
    said = (
        "Toddler rain boots, which my toddler will not wear for more than a minute",
        "Toddler rain boots that my toddler won't put on or wear outside",
        "Toddler rain boots, and my toddler never agrees to wear them",
        "Toddler rain boots which my toddler does not want to wear",
    )
    answers = studied([review(row, f"-{said[row % 4]}") for row in range(1, 9)]).answers
    assert re.search(r"not|n't|never", answers.fix_first[0].problem)


def test_a_plea_that_names_nothing_is_not_a_listed_request():
    pleas = ("Please fix this", "Sort it out ASAP", "pls help", "The app needs improvement")
    records = [review(row, f"?{pleas[row % 4]}") for row in range(1, 13)]
    answers = studied([*records, review(13, "?Please fix Bluetooth")]).answers
    assert [request.rows for request in answers.requests] == [[13]]
    asking = {row for theme in answers.themes for row in theme.request_rows}
    assert asking == set(range(1, 14))


def test_the_order_of_the_rows_does_not_change_the_themes(year, study):
    again = studied(random.Random(1).sample(year, len(year))).answers
    assert (figures(again), problems(again)) == (figures(study.answers), problems(study.answers))


def test_four_customers_outrank_one_who_complains_five_times():
    loud = review(1, *(f"-{wording}" for wording in (LATE * 2)[:5]))
    others = [review(row, f"-{CHARGED[row % 3]}") for row in range(2, 6)]
    ranked = studied([loud, *others]).answers.fix_first
    assert [(line.reviews, line.quotes[0].text in CHARGED) for line in ranked] == [
        (4, True),
        (1, False),
    ]


def test_thirty_reviews_get_a_sensible_result(year):
    few = year[-30:]
    planted = [len(rows_saying(few, wordings)) for wordings in (CHARGED, LATE, CRASH, RUDE)]
    ranked = studied(few).answers.fix_first
    assert sorted(line.reviews for line in ranked) == sorted(filter(None, planted))


@pytest.mark.parametrize("clauses", [(), ("A fact",), ("+Great",), ("-🙁",), ("- ",), ("?More",)])
def test_one_review_with_little_in_it(clauses):
    insights = studied([review(1, *clauses, date="2026-01-01", rating=3)]).answers
    assert insights.reviews == len(clauses)
    assert insights.changes == []


def test_past_the_sample_phrases_are_placed_by_their_words(monkeypatch):
    monkeypatch.setattr("arde.insights.meanings.MAX_ENCODED", 90)
    kinds = CHARGED, LATE, CRASH
    records = [review(n, f"-{kinds[n % 3][n // 3 % 3]} in week {n}") for n in range(450)]
    themes = studied(records).answers.themes
    assert all(len({row % 3 for row in theme.complaint_rows}) == 1 for theme in themes)
    assert sum(len(theme.complaint_rows) for theme in themes) == 450


def test_the_thing_reviewed_is_found_from_how_people_speak_of_it():
    texts = ["I love this mattress", "We ordered from Dozy and the cover ripped"] * 5
    assert find_subjects(texts) == ["dozy", "mattress"]


def test_saved_themes_give_the_same_figures(year, study, tmp_path):
    write_topics(tmp_path / "saved.toml", study.topics)
    assert read_topics(tmp_path / "saved.toml") == study.topics
    again = studied(year, topics=study.topics).answers
    assert (figures(again), problems(again)) == (figures(study.answers), problems(study.answers))


def test_saved_themes_can_be_renamed_merged_and_ignored(year, study, tmp_path):
    write_topics(tmp_path / "saved.toml", study.topics)
    saved = tomllib.loads((tmp_path / "saved.toml").read_text(encoding="utf-8"))
    late, rude, crash = (theme_of(study.answers, rows_saying(year, w)) for w in (LATE, RUDE, CRASH))
    saved["operations"] = saved.pop(late.name) + saved.pop(rude.name)
    saved["options"]["ignore"] = [crash.name]
    insights = studied(year, topics=read_topics(saved)).answers
    merged = theme_of(insights, rows_saying(year, LATE + RUDE))
    assert merged.name == "operations"
    assert [p.name for p in merged.problems] == [late.problems[0].name, rude.problems[0].name]
    assert crash.complaint_rows not in [theme.complaint_rows for theme in insights.themes]


def test_next_month_keeps_the_names_and_suggests_what_is_new(study):
    new = ["-The car park is always full", "-Nowhere to park the car", "-The car park was full"]
    month = [review(n, clause) for n, clause in enumerate([*new, "-You billed me twice"], 1)]
    insights = studied(month, topics=study.topics).answers
    assert theme_of(insights, [1, 2, 3]).suggested
    [billed] = [name for name, rows in problems(insights).items() if rows == [4]]
    assert billed in problems(study.answers)


def test_what_fits_no_topic_is_suggested(year):
    insights = studied(year, topics=read_topics({"food": ["pizza", "meal"]})).answers
    assert figures(insights)["food"] == ([], rows_saying(year, TASTY), [])
    assert theme_of(insights, rows_saying(year, CRASH)).suggested


def test_topics_stored_in_the_results_are_kept():
    records = [review(n, f"-{LATE[n]}", topic="mine") for n in range(3)]
    [theme] = studied(records).answers.themes
    assert (theme.name, theme.complaint_rows) == ("mine", [0, 1, 2])


def test_rows_that_cannot_count_are_named_and_left_out():
    long = "-The delivery was late and nobody at the depot could tell me where my parcel had gone"
    records = [
        review(1, long, shop="A"),
        replace(review(1, "-Late delivery", shop="A"), text_column="title"),
        review(2, long, shop="A"),
        review(3, long, shop="A"),
        review(4, long, shop="B"),
        replace(review(5, "-N/A"), answered=False),
        replace(review(6, "-Livraison en retard"), readable=False, language="fr"),
        replace(review(7), error="It is not text."),
    ]
    insights = studied(records).answers
    counts = insights.rows
    assert (insights.reviews, insights.themes[0].complaint_rows) == (3, [1, 2, 4])
    assert (counts.total, counts.copies, counts.duplicates) == (7, 1, 1)
    assert (counts.blank, counts.unreadable, counts.failed) == (1, 1, 1)
    assert any("(fr)" in note and "translate them" in note for note in insights.notes)


def test_a_note_warns_that_themes_are_made_for_english():
    french = replace(review(1, "-Livraison en retard"), language="fr")
    assert "not in English" in studied([french]).answers.notes[0]
