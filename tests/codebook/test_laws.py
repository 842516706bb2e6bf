"""The codebook's six laws, for drawn files and drawn edits."""

import random

import pytest
from planted import CHARGED, CRASH, DARK, LATE, RUDE, TASTY, review

from arde import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.workflow.stages import study_with

pytestmark = pytest.mark.slow

SEEDS = range(6)
PARKING = ["The car park is always full", "Nowhere to park the car", "No parking spaces were free"]
ODD = [
    *("The lift was broken", "My towel had a stain", "Nobody answers the phone", "Awful"),
    *("Cannot reach anyone by phone", "I paid two times", "Far too expensive", "Overpriced"),
    *("The parcel never came", "It freezes all the time", "So we went home", "Too many adverts"),
    "Card 4111 1111 1111 1111 was refused",
]
SAID = [f"-{text}" for text in (*CHARGED, *LATE, *CRASH, *RUDE, *ODD)]
SAID += [f"+{text}" for text in TASTY] + [f"?{text}" for text in DARK]
STARTS = [{}, {"delivery": ["parcel", "late"], "staff": ["waiter"]}]
EMBEDDINGS = Embeddings(english_encoder())


def drawn(seed, said=SAID):
    rng = random.Random(seed)
    return [review(row, *rng.sample(said, rng.randint(1, 3))) for row in range(1, 41)]


def applied(book, records):
    return study_with(book, read_feedback(records, Settings()), EMBEDDINGS)


def rows(study):
    """Return the reviews of each problem and request, by id."""
    found = {p.id: p.complaint_rows for theme in study.answers.themes for p in theme.problems}
    return found | {request.id: request.rows for request in study.answers.requests}


def figures(study):
    themes = study.answers.themes
    return rows(study), {t.id: (t.complaint_rows, t.praise_rows, t.request_rows) for t in themes}


def reopened(book, tmp_path):
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.toml"
    book.save(path)
    return Codebook.open(path)


def edit(book, rng):
    ids = [id for id, problem in book.problems.items() if not problem.merged_into]
    themes, one = list(book.themes), rng.choice(ids)
    rng.choice(
        [
            lambda: book.merge(rng.sample(ids, 2)),
            lambda: book.merge(rng.sample(themes, 2)),
            lambda: book.move(one, rng.choice(themes)),
            lambda: book.assign(rng.choice(SAID)[1:], rng.choice([one, None])),
            lambda: book.add("broken lift", definition="The lift is out of order."),
        ]
    )()


@pytest.fixture(params=SEEDS)
def case(request, tmp_path):
    """Return a file, and its study under a codebook that was found, edited and saved."""
    rng, records, start = (
        random.Random(request.param),
        drawn(request.param),
        STARTS[request.param % 2],
    )
    book = applied(Codebook.open(start) if start else Codebook(), records).book
    for _ in range(request.param):
        edit(book, rng)
    return rng, records, applied(reopened(book, tmp_path), records)


def test_1_a_codebook_gives_its_own_file_the_same_figures_and_suggests_nothing(case, tmp_path):
    _, records, study = case
    again = applied(reopened(study.book, tmp_path), records)
    assert len(rows(study)) >= 3
    assert (figures(again), again.book) == (figures(study), study.book)
    assert not any(subject.suggested for subject in [*again.themes, *again.problems])


def test_2_a_rename_changes_no_figure(case, tmp_path):
    rng, records, study = case
    book, later = Codebook.open(study.book), drawn(99, SAID + [f"-{text}" for text in PARKING])
    for id in [*book.themes, *book.problems]:
        book.rename(id, f"{rng.choice(ODD + PARKING)} {id}")
    book = reopened(book, tmp_path)
    assert figures(applied(book, records)) == figures(study)
    before, after = (sorted(rows(applied(own, later)).values()) for own in (study.book, book))
    assert after == before


def test_3_a_merged_problem_has_exactly_the_reviews_of_its_parts(case, tmp_path):
    rng, records, study = case
    book, expected = Codebook.open(study.book), rows(study)
    first, *others = rng.sample(sorted(id for id in expected if expected[id]), 3)
    name = book.problems[first].name
    book.merge([first, *others])
    expected[first] = sorted(
        {*expected[first], *(row for id in others for row in expected.pop(id))}
    )
    after = applied(reopened(book, tmp_path), records)
    assert (rows(after), after.book.problems[first].name) == (expected, name)


def test_4_a_pinned_clause_is_where_it_was_put(case, tmp_path):
    rng, records, study = case
    book, clauses = Codebook.open(study.book), sorted({f.text for r in records for f in r.findings})
    pins = {text: rng.choice([*rows(study), None]) for text in [*rng.sample(clauses, 12), ODD[-1]]}
    for text, id in pins.items():
        book.assign(rng.choice([text, f"{text.upper()}!"]), id)
    book = reopened(book, tmp_path)
    assert "4111" not in book.source
    after = applied(book, records)
    for finding in (f for record in records for f in after.coded(record).findings):
        if finding.text in pins:
            id = pins[finding.text]
            assert finding.problem == (id and book.problems[id].name)
    for text, id in pins.items():
        said = {r.row for r in records if any(f.text == text for f in r.findings)}
        assert not id or said <= set(rows(after)[id])


def test_5_what_fits_nothing_next_month_is_suggested(case):
    rng, records, study = case
    new = [review(41 + n, f"-{rng.choice(PARKING)}") for n in range(6)]
    after = applied(study.book, records + new)
    [problem] = [p for p in after.problems if p.suggested]
    assert rows(after) == rows(study) | {problem.id: [record.row for record in new]}
    assert problem.theme.suggested


def test_6_the_order_of_the_rows_changes_nothing(case):
    rng, records, study = case
    shuffled = rng.sample(records, len(records))
    for book in (Codebook(), study.book):
        one, other = applied(book, records), applied(book, shuffled)
        assert (other.answers, other.book) == (one.answers, one.book)
