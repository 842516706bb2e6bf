"""A codebook's file, and editing it from Python or by hand."""

import pytest
from msgspec.structs import replace
from planted import CHARGED, CRASH, LATE, review, rows_saying, studied

import arde
from arde import ArdeError, Codebook

BY_HAND = """\
# Agreed with finance in March.
format = 2

[themes.money]
name = "Money"
keywords = ["price", "charge"]

[problems.twice]  # ask Billing
name = "charged twice"
theme = "money"
examples = [
    "I was charged twice",  # the usual wording
]

[problems.late]
name = "late delivery"
definition = "The order arrives after the promised day."
"""


def written(tmp_path, text=BY_HAND):
    (tmp_path / "book.toml").write_text(text, encoding="utf-8")
    return tmp_path / "book.toml"


def rows(insights):
    return {p.id: p.complaint_rows for theme in insights.themes for p in theme.problems}


def test_a_codebook_written_by_hand_codes_by_example_and_by_definition(year, tmp_path):
    insights = studied(year, codebook=Codebook.open(written(tmp_path))).answers
    assert (rows(insights)["twice"], rows(insights)["late"]) == tuple(
        rows_saying(year, wordings) for wordings in (CHARGED, LATE)
    )
    problems = [problem for theme in insights.themes for problem in theme.problems]
    assert {p.id for p in problems if not p.suggested} == {"twice", "late"}


def test_saving_keeps_comments_and_changes_only_what_was_edited(tmp_path):
    book = Codebook.open(path := written(tmp_path))
    book.rename("twice", 'billed "twice"')
    book.assign("I paid two times", "twice")
    id = book.add("voucher refused", theme="money", examples=["my code was rejected"])
    book.save(path)
    saved = path.read_text(encoding="utf-8")
    assert set(BY_HAND.splitlines()) - set(saved.splitlines()) == {'name = "charged twice"'}
    assert Codebook.open(path) == book
    assert book.problems[id].examples == ["voucher refused", "my code was rejected"]


def test_lists_of_topics_keep_their_comments_as_a_codebook(tmp_path):
    path = written(tmp_path, '# Ours\nstaff = [\n "waiter", # not chefs\n "no. #1",\n]  # front\n')
    Codebook.open(path).save(path)
    comments = {line for line in path.read_text(encoding="utf-8").splitlines() if line[:1] == "#"}
    assert {"# Ours", "# not chefs", "# front"} <= comments
    assert Codebook.open(path).themes["staff"].keywords == ["waiter", "no. #1", "staff"]


def test_an_ignored_problem_is_not_counted_and_nothing_else_takes_it(year, study):
    book, expected = Codebook.open(study.book), rows(study.answers)
    [crash] = [id for id, own in expected.items() if own == rows_saying(year, CRASH)]
    book.ignore(crash)
    del expected[crash]
    assert rows(studied(year, codebook=book).answers) == expected


def test_a_pin_leaves_the_praise_in_its_clause_alone():
    book = Codebook()
    book.assign("Great food and rude staff", book.add("long queue"))
    record = review(1, "+Great food and rude staff")
    record.findings.append(replace(record.findings[0], sentiment=arde.Sentiment.NEGATIVE))
    coded = studied([record], codebook=book).coded(record)
    assert [finding.problem for finding in coded.findings] == [None, "long queue"]


@pytest.mark.weights
def test_a_model_loaded_with_a_codebook_gives_each_finding_its_codes(tmp_path):
    document = arde.load(topics=written(tmp_path))("They billed me twice. The soup was lovely.")
    assert [(f.topic, f.theme, f.problem) for f in document.findings] == [
        ("Money", "Money", "charged twice"),
        (None, "(other)", None),
    ]


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ('nmae = "x"', "Write 'name'"),
        ('theme = "post"', "no theme 'post'"),
        ('merged_into = "money"', "'late' is not merged"),
        ('merged_into = "late"', "leads back"),
        ('merged_into = "twice"\nignore = true', "not ignored"),
        ('pins = ["Too slow"]\n[options]\npins = ["too slow!"]', "pinned under both"),
    ],
)
def test_an_edit_that_cannot_be_honoured_is_named(tmp_path, caplog, line, phrase):
    Codebook.open(written(tmp_path, f"{BY_HAND}{line}\n"))
    assert phrase in caplog.text


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("format = 3", "format 3.*Upgrade"),
        (BY_HAND + 'examples = "late"', r"\[problems.late\].*array"),
        (BY_HAND + "[themes.late]", "'late' is used twice"),
        (BY_HAND.replace("format = 2", ""), "starts with its line"),
    ],
)
def test_a_broken_codebook_is_refused(tmp_path, text, phrase):
    with pytest.raises(ArdeError, match=phrase):
        Codebook.open(written(tmp_path, text))


@pytest.mark.parametrize(
    ("edit", "phrase"),
    [
        (lambda book: book.rename("twise", "x"), "no theme or problem.*'twice'"),
        (lambda book: book.merge(["twice", "money"]), "only problems or only themes"),
        (lambda book: book.assign("Too dear", "money"), "is a theme"),
        (lambda book: book.add("x", examples="too dear"), "list of texts"),
        (lambda book: book.rename("late", " "), "Give some text"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(tmp_path, edit, phrase):
    book = Codebook.open(path := written(tmp_path))
    with pytest.raises(ArdeError, match=phrase):
        edit(book)
    assert book == Codebook.open(path)
