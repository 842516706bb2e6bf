"""The report in real Chromium."""

import pytest
from playwright.sync_api import expect
from support import record

from arde.report import ReportOptions, write_report

HOSTILE = "</script><img src=x onerror=alert(1)><!--"


@pytest.fixture
def show(page, tmp_path):
    def open_report(records, **options):
        write_report(tmp_path / "report.html", records, ReportOptions(**options))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    return open_report


def year_of_reviews():
    """The kettle's lid starts to fail in July."""
    records = []
    for month in range(1, 13):
        lid = "negative" if month >= 7 else "positive"
        rows = [("kettle", f"🙂 The lid, take {month}-{n}.", [("lid", lid)]) for n in range(4)]
        rows += [
            ("toaster", "A nice dial.", [("dial", "positive")]),
            ("toaster", "Hello there.", []),
        ]
        for product, text, found in rows:
            fields = {"product": product, "date": f"2026-{month:02}-15"}
            records.append(
                record(len(records) + 1, text, found, topic="parts" if found else None, **fields)
            )
    return records


@pytest.fixture
def year(show):
    page = show(year_of_reviews(), by="product")
    page.select_option("#view", "aspects")
    return page


def test_it_says_what_to_fix_for_which_product_and_since_when(year):
    for phrase in ("about: lid", "24 complaints in 48 mentions", "for kettle", "since Jul 2026"):
        expect(year.locator("#lead")).to_contain_text(phrase)
    expect(year.locator("#bars")).to_contain_text("36–64%")
    expect(year.locator("#trend circle")).to_have_count(12)
    assert year.requested == [year.url]


def test_a_click_shows_quotes_with_the_span_highlighted(year):
    year.locator("#bars").get_by_role("button", name="lid").click()
    expect(year.locator("#detail mark")).to_have_text(["lid"] * 6)
    year.locator("#detail").get_by_label("Search the text").fill("take 9-2")
    expect(year.locator("#detail blockquote")).to_have_count(1)
    expect(year.locator("#detail blockquote")).to_contain_text("Complaint · kettle · Sep 2026")
    year.locator("#detail").get_by_label("Sentiment").select_option("Praise")
    expect(year.locator("#detail blockquote")).to_have_count(0)
    year.click("#close")
    expect(year.locator("#detail")).to_be_hidden()


def test_filters_and_search(year):
    year.select_option("#from", label="Nov 2026")
    expect(year.locator("#lead")).to_contain_text("8 complaints in 8 mentions")
    year.fill("#find", "dia")
    expect(year.locator("#bars .link")).to_have_text(["dial"])
    year.select_option("#group", label="toaster")
    expect(year.locator("#lead")).to_contain_text("No complaints")


def test_topics_open_onto_their_aspects(show):
    page = show(year_of_reviews())
    page.locator("#complaints").get_by_role("button", name="parts").click()
    expect(page.locator("#detail .line > b")).to_have_text(["lid", "dial"])


def test_reviews_without_an_aspect_are_counted_and_readable(year):
    expect(year.locator("#unexplained")).to_contain_text("12 of 72 reviews")
    year.locator("#unexplained").get_by_role("button", name="Show more").click()
    expect(year.locator("#unexplained blockquote")).to_have_count(12)


def test_a_report_with_no_aspect_at_all(show):
    expect(show([record(1, "")]).locator("#unexplained")).to_contain_text("Blank reviews: 1")


def test_hostile_text_stays_text(show):
    found = [("</script>", "negative")]
    records = [record(1, HOSTILE, found, topic=HOSTILE, **{HOSTILE: HOSTILE}), record(2, HOSTILE)]
    page = show(records, by=HOSTILE, title=HOSTILE, source=HOSTILE)
    page.locator("#bars .link").click()
    expect(page.locator("#detail mark")).to_have_text("</script>")
    expect(page.locator("h1")).to_have_text(HOSTILE)
    expect(page.locator("#unexplained")).to_contain_text("</script>")
    expect(page.locator("img")).to_have_count(0)
    assert page.requested == [page.url]


def test_it_fits_a_phone_and_prints_without_controls(year):
    year.set_viewport_size({"width": 340, "height": 700})
    assert year.evaluate("document.documentElement.scrollWidth") == 340
    year.emulate_media(media="print")
    expect(year.locator("#filters")).to_be_hidden()
    expect(year.locator("#bars")).to_be_visible()
