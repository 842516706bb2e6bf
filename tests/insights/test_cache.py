"""A second question about the same findings reuses the first one's work, and gets its answers."""

import pytest
from msgspec.structs import replace
from planted import review, studied, year_of_reviews

from arde.codebook.encoder import EnglishEncoder
from arde.core.files import cache_folder
from arde.core.record import AspectRecord, encode
from arde.core.types import Sentiment
from arde.insights import people, segmenting
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.workflow import stages, study_cache


@pytest.fixture
def records(monkeypatch):
    monkeypatch.setattr(study_cache, "LEAST_SEGMENTS", 5)
    return year_of_reviews(60)


@pytest.fixture
def encoded(monkeypatch):
    """Every text that the encoder reads."""
    texts, plain = [], EnglishEncoder.encode

    def recording(self, phrases):
        texts.extend(phrase.text for phrase in phrases)
        return plain(self, phrases)

    monkeypatch.setattr(EnglishEncoder, "encode", recording)
    return texts


def kept():
    return sorted((cache_folder() / "studies").iterdir())


def test_a_second_study_masks_encodes_and_groups_nothing(records, encoded, monkeypatch):
    first = studied(records)
    assert encoded and first.book.problems
    encoded.clear()
    monkeypatch.delattr(stages, "propose")
    monkeypatch.delattr(segmenting, "segments_of")
    monkeypatch.delattr(people.People, "masked")
    second = studied(records)
    assert (second.book, second.codes) == (first.book, first.codes)
    assert encode(second.answers) == encode(first.answers)
    assert studied(records, by="shop").answers.by == "shop"
    assert not encoded


def test_an_edited_codebook_is_applied_and_only_its_new_words_are_encoded(records, encoded):
    book = studied(records).book
    studied(records, codebook=book)
    encoded.clear()
    book.rename(next(iter(book.problems)), "renamed")
    book.add("the lift is broken")
    assert "renamed" in {problem.name for problem in studied(records, codebook=book).problems}
    assert encoded == ["the lift is broken"]


def test_the_same_clauses_from_other_numbers_of_people_are_grouped_afresh(monkeypatch):
    monkeypatch.setattr(study_cache, "LEAST_SEGMENTS", 1)
    once = [review(1, "-The parcel was soaked"), review(2, "+Tasty food"), review(3, "+Tasty food")]
    twice = [*once[:2], review(3, "-The parcel was soaked", "It rained")]
    assert not studied(once).problems
    assert [len(problem.complainers) for problem in studied(twice).problems] == [2]


PARCEL = AspectRecord(term="parcel", start=4, end=10, sentiment=Sentiment.NEGATIVE, confidence=1)


@pytest.mark.parametrize(
    "change",
    [
        {"sentiment": Sentiment.POSITIVE},
        {"request": True},
        {"aspect": PARCEL},
        {"topic": "Post"},
        {"topic": "half an emoji \ud83d"},
        {"start": 4},
        {"end": 10},
        {"text": "Corrected by hand"},
    ],
)
def test_the_same_texts_with_another_finding_are_read_afresh(records, change):
    records.append(last := review(61, "-The parcel was soaked"))
    before = study_cache.cached_feedback(records, Settings()).corpus.segments
    last.findings = [replace(last.findings[0], **change)]
    after = study_cache.cached_feedback(records, Settings()).corpus.segments
    assert before != after == read_feedback(records, Settings()).corpus.segments


def test_an_author_who_is_named_only_in_the_second_file_is_masked(records):
    said = "-Tamsin had to wait"
    assert "Tamsin" in studied([*records, review(61, said)]).feedback.texts[-1].text
    named = studied([*records, review(61, said, author="Tamsin")])
    assert "Tamsin" not in named.feedback.texts[-1].text


def test_the_cache_holds_no_readable_words(records):
    assert b"Delivery" in encode(studied(records).answers)
    assert len(kept()) == 3
    assert not any(b"elivery" in path.read_bytes() for path in kept())


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b[:99] + b"!!!" + b[102:]]
)
def test_a_damaged_cache_changes_no_answer(records, damage):
    first = encode(studied(records).answers)
    for path in kept():
        path.write_bytes(damage(path.read_bytes()))
    assert encode(studied(records).answers) == first


def test_a_cache_that_cannot_be_written_stops_nothing(records):
    (cache_folder() / "studies").write_text("a file in the folder's place")
    assert studied(records).problems


def test_the_oldest_files_go_when_the_cache_is_full(records, monkeypatch):
    studied(records)
    old = kept()
    monkeypatch.setattr(study_cache, "MOST_BYTES", 1.5 * sum(p.stat().st_size for p in old))
    studied([*records, review(61, "-The lift is broken")])
    assert len(set(kept()) - set(old)) == 3
    assert sum(path.stat().st_size for path in kept()) <= study_cache.MOST_BYTES
