"""Headers, rows and columns as real exports have them, each with the reviews that it holds."""

import json
import logging
from datetime import date

import openpyxl
import pytest
import xlsxwriter

from arde import ArdeError
from arde.tables import ReadOptions, open_table
from arde.tables.answers import is_answer
from arde.tables.dates import find_date_column, read_date
from arde.tables.options import NO_HEADER
from arde.tables.table import group_key

TEXTS = [
    "The kettle boils quickly and looks smart.",
    "Its lid sticks after a week of use.",
    "Delivery took nearly three weeks to arrive.",
    "The handle stays cool even when it is full.",
]
SHORT = ["Leaks", "Great kettle", "Too loud", "Does the job"]


def rows(pattern, texts=TEXTS):
    """A line for each text. {n} counts from 1, and {t} is the text."""
    return "".join(pattern.format(n=n, t=t) + "\n" for n, t in enumerate(texts, 1))


def read(folder, content, name="a.csv", **options):
    if content is not None:
        (folder / name).write_text(content, encoding="utf-8")
    with open_table(str(folder / name), ReadOptions(**options)) as table:
        found = list(table.rows)
    assert [row.error for row in found if row.error] == []
    return table, [row.values[table.text_column] for row in found], [row.values for row in found]


DATED = rows("2026-01-0{n},{t}")
QUALTRICS = "StartDate,Progress,Q1,Q2\nStart Date,Progress,Rate the kettle,What went wrong?\n"
IMPORT_IDS = ",".join(f'"{{""ImportId"":""q{n}""}}"' for n in range(4)) + "\n"
SURVEYED = rows("2026-01-0{n} 09:00:00,100,{n},{t}")
# The content, and the names of its columns.
HEADERS = {
    "title with commas": ("Kettles, toasters, 2026\nDay,Said\n" + DATED, "Day|Said"),
    "title as wide as the table": ("Kettle survey,spring\n\nTag,Worte\n" + DATED, "Tag|Worte"),
    "title that names text": ("Reviews\nDay,Remarks\n" + DATED, "Day|Remarks"),
    "preamble": ("Report,Feedback\nShop,North\nRows,4\nDay,Comment\n" + DATED, "Day|Comment"),
    "preamble of prose": (
        "Note,All times are in UTC.\nFilter,Only the reviews that have some text in them\n"
        "Owner,Ask the sales office before you share this.\n\nDay,Comment\n" + DATED,
        "Day|Comment",
    ),
    "preamble like a row": ("Responses,120\n\nSaid,Stars\n" + rows("{t},{n}"), "Said|Stars"),
    "preamble, all words": (
        "Report,Guest feedback\nShop,North\n\nName,Remarks\n" + rows("Guest{n},{t}"),
        "Name|Remarks",
    ),
    "preamble, unknown names": (
        "Report,Customer comments\nRows,4\n\nBranch,Experience\n" + rows("North,{t}"),
        "Branch|Experience",
    ),
    "pasted from Markdown": ("```csv\nid,text\n--,----\n" + rows("{n},{t}") + "```\n", "id|text"),
    "summary table on top": (
        "Stars,Count\n5,10\n4,3\n3,2\n2,1\n1,7\n\nDay,Review\n" + DATED,
        "Day|Review",
    ),
    "comment lines": ("# Export\n# From: shop, north\nid,text\n" + rows("{n},{t}"), "id|text"),
    "pandas": (",said\n" + rows("{n},{t}"), "column 1|said"),
    "last column unnamed": (
        "Shop;Range;Buyer remarks;\n" + rows("North;Steel;{t};open"),
        "Shop|Range|Buyer remarks|column 4",
    ),
    "pandas, no names": (",0,1\n" + rows("{n},x{n},{t}"), "column 1|0|1"),
    "R": ('"said","stars"\n' + rows('"{n}","{t}",{n}'), "column 1|said|stars"),
    "R, named rows": ('"stars","review"\n' + rows('"k{n}",{n},"{t}"'), "column 1|stars|review"),
    "years as names": ("2025,2026,Review\n" + rows("{n},{n},{t}"), "2025|2026|Review"),
    "other language": ("Kunde,Erfahrung\n" + rows("K{n},{t}"), "Kunde|Erfahrung"),
    "a form's sentence": (
        "Timestamp,Please describe your kettle.\n" + DATED,
        "Timestamp|Please describe your kettle.",
    ),
    "one question": ("How was the kettle?\n" + rows("{t}"), "How was the kettle?"),
    "Qualtrics": (QUALTRICS + IMPORT_IDS + SURVEYED, "StartDate|Progress|Q1|Q2"),
    "older Qualtrics": (QUALTRICS + SURVEYED, "StartDate|Progress|Q1|Q2"),
    "SurveyMonkey": (
        "Respondent ID,Rate us,,Anything else?\n,Speed,Price,Open-Ended Response\n"
        + rows("90{n},{n},{n},{t}"),
        "Respondent ID|Rate us: Speed|Rate us: Price|Anything else?",
    ),
    "merged cells": (
        "Spring survey\nOrder,Marks,,,,Remarks\n,a,b,c,d,\n" + rows("{n},1,2,3,{n},{t}"),
        "Order|Marks: a|Marks: b|Marks: c|Marks: d|Remarks",
    ),
    "a cell says Feedback": (
        "Kind,Said\n" + rows("Praise,{t}").replace("Praise,Its", "Feedback,Its"),
        "Kind|Said",
    ),
    "none, label first": (rows("negative,{t}"), "column 1|column 2"),
    "none, a cell says Comment": (
        rows("{n},Praise,{t}").replace("1,Praise", "1,Comment"),
        "column 1|column 2|column 3",
    ),
    "none, first mark missing": (rows("{t},{n}").replace(",1", ",unrated"), "column 1|column 2"),
    "repeated": ("id,review\n" + rows("{n},{t}").replace("3,", "ID,Review\n3,"), "id|review"),
    "units": ("id,price,review\n-,$,\n" + rows("{n},{n}0,{t}"), "id|price|review"),
    "total under ids": (
        "id,review,stars\n" + rows("{n},{t},{n}") + "Total,,10\n",
        "id|review|stars",
    ),
    "total and average": (
        "review,stars\n" + rows("{t},{n}") + "Grand Total,10\nAverage,2.5\n",
        "review|stars",
    ),
    "total of reviews": ("Day,review\n" + DATED + "TOTAL:,4 reviews\n", "Day|review"),
}


