from planted import CRASH, LATE, RUDE, TASTY, review

from arde.codebook.book import Codebook
from arde.editing import suggestions


def offered(desk, kind, *problems, book=None, refused=frozenset()):
    every = suggestions(desk.under(book) if book else desk.study, desk.embeddings, refused)
    return [s for s in every if (s.kind, set(s.problems)) == (kind, set(problems))]


def test_twins_are_offered_for_merging_until_refused(desk):
    [merge], book = offered(desk, "merge", "charged-twice", "double-charge"), desk.book()
    assert not offered(desk, "merge", "late-delivery", "app-crashes")
    before = desk.rows(book)
    merge.apply(book)
    assert desk.rows(book)[merge.problems[0]] == before["charged-twice"] | before["double-charge"]
    # The refusal holds when one of the two has become part of a third.
    book = desk.book()
    book.merge([third := book.add("paid two times for one order"), "charged-twice"])
    assert offered(desk, "merge", third, "double-charge", book=book)
    assert not offered(desk, "merge", third, "double-charge", book=book, refused={merge.key})


def test_a_vague_problem_is_offered_for_dropping(desk):
    [drop], book = offered(desk, "drop", "has-problems"), desk.book()
    drop.apply(book)
    assert "has-problems" not in desk.rows(book)
    assert not offered(desk, "drop", "late-delivery")


def test_unplaced_complaints_form_a_problem_that_takes_from_no_other(desk):
    [new], book = offered(desk, "unplaced"), desk.book()
    assert desk.clauses(new.findings) == set(RUDE)
    assert "rude" not in new.key.lower()
    before = desk.rows(book)
    new.apply(book)
    after = desk.rows(book)
    [id] = after.keys() - before.keys()
    assert len(after.pop(id)) == 12 and after == before
    assert "rude" in book.problems[id].name.lower()


def test_only_ticked_quotes_move_and_the_others_do_not_return(desk):
    book = desk.book()
    book.problems["late-delivery"].split_from = "app-crashes"  # so that only its pin fills it
    book.problems["late-delivery"].rather_than = CRASH
    book.assign("The parcel arrived a week late", "late-delivery")
    records = [*desk.records, review(999, "-The parcel arrived a week late")]
    study = desk.under(book, records)

    def joins(study, refused):
        every = suggestions(study, desk.embeddings, refused)
        return [s for s in every if (s.kind, s.problems) == ("unplaced", ("late-delivery",))]

    [join] = joins(study, set())
    assert study.feedback.clause(join.findings[0]) in LATE
    join.apply(book, only=join.findings[:1])
    assert book.problems["late-delivery"].pins[1:] == [study.feedback.clause(join.findings[0])]
    assert not any(set(s.findings) & set(join.findings) for s in joins(study, {join.key}))


def test_a_stranger_among_the_members_is_doubted(desk):
    book = desk.book()
    book.merge(["charged-twice", "double-charge", "app-crashes"])
    [doubt] = offered(desk, "doubtful", "charged-twice", book=book)
    assert desk.clauses(doubt.findings[:3]) == set(CRASH)
    doubt.apply(book, only=doubt.findings[:3])
    before = desk.rows(desk.book())
    assert desk.rows(book)["charged-twice"] == before["charged-twice"] | before["double-charge"]


def test_no_problems_and_no_complaints(desk):
    assert suggestions(desk.under(Codebook()), desk.embeddings, {"merge:gone,lost:", "?"})
    for book in (Codebook(), desk.book()):
        praised = desk.under(book, [review(1, f"+{TASTY[0]}")])
        assert suggestions(praised, desk.embeddings, set()) == []
