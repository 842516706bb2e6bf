"""Every form of a file must read as the clean one does."""

import csv
import datetime
import io
import json
import zipfile
from xml.sax.saxutils import escape

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
import xlwt

from arde import ArdeError
from arde.tables import ReadOptions, open_table

HEADER = ["id", "review", "shop"]
ROWS = [
    ["00123", "Great food, slow service.", "Café Zoë"],
    ["00124", "The “chef’s” soup was cold;\nthe bread was fine.", "North"],
    ["00124", "The “chef’s” soup was cold;\nthe bread was fine.", "North"],
    ["00125", "", "North"],
    ["00126", 'A "large" tea costs €4, which is too much.', ""],
]
CLEAN = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
TITLE = [["Reviews"], ["Exported:", "2026-01-05"], []]


def read(path, **options):
    with open_table(str(path), ReadOptions(**options)) as table:
        rows = list(table.rows)
    assert [row.error for row in rows if row.error] == []
    return table.text_column, [row.values for row in rows]


def delimited(rows=(HEADER, *ROWS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return buffer.getvalue()


def saved(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


FORMS = {
    "clean.csv": delimited(),
    "bom.csv": delimited().encode("utf-8-sig"),
    "utf16.csv": delimited().encode("utf-16"),
    "utf16-without-bom.csv": delimited().encode("utf-16-be"),
    "excel-unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "windows.csv": delimited().encode("cp1252"),
    "mixed.csv": delimited().encode().replace("é".encode(), b"\xe9"),
    "semicolons.csv": delimited(delimiter=";"),
    "tabs.tsv": delimited(delimiter="\t"),
    "sep.csv": "sep=|\n" + delimited(delimiter="|"),
    "crlf.csv": delimited().replace("\n", "\r\n"),
    "cr.csv": delimited().replace("\n", "\r"),
    "titles.csv": delimited([*TITLE, HEADER, *ROWS]),
    "padded-titles.csv": delimited([["Reviews", "", ""], [""] * 3, HEADER, *ROWS], delimiter=";"),
    "empty-rows.csv": delimited([[], HEADER, [], *ROWS[:2], [""] * 3, *ROWS[2:], [], []]),
    "padded-header.csv": delimited([[f" {name} " for name in HEADER], *ROWS]),
    "trailing-commas.csv": delimited([[*row, "", ""] for row in (HEADER, *ROWS)]),
    "unquoted-commas.csv": delimited().replace('"Great food, slow service."', ROWS[0][1]),
    "spaced.csv": "".join(
        ", ".join(delimited([[c]])[:-1] for c in row) + "\n" for row in (HEADER, *ROWS)
    ),
    "list.jsonl": json.dumps(CLEAN, indent=1),
    "list.json": json.dumps(CLEAN, indent=1),
    "wrapped.json": json.dumps({"count": 5, "reviews": CLEAN}),
    "columns.json": json.dumps({name: dict(enumerate(r[name] for r in CLEAN)) for name in HEADER}),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, CLEAN)).encode("utf-8-sig"),
    "lines.json": "\n".join(map(json.dumps, CLEAN)),
    "really-csv.xls": delimited(delimiter="\t"),
}


@pytest.mark.parametrize("name", FORMS)
def test_text_forms(tmp_path, name):
    assert read(saved(tmp_path, name, FORMS[name])) == ("review", CLEAN)


def write_xlsx(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)


def write_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                sheet.write(y, x, cell)
    book.save(str(path))


def write_ods(path, sheets, copies=1):
    def cell(text):
        lines = "".join(f"<text:p>{escape(line)}</text:p>" for line in text.split("\n"))
        return f'<table:table-cell office:value-type="string">{lines}</table:table-cell>'

    def table(name, rows):
        repeat = f'table:number-rows-repeated="{copies}"'
        body = "".join(
            f"<table:table-row {repeat}>{''.join(map(cell, r))}</table:table-row>" for r in rows
        )
        return f'<table:table table:name="{name}">{body}</table:table>'

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            + "".join(table(*sheet) for sheet in sheets.items())
            + "</office:spreadsheet></office:body></office:document-content>",
        )


@pytest.mark.parametrize(
    ("name", "write"), [("a.xlsx", write_xlsx), ("a.xls", write_xls), ("a.ods", write_ods)]
)
def test_workbooks(tmp_path, name, write):
    path = tmp_path / name
    write(path, {"Notes": [["text"], ["Read me first."]], "Data": [*TITLE, HEADER, *ROWS]})
    assert read(path) == read(path, sheet="data") == read(path, sheet="2") == ("review", CLEAN)
    assert read(path, sheet="Notes")[1] == [{"text": "Read me first."}]
    with pytest.raises(ArdeError, match=r"no sheet 'x'.*'Notes', 'Data'"):
        read(path, sheet="x")