@pytest.mark.parametrize("kind", HEADERS)
def test_the_header_and_only_the_reviews(tmp_path, kind):
    content, columns = HEADERS[kind]
    table, texts, _ = read(tmp_path, content)
    assert ("|".join(table.columns), texts) == (columns, TEXTS)


@pytest.mark.parametrize(
    "first", ["Excellent", "Lid broke", "Great product", "Bad review", "Why is it so loud?"]
)
@pytest.mark.parametrize("pattern", ["{t}", "Guest{n},{t}", "{t},{n}"])
def test_a_short_first_review_is_no_header(tmp_path, caplog, first, pattern):
    assert read(tmp_path, rows(pattern, [first, *TEXTS]))[1] == [first, *TEXTS]
    assert "--header-row" in caplog.text


def test_rows_that_only_look_like_a_header_or_a_total_stay(tmp_path):
    texts = ["Feedback", "Average", "Total rubbish", *TEXTS, "Comment"]
    content = "Said,Stars\n" + rows("{t},{n}", texts).replace("Feedback,1", "Feedback,none")
    assert read(tmp_path, content)[1] == texts


def test_the_header_row_can_be_given(tmp_path):
    content = "Review,Stars\n\nGood,Bad\n" + rows("{t},{n}")
    assert read(tmp_path, content, header_row=3)[0].columns == ["Good", "Bad"]
    assert read(tmp_path, "Review\n" + rows("{t}"), header_row=NO_HEADER)[1] == ["Review", *TEXTS]
    with pytest.raises(ArdeError, match="nothing in row 2"):
        read(tmp_path, content, header_row=2)


def test_a_surveys_question_names_its_column_too(tmp_path):
    table, texts, _ = read(tmp_path, QUALTRICS + SURVEYED, text_column="What went wrong?")
    assert (table.text_columns, texts) == (["Q2"], TEXTS)


def test_thousands_of_columns_of_one_name(tmp_path):
    table, _, _ = read(tmp_path, "x," * 5000 + "review\n" + "1," * 5000 + TEXTS[0])
    assert table.columns[-2:] == ["x (5000)", "review"]


