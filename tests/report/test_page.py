"""The report in real Chromium."""

import csv
from datetime import date, timedelta

import pytest
from msgspec.structs import replace
from planted import CHARGED, CRASH, DARK, LATE, TASTY, review, studied
from playwright.sync_api import expect

from arde import Codebook
from arde.codebook.entries import Check
from arde.core.record import LeftOut, Reason
from arde.report import write_report

HOSTILE = "</script><img src=x onerror=alert(1)><!--"
LONG = "We had been meaning to replace the old one for a year or more " * 6


def kettles_and_toasters():
    """Each month has 12 reviews. From July, 4 of the kettle's were charged twice."""
    said = []
    for month in range(1, 13):
        day = f"2026-{month:02}-15"
        kettle = [f"-{CHARGED[n % 3]}" if month >= 7 else f"+{TASTY[0]}" for n in range(4)]
        said += [("kettle", day, 1 if month >= 7 else 9, clause) for clause in kettle]
        said += [("kettle", day, 8, f"-{LATE[0]}"), ("toaster", day, 7, f"-{LATE[1]}")]
        said += [("toaster", day, 10, "+The delivery was on time")] * 5
        said += [("toaster", day, 2, "Hello there")]
    records = [
        review(row, f"🙂 Take {row}", clause, product=product, date=day, rating=rating)
        for row, (product, day, rating, clause) in enumerate(said, 1)
    ]
    odd = LONG, f"-{LATE[2]}", "It didn’t boil at the café", "=1+1"
    french = review(147, "-En retard", "jo@example.com", product="Kettle", date="2026-02-03")
    return [
        *records,
        review(145, *odd, product="kettle", date="", rating=8),
        review(146, "=SUM(A1)", product="kettle", date="2062-01-15", rating=8),
        replace(french, readable=False, language="fr"),
    ]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    topics = Codebook.open({"delivery": ["late"], "payment": ["charged"], "food": ["pizza"]})
    write_report(path, studied(kettles_and_toasters(), by="product", codebook=topics))
    return path.as_uri()


@pytest.fixture
def year(page, report):
    page.goto(report)
    return page


@pytest.fixture
def show(page, tmp_path):
    def open_report(records, title=None, **asked):
        write_report(tmp_path / "report.html", studied(records, **asked), title)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_report


def downloaded(page, button, path):
    with page.expect_download() as download:
        button.click()
    download.value.save_as(path)
    return path


def test_the_first_screen_says_what_to_fix_for_how_many_and_what_changed(year):
    for phrase in ("twice", "24 of 146 reviews", "points lower", "since Jul 2026", "for kettle"):
        expect(year.locator("#lead")).to_contain_text(phrase)
    expect(year.locator("#changes")).to_be_in_viewport()
    expect(year.locator("header")).to_contain_text("1 row left out, 1 for their language")
    expect(year.locator("#notes")).to_contain_text("to 10. Dates are from the column 'date'")
    expect(year.locator("#plot .point")).to_have_count(2)
    assert "λ" not in year.inner_text("main").split("Notes")[0]
    assert year.requested == [year.url]


def test_problems_come_before_a_theme_of_unlike_complaints_with_or_without_a_filter(show):
    said = ["Too salty", "Served cold", "Tiny portions", *CHARGED[:2]]
    records = [review(n, f"-{s}", topic="ab"[n > 2], shop="A") for n, s in enumerate(said)]
    page = show(records, by="shop")
    for shop in ("", "A"):
        page.select_option("#group", shop)
        expect(page.locator("#priorities b")).to_have_text(["2", "3"])


def test_the_address_and_a_saved_copy_keep_the_view(year, tmp_path):
    year.select_option("#group", "kettle")
    year.select_option("#from", "Nov 2026")
    year.fill("#search", "card")
    copy = downloaded(year, year.locator("#save"), tmp_path / "copy.html")
    for address in (year.url, copy.as_uri()):
        year.goto("about:blank")
        year.goto(address)
        expect(year.locator("#lead")).to_contain_text("8 of 10 reviews")
        expect(year.locator("#quotes blockquote")).to_have_count(2)
        expect(year.locator("#group option")).to_have_text(["All", "kettle", "toaster"])
        expect(year.locator("#quotes mark.match")).to_have_text(["card", "card"])
        expect(year.locator("#quotes blockquote").first).to_be_in_viewport()
    year.fill("#search", "")
    year.get_by_role("button", name="Clear filters").click()
    year.reload()
    expect(year.locator("#lead")).to_contain_text("24 of 146 reviews")


