"""The code that makes the data of the `multilingual` model."""

import re

import numpy as np
import pytest
from alignment import Alignment
from multilingual_data import apart_from_m_absa, written_in
from parallel_sentences import LANGUAGES, Line, as_example, parse_line, read_lines

from arde.core.types import Clause, Example
from arde.text.language import languages_of


def aligned(english, translation, glossary):
    """Each word's vector is that of the English word that it stands for, or one of its own."""
    matches = [list(re.finditer(r"\w+|\S", text)) for text in (english, translation)]
    meanings = [[glossary.get(m[0], m[0]) for m in own] for own in matches]
    known = sorted({*meanings[0], *meanings[1]})
    source, target = (
        ([m.span() for m in own], np.eye(len(known))[[known.index(word) for word in meant]])
        for own, meant in zip(matches, meanings, strict=True)
    )
    return Alignment(source, target, translation)


GLOSSARY = {"comida": "food", "buena": "good", "pero": "but", "lento": "slow", "trato": "service"}
ENGLISH = "good food, but slow service"
CLAUSES = Clause(0, 9, 0.9, 0.1, 0.0), Clause(15, 27, 0.2, 0.8, 0.0)


def test_terms_and_clauses_cross_to_a_translation_in_another_word_order():
    text = "comida buena, pero trato lento"
    alignment = aligned(ENGLISH, text, GLOSSARY)
    assert text[slice(*alignment.span((5, 9)))] == "comida"
    assert text[slice(*alignment.span((15, 27)))] == "trato lento"
    found = [(text[c.start : c.end], c.complaint) for c in alignment.clauses(CLAUSES)]
    assert found == [("comida buena", 0.1), ("pero", 0.0), ("trato lento", 0.8)]


def test_nothing_crosses_where_the_translation_drops_a_word_or_swaps_the_clauses():
    alignment = aligned(ENGLISH, "trato lento, pero buena", GLOSSARY)
    assert alignment.span((5, 9)) is None
    assert alignment.clauses(CLAUSES) is None


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("部屋 は狭い。", "部屋は狭い。"),
        ("Das (Bett 2) war hart .", "Das Bett war hart."),
        ("La cama  era dura", "La cama era dura"),
    ],
)
def test_the_marks_that_a_translation_left_around_a_term_are_removed(written, text):
    assert parse_line(f"{written}####[]", "xx").text == text


@pytest.mark.parametrize(
    ("text", "term", "placed"),
    [
        ("Odamız küçük", "oda", "Odamız"),
        ("barato, un bar", "bar", "bar"),
        ("部屋は狭い", "部屋", "部屋"),
    ],
)
def test_a_term_is_placed_on_whole_words(text, term, placed):
    [target] = as_example(Line(text, [(term, "rooms", "negative")])).targets
    assert (text[slice(*target.span)], target.sentiment) == (placed, "negative")


def test_a_sentence_whose_term_is_lost_does_not_teach_that_it_has_none():
    assert not as_example(Line("Era dura", [("cama", "rooms", "negative")])).exhaustive


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_written_reviews_parse_and_are_in_their_language(language):
    reviews = written_in(language)[0]
    assert len(reviews) > 600
    assert languages_of(review.text for review in reviews) == (language,)


def test_a_text_that_holds_a_test_sentence_is_not_trained_on(data_dir, monkeypatch):
    monkeypatch.setenv("ARDE_DATA", str(data_dir))
    tested = next(line.text for line in read_lines("en", "test") if len(line.text) > 60)
    texts = [f"Well, {tested.upper()} More.", "The gondola's cable hummed in a way that I liked."]
    kept = apart_from_m_absa([Example(text=text, targets=()) for text in texts])
    assert [example.text for example in kept] == texts[1:]