THANKS = "Thank you for your review! We hope that you will soon buy kettle {n} from us."


@pytest.mark.parametrize(
    ("header", "other", "chosen"),
    [
        ("said,Developer Reply Text", THANKS, "said"),
        ("said,Management response", "Ring the office on line {n} and we will help.", "said"),
        ("said,Response", THANKS, "said"),
        ("review,owner.text", THANKS, "review"),
        ("comment,address", "{n} Long Road in the north of town", "comment"),
        ("Remarks,plan", "Family plan billed each year", "Remarks"),
        ("Why?,product name", "Steel kettle number {n} with a glass lid", "Why?"),
    ],
)
def test_short_reviews_beat_longer_text_of_other_kinds(tmp_path, header, other, chosen):
    table, texts, _ = read(tmp_path, f"id,{header}\n" + rows(f"{{n}},{{t}},{other}", SHORT))
    assert (table.text_columns, texts) == ([chosen], SHORT)


@pytest.mark.parametrize(
    "name",
    ["Please explain your rating", "Last agent rating remark", "Reason for your score",
     "Location comments", "Tell us about your time with us"],
)  # fmt: skip
@pytest.mark.parametrize(
    ("header", "other"),
    [("AI Subtopic", "Kettle fault number {n}"), ("Closing", "Thank you for your time today!"),
     ("Which have you used?", "Steel tea kettle;Glass tea kettle;Four slice toaster {n}"),
     ("Review rating", "{n}.0 out of 5 stars"), ("Title of feedback", "Some words on kettle {n}")],
)  # fmt: skip
def test_the_reason_for_a_rating_is_the_review(tmp_path, name, header, other):
    table, texts, _ = read(tmp_path, f"id,{header},{name}\n" + rows(f"{{n}},{other},{{t}}"))
    assert (table.text_columns, texts) == ([name], TEXTS)


def test_pros_and_cons_beside_a_review_column_that_is_mostly_empty(tmp_path):
    header = "id,review_text,review_text_pro,review_text_con\n"
    content = header + rows("{n},,{t},{t}")
    assert read(tmp_path, content)[0].text_columns == ["review_text_pro", "review_text_con"]
    table, _, _ = read(tmp_path, content.replace("1,,", "1,The spout drips on the table.,"))
    assert table.text_columns == header.strip().split(",")[1:]


def test_a_list_of_a_reviews_parts_is_flattened(tmp_path):
    reply = {"developerComment": {"text": THANKS}}
    own = [{"userComment": {"text": t, "lastModified": {"seconds": "1772400000"}}} for t in TEXTS]
    items = [{"comments": [part, reply][: n % 2 + 1]} for n, part in enumerate(own)]
    table, texts, values = read(tmp_path, json.dumps({"reviews": items}), "a.json")
    assert (table.text_column, texts) == ("comments.userComment.text", TEXTS)
    assert find_date_column(values) == "comments.userComment.lastModified.seconds"


@pytest.mark.parametrize("email", ["bo@example.com", ""])
def test_an_unquoted_comma_in_a_name_does_not_shift_an_address_into_the_review(tmp_path, email):
    content = "id,name,contact,review\n" + rows("{n},Al Roe,al{n}@example.com,{t}")
    last = f"5,Poe,Bo,{email},It leaks\n6,Al,al@example.com,Hot, Loud\n"
    _, texts, values = read(tmp_path, content + last)
    assert texts == [*TEXTS, "It leaks", "Hot, Loud"]
    assert (values[-2]["name"], values[-2]["contact"]) == ("Poe,Bo", email)


def test_a_comma_that_may_be_the_names_or_the_reviews_is_an_error(tmp_path):
    (tmp_path / "a.csv").write_text("name,review\n" + rows("Al Roe{n},{t}") + "Poe,Bo,It leaks\n")
    with open_table(str(tmp_path / "a.csv"), ReadOptions()) as table:
        assert "Put quotes around" in list(table.rows)[-1].error


def test_a_comment_column_that_starts_late_still_counts(tmp_path):
    content = "id,plan,comment\n" + rows("{n},Family plan billed yearly,{t}", [""] * 600 + SHORT)
    assert read(tmp_path, content)[1][-4:] == SHORT


