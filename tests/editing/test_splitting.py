import pytest
from planted import CRASH, review

from arde.codebook.book import Codebook
from arde.core.errors import ArdeError
from arde.editing import split


def test_a_merge_is_undone_first_and_the_odd_part_leaves(desk):
    book = desk.book()
    book.merge(["charged-twice", "double-charge"])
    before = desk.rows(book)
    book.merge(["charged-twice", "app-crashes"])
    ids = split(book, desk.under(book), desk.embeddings, "double-charge")
    assert ids == ["charged-twice", "app-crashes"]
    assert desk.rows(book) == before


def test_the_halves_share_the_reviews_and_nothing_else_changes(desk, tmp_path):
    book = desk.book()
    crashes = desk.rows(book)["app-crashes"]
    del book.problems["app-crashes"]
    for clause in CRASH:
        book.assign(clause, "late-delivery")
    before = desk.rows(book)
    for count in (1, 2):  # a half can be split again
        ids = split(book, desk.under(book), desk.embeddings, "late-delivery")
        book.save(tmp_path / "topics.toml")
        after = desk.rows(book := Codebook.open(tmp_path / "topics.toml"))
        halves = [after[id] for id in ids]
        assert all(halves) and halves[0] | halves[1] == before.pop("late-delivery")
        assert before.items() <= after.items()
        assert len({problem.name for problem in book.problems.values()}) == len(book.problems)
        if count == 1:
            assert "crash" in book.problems[ids[halves.index(crashes)]].name.lower()
        before = after


def test_one_wording_cannot_be_split(desk):
    book = desk.book()
    study = desk.under(book, [review(row, f"-{CRASH[0]}") for row in (1, 2)])
    for id in ("app-crashes", "late-delivery"):
        with pytest.raises(ArdeError, match="no two quotes that differ"):
            split(book, study, desk.embeddings, id)
    assert book == desk.book()