def test_workbook_numbers_and_dates_are_spelt_as_in_csv(tmp_path):
    row = ["Fine.", 5, 4.5, datetime.datetime(2026, 3, 4)]
    write_xlsx(tmp_path / "a.xlsx", {"S": [["review", "n", "x", "day"], row]})
    assert list(read(tmp_path / "a.xlsx")[1][0].values()) == ["Fine.", "5", "4.5", "2026-03-04"]


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(CLEAN), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == ("review", CLEAN)


TEXTS = ["Great food, slow service.", "Soggy chips, rude staff, tiny portions", '"Fresh" fish, no']


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("a.csv", "review\n"),
        ("a.csv", "What did you think?\n"),
        ("a.csv", "Survey of March, all shops\n\nComments\n"),
        ("a.csv", ""),
        ("a.txt", ""),
    ],
)
def test_one_column_with_unquoted_commas(tmp_path, name, top):
    column, rows = read(saved(tmp_path, name, top + "\n".join(TEXTS) + "\n"))
    assert rows == [{column: text} for text in TEXTS]


def test_one_column_whose_commas_have_no_spaces(tmp_path):
    texts = ["good food,bad wine", "nice view,hard bed"]
    path = saved(tmp_path, "a.csv", "\n".join(["review", *texts]))
    assert read(path) == ("review", [{"review": text} for text in texts])


def test_headers_match_in_any_case(tmp_path):
    path = saved(tmp_path, "a.csv", delimited([["ID", " REVIEW ", "Shop"], *ROWS]))
    assert read(path)[0] == read(path, text_column="review")[0] == "REVIEW"


def test_an_unnamed_text_column_is_found_by_its_prose(tmp_path):
    path = saved(tmp_path, "a.csv", delimited([*TITLE, ["Q1", "Q2", "Q2"], *ROWS]))
    column, rows = read(path)
    assert column == "Q2"
    assert list(rows[0]) == ["Q1", "Q2", "Q2 (2)"]


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("a.csv", "id,Q1,Q2\n1,The view was good,The bed was hard\n", "'Q1', 'Q2'"),
        ("a.csv", "", "is empty"),
        ("a.csv", "\n\n", "is empty"),
        ("a.csv", "review\n", "no reviews"),
        ("a.csv", bytes(range(256)), "not text"),
        ("a.csv", 'id,review\n1,Fine.\n2,"Never closed\n3,Fine.\n', "row 2 (line 3): A quote"),
        ("a.csv", "id,shop,review\n1,A,Fine food\n2,B, C,Fine food\n", "(line 3): It has 4 cells"),
        ("a.jsonl", '{"text": "Fine."}\n{"text": 7}\n', "row 2 (line 2): Its 'text' is 7"),
        ("a.jsonl", '{"text": "Fine."}\n{"text"\n', "not valid JSON"),
        ("a.jsonl", '{"text": "a", "x": ' + "[" * 70 + "]" * 70 + "}", "64 levels"),
        ("a.json", "[" * 100_000, "64 levels"),
        ("a.xlsx", "id,review", "not a readable workbook"),
        ("a.parquet", "id,review", "not readable Parquet"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_bad_files_are_refused(cli, tmp_path, name, content, phrase):
    cli("analyze", saved(tmp_path, name, content)).refused(name, phrase)


def test_a_missing_file_and_an_unknown_column(cli, tmp_path):
    cli("analyze", tmp_path / "none.csv").refused("none.csv does not exist")
    path = saved(tmp_path, "a.csv", delimited())
    cli("analyze", path, "--text-column", "body").refused("'body'", "'id', 'review', 'shop'")


def test_workbooks_past_a_limit_are_refused_unread(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "review"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(ArdeError, match="row 1,000,000 and column 16,384"):
        read(tmp_path / "a.xlsx")
    write_ods(tmp_path / "a.ods", {"S": [["review"] * 50]}, copies=1_000_000)
    with pytest.raises(ArdeError, match="past the limit"):
        read(tmp_path / "a.ods")
    write_ods(tmp_path / "a.ods", {name: [["x"] * 10] for name in "ABCD"}, copies=1_000_000)
    with pytest.raises(ArdeError, match="together reach past the limit"):
        read(tmp_path / "a.ods")
    old = xlwt.Workbook()
    for sheet in map(old.add_sheet, "AB"):
        sheet.write(0, 0, "review")
        sheet.write(65_535, 255, "x")
    old.save(str(tmp_path / "a.xls"))
    with pytest.raises(ArdeError, match="together reach past the limit"):
        read(tmp_path / "a.xls")
    monkeypatch.setattr("arde.tables.workbook_size.MAX_UNPACKED_BYTES", 10_000)
    with pytest.raises(ArdeError, match="unpacks to"):
        read(tmp_path / "a.xlsx")


def test_a_review_of_a_megabyte_is_read(tmp_path):
    text = "word " * 220_000
    assert read(saved(tmp_path, "a.csv", f"id,review\n1,{text}\n"))[1][0]["review"] == text