def test_pros_and_cons_are_both_read_and_a_close_call_stops(tmp_path, caplog):
    table, _, _ = read(tmp_path, "id,headline,pros,cons\n" + rows("{n},{t},{t},{t}"))
    assert (table.text_columns, table.passed_over) == (["pros", "cons"], ["headline"])
    with pytest.raises(ArdeError, match="--text-column Q1 --text-column 'Q 2'"):
        read(tmp_path, "id,Q1,Q 2\n" + rows("{n},{t},{t}"))


def test_a_table_without_reviews_is_refused_and_a_stray_nul_is_not(tmp_path):
    with pytest.raises(ArdeError, match="no column seems"):
        read(tmp_path, "id,product\n" + rows("{n},Kettle {n}"))
    assert read(tmp_path, "id,review\n1,Hot\0 tea.\n")[1] == ["Hot\0 tea."]


def test_nested_json_is_flattened(tmp_path):
    items = [
        {"type": "a customer review", "a": {"body": t, "reply": {"body": THANKS}, "tags": [1]}}
        for t in TEXTS
    ]
    content = {"links": [{"rel": "next"}], "data": [*items, {"type": "rating", "a": None}]}
    table, texts, values = read(tmp_path, json.dumps(content), "a.json")
    assert (table.text_column, texts, values[0]["a.tags"]) == ("a.body", [*TEXTS, None], [1])
    feed = {"feed": {"entry": [{"title": {"label": t}, "content": {"label": t}} for t in TEXTS]}}
    assert read(tmp_path, json.dumps(feed), "a.json")[0].text_column == "content.label"


def test_json_may_leave_out_the_text_of_bare_ratings(tmp_path):
    items = [{"stars": 4}, {"stars": 1, "comment": "Leaks"}, {"stars": 5}]
    assert read(tmp_path, json.dumps(items), "a.json")[1] == [None, "Leaks", None]


@pytest.mark.parametrize("pattern", ["{n},{t}", "{t},{n}", "K{n},North,{t},{n}"])
def test_a_stray_quote_that_swallows_rows_is_named(tmp_path, pattern):
    header = {"{n},{t}": "id,review", "{t},{n}": "review,id"}.get(pattern, "id,shop,review,stars")
    texts = [TEXTS[0], '"Rapid boil is a stretch.', TEXTS[1], 'It is only 9"', TEXTS[2]]
    (tmp_path / "a.csv").write_text(f"{header}\n" + rows(pattern, texts))
    with open_table(str(tmp_path / "a.csv"), ReadOptions()) as table:
        found = list(table.rows)
    assert [row.values["review"] for row in found] == texts
    assert "stray quote swallows the rows down to line 5" in found[1].error


def test_a_review_of_several_lines_with_commas_is_one_review(tmp_path):
    texts = ["Prices:\n1,50 for tea", "Hot, quick\nLoud, heavy\nDear, though", *TEXTS]
    assert read(tmp_path, "id,review\n" + rows('{n},"{t}"', texts))[1] == texts


def test_merged_cells_and_far_cells_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.append([None, "Shop", "Marks", None, "Remarks"])
    sheet.append([None, None, "Speed", "Price"])
    for text in TEXTS:
        sheet.append([None, "North", 1, 2, text])
    for cells in ("B1:B2", "C1:D1", "E1:E2", "B3:B6"):
        sheet.merge_cells(cells)
    for name in "ABCD":
        far = book.create_sheet(name)
        far["A1"] = far["XFD1000000"] = "x"
    book.save(tmp_path / "a.xlsx")
    _, texts, values = read(tmp_path, None, "a.xlsx")
    assert texts == TEXTS
    assert values[-1] == {"Shop": "North", "Marks: Speed": "1", "Marks: Price": "2"} | {
        "Remarks": TEXTS[-1]
    }


