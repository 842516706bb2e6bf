import re

import numpy as np
import pytest
from msgspec.structs import replace
from planted import CHARGED, CRASH, DARK, LATE, RUDE, TASTY, review, rows_saying, studied

from arde import Codebook
from arde.codebook.config import DEFAULT
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.codebook.names import stems
from arde.codebook.problem_names import name_key, true_names
from arde.codebook.segments import Phrase
from arde.codebook.subjects import find_subjects


def problems(insights):
    return {p.name: p.complaint_rows for theme in insights.themes for p in theme.problems}


def figures(insights):
    return {t.name: (t.complaint_rows, t.praise_rows, t.request_rows) for t in insights.themes}


def theme_of(insights, rows):
    return next(theme for theme in insights.themes if theme.complaint_rows == rows)


def test_each_problem_gets_exactly_its_reviews_and_a_plain_name(year, study):
    found = problems(study.answers)
    assert len(found) == 4
    for wordings, word in ((CHARGED, "twice"), (LATE, "late"), (CRASH, "crash"), (RUDE, "rude")):
        [name] = [name for name, rows in found.items() if rows == rows_saying(year, wordings)]
        assert word in name
        assert len(name.split()) <= 5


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


def test_the_thing_reviewed_is_found_from_how_people_speak_of_it():
    texts = ["I love this mattress", "We ordered from Dozy and the cover ripped"] * 5
    assert find_subjects([*texts, *["I like this app, but Wifi drops"] * 5]) == [
        *("dozy", "mattress")
    ]


def test_next_month_keeps_the_names_and_suggests_what_is_new(study):
    new = ["-The car park is always full", "-Nowhere to park the car", "-The car park was full"]
    month = [review(n, clause) for n, clause in enumerate([*new, "-You billed me twice"], 1)]
    insights = studied(month, codebook=study.book).answers
    assert theme_of(insights, [1, 2, 3]).suggested
    [billed] = [name for name, rows in problems(insights).items() if rows == [4]]
    assert billed in problems(study.answers)


def test_what_fits_no_topic_is_suggested(year):
    insights = studied(year, codebook=Codebook.open({"food": ["pizza", "meal"]})).answers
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


def grouped(*groups):
    """Return the rows of the problems found among these groups of complaints, and their names."""
    said = [text for group in groups for text in group]
    found = problems(studied([review(row, f"-{text}") for row, text in enumerate(said)]).answers)
    return sorted(found.values()), list(found)


def test_opposites_are_different_problems():
    large = "The jacket is far too big", "It runs large", "Way too baggy"
    small = "The jacket is far too small", "It runs small", "Way too tight"
    rows, _ = grouped(large, small)
    big, tight = map(set, rows)
    assert {0, 1} <= big <= {0, 1, 2}
    assert {3, 4} <= tight <= {3, 4, 5}


def test_each_fault_of_one_thing_is_a_problem():
    leaks = "The kettle leaks", "Water drips from the kettle", "The kettle leaks from its base"
    loud = "The kettle is very noisy", "This is a loud kettle", "The kettle makes a racket"
    assert grouped(leaks, loud)[0] == [[0, 1, 2], [3, 4, 5]]


def test_a_fault_needs_no_noun():
    lost = "It never came", "My order never arrived", "It never showed up"
    locked = "I can't get in", "I cannot log in", "It won't let me sign in"
    assert grouped(lost, locked)[0] == [[0, 1, 2], [3, 4, 5]]


def test_brands_handles_and_numbers_decide_no_group_and_no_name():
    brands = "@Dorvo_help the Dorvo 300", "@Kessa_help the Kessa 12", "My Wumbo X4"
    faults = "stopped working after a week", "is too heavy"
    rows, names = grouped(*([f"{brand} {fault}" for brand in brands] for fault in faults))
    assert rows == [[0, 1, 2], [3, 4, 5]]
    assert not re.search(r"dorvo|kessa|wumbo|[@\d]", " ".join(names), re.IGNORECASE)


def test_story_consequence_and_verdict_form_no_problem():
    said = "I bought it last March", "So I had to send it back", "Worst purchase ever", "Fix it"
    assert grouped(said, said, said)[0] == []


def test_what_is_both_missed_and_asked_for_is_one_line():
    said = "-There is no dark mode", "-No dark theme", *(f"?{text}" for text in DARK)
    insights = studied([review(row, text) for row, text in enumerate(said)]).answers
    assert (list(problems(insights).values()), insights.requests) == ([[0, 1, 2, 3]], [])


def test_a_name_must_hold_for_two_thirds_of_the_members():
    phrases = [Phrase(text) for text in (*LATE, *RUDE, *CRASH)]
    embeddings, words = Embeddings(english_encoder()), stems(" ".join(LATE + RUDE + CRASH))
    mixed, late = (
        true_names(own, np.ones(len(own)), words, embeddings, DEFAULT)
        for own in (phrases, phrases[:3])
    )
    assert max(mixed.values()) < DEFAULT.least_chance
    assert next(name for name in late if late[name] >= DEFAULT.name_chance).count("late") == 1


def test_effects_that_cannot_be_told_apart_leave_the_order_to_the_counts():
    stars = {LATE[0]: [3, 4, 2, 5, 3] * 4, CRASH[0]: [1, 4, 1, 3, 1, 4] * 2, TASTY[0]: [5, 3] * 20}
    said = [(text, rating) for text, own in stars.items() for rating in own]
    records = [
        review(row, "+-"[text != TASTY[0]] + text, rating=rating)
        for row, (text, rating) in enumerate(said)
    ]
    late, crash = studied(records).answers.fix_first
    assert (late.reviews, crash.reviews) == (20, 12)
    assert crash.cost > late.cost


def test_a_word_in_nearly_all_reviews_is_the_thing_reviewed():
    texts = ["My seats were hard", "A narrow seat and a late start", "The seat was torn"] * 20
    assert (find_subjects(texts), find_subjects(texts[:9])) == (["seat"], [])


@pytest.mark.parametrize("wordings", [LATE, CHARGED, CRASH, RUDE])
def test_a_complaint_that_every_review_makes_is_still_one_problem(wordings):
    assert grouped(wordings * 20)[0] == [list(range(60))]


@pytest.mark.parametrize(
    ("name", "other", "is_one"),
    [
        ("kettles are too loud", "too loud", True),
        ("kettle was leaking", "leaking", True),
        ("lid is too loud", "too loud", False),
        ("kettle is too loud", "kettle is too slow", False),
        ("no kettle", "no acme", False),
    ],
)
def test_names_that_differ_only_by_the_products_own_are_one_problem(name, other, is_one):
    subjects = ["acme", "kettle"]
    assert (name_key(name, subjects) == name_key(other, subjects)) is is_one
