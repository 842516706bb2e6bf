"""Each person is counted once, and is not named."""

import csv
import random

import openpyxl
import pytest
from msgspec.structs import replace
from planted import review, studied

import arde
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.report.content import report_content
from arde.results import StoredResults, write_results

SENTENCE = "-The strap broke on the second day"


def counted(rows, **asked):
    """Each row is its clause and its cells."""
    records = [review(n, *filter(None, [said]), **cells) for n, (said, cells) in enumerate(rows, 1)]
    return read_feedback(records, Settings(**asked))


@pytest.mark.parametrize(
    ("first", "second", "people"),
    [
        ({}, {}, 2),
        ({"id": "1"}, {"id": "2"}, 2),
        ({"id": "N/A"}, {"id": "N/A"}, 2),
        ({"product_id": "1"}, {"product_id": "1"}, 2),
        ({"date": "2026-05-01", "file": "a"}, {"date": "2026-05-01", "file": "b"}, 2),
        ({"userName": "A Google user"}, {"userName": "A Google user"}, 2),
        ({"reviewId": "gp-1", "likes": 0}, {"reviewId": "gp-1", "likes": 4}, 1),
        ({"id": "007", "file": "may.csv"}, {"ID": 7, "file": "june.xlsx"}, 1),
        ({"id": 1, "review_id": "r9"}, {"id": 2, "review_id": "r9"}, 1),
        ({"date": "2026-05-01 10:03:07"}, {"date": "2026-05-01 10:03:07"}, 1),
        ({"author": "Wren Sallow"}, {"author": "Wren Sallow"}, 1),
    ],
)
def test_two_rows_that_say_great_app(first, second, people):
    assert len(counted([("+Great app", first), ("+Great app", second)])) == people


def test_an_id_that_many_reviews_share_is_a_products():
    rows = [(f"-Fault {n}", {"id": "B01"}) for n in range(9)] + [("+Great", {"id": "B01"})] * 2
    assert len(counted(rows)) == 11


def test_exports_without_ids_overlap_and_two_people_stay_two():
    def export(file):
        cells = {"date": "2026-05-30", "file": file}
        return [(SENTENCE, cells), ("+Great app", cells), ("+Great app", cells), ("", cells)]

    counts = counted(export("may.csv") + export("june.csv")).counts
    assert (counts.total, counts.copies, counts.blank) == (8, 4, 1)


def test_the_mean_rating_counts_each_person_once_with_or_without_a_comment():
    people = [(["+Great app"], 5), ([], 4), ([], 4), (["-Slow"], 2), ([], 1)]
    records = [
        review(row, *people[id][0], id=id, rating=people[id][1])
        for row, id in enumerate([0, 1, 2, 3, 4, 3, 4, 4], 1)
    ]
    rating = studied(records).answers.rating
    assert (rating.reviews, rating.mean) == (5, 3.2)


def test_the_copy_that_is_kept_does_not_depend_on_the_order():
    rows = [("+Great app", {"id": "1", "shop": shop}) for shop in ("York", "Hull")]
    assert counted(rows, by="shop").columns == counted(rows[::-1], by="shop").columns


def stored(tmp_path, suffix, records):
    path = tmp_path / f"results{suffix}"
    write_results(path, records, ["id", "review", "more"], "review")
    return path


def test_a_sorted_csv_and_one_pasted_below_it(tmp_path):
    records = []
    for row in range(1, 13):
        records.append(review(row, "-Slow", "+Cheap", f"-Broke on day {row}", id=str(row)))
        records.append(replace(review(row, "-Loud", id=str(row)), text_column="more"))
    path = stored(tmp_path, ".csv", records)
    before = list(StoredResults(path))
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *lines = csv.reader(file)
    pasted = [[line[0], f"{line[1]}b", *line[2:]] for line in lines]
    random.Random(0).shuffle(lines)
    for body, people in ((lines, 12), (lines + pasted, 24)):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *body])
        assert len(read_feedback(StoredResults(path), Settings())) == people
        assert [r.findings for r in StoredResults(path)][:24] == [r.findings for r in before]


@pytest.mark.parametrize("released", [False, True])
def test_a_sorted_workbook_keeps_its_long_texts(tmp_path, released):
    records = [
        review(n, "-Slow", "+Cheap", word * 9000, id="")
        for n, word in [(1, "tea cups "), (2, "saucers ")]
    ]
    path = stored(tmp_path, ".xlsx", records)
    book = openpyxl.load_workbook(path)
    if released:
        book["Long text"].delete_cols(4, 3)
    for sheet in (book["Aspects"], book["Long text"])[: 2 - released]:
        lines = list(sheet.values)[:0:-1]
        sheet.delete_rows(2, len(lines))
        for line in lines:
            sheet.append(line)
    book.save(path)
    assert [(r.text, r.findings) for r in StoredResults(path)] == [
        (r.text, r.findings) for r in records
    ]


def personal_reviews():
    return [
        review(
            row,
            f"-My card 4000 0000 0000 00{row}2 was charged twice",
            f"-The parcel for {name} never came",
            customer=f"{name} Orle",
        )
        for row, name in enumerate(["Tamsin", "Bertil", "Noor", "Ivo", "Wren"], 1)
    ] + [replace(review(6), error="Its 'review' is ['ivo@mail.example'], not a string.")]


def test_nothing_personal_is_shown_and_showing_it_changes_no_figure(tmp_path):
    masked = studied(personal_reviews(), by="customer")
    kept = studied(personal_reviews(), by="customer", keep_personal_data=True)
    kept.book.save(tmp_path / "topics.toml")

    def shown(study):
        return f"{study.answers}{report_content(study)}{study.feedback.failures}"

    for private in ("4000", "Tamsin", "Orle", "mail.example"):
        assert private in shown(kept)
        assert private not in shown(masked) + (tmp_path / "topics.toml").read_text("utf-8")
    assert (masked.book, masked.codes) == (kept.book, kept.codes)
    assert len(set(masked.groups.names)) == 5
    assert "Tamsin" in masked.coded(personal_reviews()[0]).text


@pytest.mark.parametrize("name", ["Tamsin", "••••••"])
def test_a_pin_holds_masked_or_not(name):
    book = arde.Codebook()
    id = book.add("voucher refused")
    book.assign(f"The parcel for {name} never came", id)
    study = studied(personal_reviews(), codebook=book)
    assert study.coded(personal_reviews()[0]).findings[1].problem == "voucher refused"


def test_a_name_that_many_rows_share_is_a_products():
    feedback = counted([("-The Echo is deaf", {"name": "Echo Dot", "id": n}) for n in range(20)])
    assert feedback.texts[0].text == "The Echo is deaf."