def test_formulas_never_calculated_are_named(tmp_path, caplog):
    book = openpyxl.Workbook()  # stores no value
    for row in [["id", "Review"], [1, "=Z1"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    with xlsxwriter.Workbook(tmp_path / "b.xlsx") as other:  # stores 0
        other.add_worksheet().write_column(0, 1, ["Review", "=Z1", "=Z2"])
    for name in ("a.xlsx", "b.xlsx"):
        with pytest.raises(ArdeError, match=r"'Review' .* formulas with no values, as in B2"):
            read(tmp_path, None, name)
    book.active["A2"], book.active["B2"] = "=Z1", TEXTS[0]
    book.save(tmp_path / "a.xlsx")
    caplog.clear()
    assert read(tmp_path, None, "a.xlsx")[1] == TEXTS[:1]
    assert "never calculated: A2" in caplog.text


def test_a_guess_at_the_encoding_is_told(tmp_path, caplog):
    caplog.set_level(logging.WARNING)
    texts = ["It’s bad", "„groß“", "« apprécié\xa0»", "£5 for ½"]
    (tmp_path / "a.csv").write_bytes(
        ("review\n" + rows("{t}", TEXTS * 3000 + texts)).encode("cp1252")
    )
    assert read(tmp_path, None)[1][-4:] == texts
    assert "--encoding" in caplog.text


def test_placeholders():
    placeholders = ["N/A", "n.a.", " - ", "No Negative", "#N/A", "(blank)", "Nothing.", "NULL", ""]
    answers = ["No parking", "Nothing works", "👎", ":(", "Nan loved it", "5", "不好"]
    assert [text for text in placeholders + answers if is_answer(text)] == answers


@pytest.mark.parametrize(
    "cell",
    ["Sun Mar 01 20:19:24 +0000 2026", "Mar-26", "March '26", "2026-03", "03/2026", "1. März 2026",
     "1 de marzo de 2026", "Reviewed in Spain on March 1, 2026", "2026-03-01 10:00:00 UTC",
     "Sun Mar 01 2026 10:00:00 GMT+0100 (Central European Time)", "2026/03/01 9:05:00 PM GMT+1",
     "Rezension aus Deutschland vom 1. März 2026", "Commenté en France le 1er mars 2026",
     "Revisado en España el 1 de marzo de 2026", "2026年3月1日に日本でレビュー済み",
     "1 March 2026 11.35"],
)  # fmt: skip
def test_date_spellings(cell):
    assert read_date(cell) == (date(2026, 3, 1),) * 2


@pytest.mark.parametrize(
    "other",
    [{"Time spent (ms)": "41250"}, {"time": "41250"}, {"Response time": "45000"},
     {"Date of birth": "2001-01-01"}, {"DOB": "03/04/2001"}, {"from": "1980-01-01"},
     {"reviewCreatedVersion": "4.12.10"}, {"app": "4.12.10"}, {"user.created_at": "2015-01-01"},
     {"candidate": "46095"}, {"date": "soon"}],
)  # fmt: skip
def test_what_is_never_the_date(other):
    assert find_date_column([other]) is None
    assert find_date_column([other | {"stay": "2026-03-14"}]) == "stay"


def test_the_reviews_own_date_comes_first():
    dates = dict.fromkeys(["repliedAt", "Order date", "at", "Review date"], "2026-03-14")
    assert find_date_column([dates]) == "Review date"
    del dates["Review date"]
    assert find_date_column([dates]) == "at"


def test_the_date_of_a_nested_or_rare_thing_comes_last():
    nested = dict.fromkeys(["sprint.created_at", "created_at"], "2026-03-14")
    assert find_date_column([nested]) == "created_at"
    rare = [{"Published": "2026-03-14", "at": "2026-03-14"}] + [{"at": "2026-03-15"}] * 3
    assert find_date_column(rare) == "at"


@pytest.mark.parametrize("before", ["Tue", "Di.,", "11:35", "11.35", "Tuesday 9:05 pm"])
def test_a_weekday_or_a_time_in_front_leaves_the_order_open(before):
    assert read_date(f"{before} 03/02/2015") == (date(2015, 2, 3), date(2015, 3, 2))


@pytest.mark.parametrize("time", ["11.35", "9.05", "11.35.20", "11h35", "11.35 PM", "um 11.35 Uhr"])
def test_a_time_with_dots_is_no_part_of_the_date(time):
    assert read_date(f"24-02-2015 {time}") == (date(2015, 2, 24), None)
    assert read_date(f"3.2.15 {time}") == (date(2015, 2, 3), date(2015, 3, 2))


def test_values_that_differ_only_in_form_share_a_group():
    assert len({group_key(v) for v in ("Café Nord", " CAFÉ  nord", "Cafe\u0301\xa0Nord")}) == 1
    assert group_key("Café Nord") != group_key("Cafe Nord")