def test_an_address_from_another_report_is_harmless(page, report):
    page.goto(f"{report}#group=blender&from=1999&open=theme:none&kind=%")
    expect(page.locator("#lead")).to_contain_text("24 of 146 reviews")


def test_quotes_download_as_csv_in_which_text_stays_text(year, tmp_path):
    year.fill("#search", "=")
    button = year.locator("#quotes").get_by_role("button", name="Download as CSV")
    with downloaded(year, button, tmp_path / "q.csv").open(encoding="utf-8-sig") as file:
        late, formula = csv.DictReader(file)
    assert (late["row"], late["theme"], late["quote"]) == ("145", "delivery", LATE[2])
    assert formula["review"] == "'=SUM(A1)."


def test_back_and_forward_keep_menus_and_figures_together(year):
    def check(group, reviews):
        expect(year.locator("#group")).to_have_value(group)
        expect(year.locator("#totals b").first).to_have_text(reviews)

    year.select_option("#group", "toaster")
    year.go_back()
    check("", "146")
    year.go_forward()
    check("toaster", "84")
    year.goto("about:blank")
    year.go_back()
    check("toaster", "84")


def test_back_closes_a_dialog_and_closing_leaves_no_step_behind(year):
    opener = year.locator("#lead .link")
    for close in (year.go_back, lambda: year.keyboard.press("Escape")):
        opener.click()
        expect(year.locator("#detail")).to_be_visible()
        close()
        expect(year.locator("#detail")).to_be_hidden()
        year.wait_for_url(lambda url: "open=" not in url)
        expect(opener).to_be_focused()
    year.go_back()
    assert year.url == "about:blank"


@pytest.mark.parametrize(
    ("clauses", "heading"), [(CRASH, "Fix first"), (["Awful"] * 3, "No single problem")]
)
def test_complaints_with_no_topic_are_still_complaints(show, clauses, heading):
    records = [review(n, f"-{clauses[n % 3]}") for n in range(9)]
    page = show(records, codebook=Codebook.open({"food": ["pizza"]}))
    expect(page.locator("#lead")).to_contain_text(heading)
    expect(page.locator("#lead")).to_contain_text("9 of 9 reviews")


def test_search_covers_whole_reviews_counts_and_outlives_a_filter(year):
    for query, count in (("didn't cafe", 1), ("“didn’t boil”", 1), ('"boil didn\'t"', 0)):
        year.fill("#search", query)
        expect(year.locator("#quotes .count")).to_contain_text(f"{count} of 146 reviews match")
    year.fill("#search", "meaning")
    year.select_option("#group", "kettle")
    expect(year.locator("#quotes .count")).to_contain_text("1 of 62 reviews match")


def test_the_whole_review_can_be_read(page, report):
    page.goto(report)
    page.get_by_role("button", name="delivery, complaints").click()
    page.reload()
    page.locator("#detail").get_by_role("button", name="Show more").click()
    quote = page.locator("#detail blockquote", has_text=LATE[2])
    expect(quote.locator("mark")).to_have_text(LATE[2])
    expect(quote).not_to_contain_text(LONG)
    quote.get_by_role("button", name="Read the whole review").click()
    expect(quote).to_contain_text(LONG)


def test_a_praise_bar_opens_praise(year):
    year.get_by_role("button", name="delivery, praise").click()
    expect(year.locator("#detail .count")).to_have_text("60 reviews")
    expect(year.locator("#detail mark")).to_have_text(["The delivery was on time"] * 5)


def test_a_products_cell_opens_that_product(year):
    cells = year.locator("#compare tr", has_text="toaster").get_by_role("button")
    for column, reviews in enumerate((84, 12, 12)):  # all, any complaint, late delivery
        cells.nth(column).click()
        expect(year.locator("#detail-lead")).to_contain_text("Only product toaster")
        expect(year.locator("#detail .count")).to_have_text(f"{reviews} reviews")
        year.go_back()


def test_a_weekly_report_gives_true_ranges_and_real_dates(show, tmp_path):
    days = [date(2024, 11, 20) + timedelta(days) for days in range(28)]
    page = show([review(n, f"-{LATE[0]}", date=str(day)) for n, day in enumerate(days, 1)])
    weeks = ["20–24 Nov 2024", "25 Nov – 1 Dec 2024", "2–8 Dec 2024", "9–15 Dec 2024"]
    expect(page.locator("#trend-chart tbody th")).to_have_text([*weeks, "16–17 Dec 2024"])
    page.select_option("#from", "9 Dec 2024")
    page.select_option("#to", "15 Dec 2024")
    expect(page.locator("#quotes blockquote").nth(2)).to_contain_text("11 Dec 2024")
    button = page.get_by_role("button", name="Download as CSV")
    with downloaded(page, button, tmp_path / "q.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["date"], row["period"]) for row in csv.DictReader(file)]
    assert rows == [(f"2024-12-{day:02}", weeks[3]) for day in range(9, 16)]


def test_the_arrow_keys_in_one_end_of_the_dates_never_move_the_other(year):
    year.select_option("#from", "Nov 2026")
    for menu, key in (("#to", "ArrowUp"), ("#from", "ArrowDown")):
        for _ in range(3):
            year.press(menu, key)
    expect(year.locator("#from :checked, #to :checked")).to_have_text(["Nov 2026"] * 2)
    expect(year.locator("#totals b").first).to_have_text("12")


def test_rows_left_out_for_their_language_can_be_read_and_found(year):
    year.fill("#search", "retard")
    expect(year.locator("#unread mark")).to_have_text("retard")
    year.get_by_role("button", name="1 for their language").click()
    quote = year.locator("#quotes blockquote")
    expect(quote).to_contain_text("Left out for its language (fr) · kettle · 3 Feb 2026")
    assert "jo@example.com" not in year.content()
    expect(quote).to_be_in_viewport()
    year.select_option("#group", "toaster")
    expect(quote).to_have_count(0)


def test_words_that_are_not_the_customers_are_dimmed_and_named(show):
    record = review(1, f"-{LATE[0]}", "🙂 May contain viruses")
    record.left_out = [LeftOut(start=len(LATE[0]) + 2, end=len(record.text), reason=Reason.FOOTER)]
    quote = show([record]).locator("#quotes .quote")
    expect(quote.locator("mark.left-out")).to_have_text("🙂 May contain viruses.")
    expect(quote).to_contain_text("not counted: legal footer")


def test_each_kind_of_finding_has_its_own_highlight(show):
    marks = show([review(1, f"+{TASTY[0]}", f"-{LATE[0]}", f"?{DARK[0]}")]).locator("#quotes mark")
    for style in ("backgroundColor", "borderBottomStyle"):
        looks = marks.evaluate_all(f"marks => marks.map(mark => getComputedStyle(mark).{style})")
        assert len(set(looks)) == 3


def test_the_rating_over_time_follows_the_filters_and_opens_its_reviews(year):
    rows = year.locator("#rating-chart tbody td")
    year.select_option("#group", "kettle")
    expect(rows).to_have_text(["8.8 from 5 ratings"] * 6 + ["2.4 from 5 ratings"] * 6)
    year.select_option("#score", "NPS")
    expect(rows).to_have_text(["+80 from 5 ratings"] * 6 + ["-80 from 5 ratings"] * 6)
    year.locator("#rating-chart circle").nth(6).click()
    expect(year.locator("#detail-lead")).to_contain_text("Only product kettle, Jul 2026.")
    expect(year.locator("#detail .count")).to_have_text("5 reviews")


def test_thumbs_are_a_share_of_everyone_who_gave_one(show):
    said = [("A", "good", []), ("A", "good", [f"+{TASTY[0]}"]), ("A", "bad", [f"-{LATE[0]}"])]
    said += [("B", "good", []), ("B", "good", [f"+{TASTY[1]}"])]
    records = [
        review(row, *clauses, shop=shop, rating=rating, date=f"2026-01-{row + 12}")
        for row, (shop, rating, clauses) in enumerate(said, 1)
    ]
    page = show(records, by="shop")
    expect(page.locator("#totals")).to_contain_text("80% of ratings are good, counting 2 with no")
    expect(page.locator("#rating option")).to_have_text(["All", "bad", "good"])
    page.select_option("#group", "A")
    expect(page.locator("#totals")).to_contain_text("67% of ratings are good, counting 1 with no")
    cells = ["100% from 1 rating", "0% from 1 rating", "–", "–"]
    expect(page.locator("#rating-chart tbody td")).to_have_text(cells)


def test_a_mistyped_year_leaves_the_trend_by_month(year):
    expect(year.locator("#trend-chart circle")).to_have_count(12)
    expect(year.locator("#notes")).to_contain_text("15 Jan 2062")


def test_a_date_filter_says_what_it_does_with_undated_reviews(year):
    year.select_option("#from", "Dec 2026")
    expect(year.locator("#undated-note")).to_have_text("Reviews with no date are left out: 2.")
    year.check("#undated")
    expect(year.locator("#totals b").first).to_have_text("14")


def test_two_products_can_be_overlaid(year):
    year.select_option("#line", "kettle")
    year.select_option("#versus", "toaster")
    expect(year.locator("#trend-chart .legend")).to_have_text(["kettle", "toaster"])
    expect(year.locator("#trend-chart tbody tr").last).to_have_text("Dec 20265 of 51 of 7")


def test_ratings_are_in_numeric_order(show):
    page = show(kettles_and_toasters(), by="rating")
    ratings = ["1", "2", "7", "8", "9", "10"]
    expect(page.locator("#compare tbody th")).to_have_text(ratings)
    bands = ["Detractors", "Passives", "Promoters"]
    expect(page.locator("#rating option")).to_have_text(["All", *bands, *ratings])
    page.select_option("#rating", "Detractors")
    expect(page.locator("#totals b").first).to_have_text("36")


def test_print_says_what_is_filtered_and_what_is_cut(year):
    year.select_option("#group", "toaster")
    year.fill("#search", "hello")
    year.emulate_media(media="print")
    expect(year.locator("#filters")).to_be_hidden()
    printed = year.inner_text("main")
    for phrase in ("Showing only: product toaster", "match: hello", "7 more are not printed"):
        assert phrase in printed


def test_on_a_phone_the_comparison_keeps_its_row_names(year):
    year.set_viewport_size({"width": 320, "height": 700})
    assert year.evaluate("document.documentElement.scrollWidth") == 320
    scroller, name = year.locator("#compare .scroll"), year.locator("#compare tbody th").first
    left = name.bounding_box()["x"]
    assert scroller.evaluate("node => { node.scrollLeft = 999; return node.scrollLeft }") > 0
    assert name.bounding_box()["x"] == left


def test_low_ratings_with_no_complaint_are_listed_and_show_more_keeps_focus(year):
    year.locator("#unexplained").get_by_role("button", name="Show more").press("Enter")
    expect(year.locator("#unexplained blockquote")).to_have_count(12)
    expect(year.locator("#unexplained blockquote").nth(5)).to_be_focused()


def test_a_report_of_blank_reviews(show):
    page = show([review(1)])
    expect(page.locator("#lead")).to_have_text("There are no reviews to show")
    expect(page.locator("#notes")).to_contain_text("Left out as blank: 1 row")


def test_hostile_text_stays_text(show):
    records = [review(n, f"-{HOSTILE}", topic=HOSTILE, **{HOSTILE: HOSTILE}) for n in (1, 2)]
    page = show(records, by=HOSTILE, title=HOSTILE, source=HOSTILE)
    page.locator("#bars .link").click()
    expect(page.locator("#detail mark")).to_contain_text(["</script>"] * 2)
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("img")).to_have_count(0)
    assert len(page.requested) == 1


def test_a_checked_count_shows_its_interval(show):
    records = kettles_and_toasters()
    study = studied(records)
    book, id = study.book, study.fix_first[0].id
    reviews, parts = study.feedback.corpus.fingerprint, book.parts(id)
    book.problems[id].checked = Check(
        count=27, low=21, high=35, judged=20, reviews=reviews, parts=parts
    )
    page = show(records, codebook=book)
    expect(page.locator("#priorities")).to_contain_text("checked: about 27 (21\u201335)")
    expect(page.locator("#lead")).to_contain_text("90% interval: 21 to 35")
