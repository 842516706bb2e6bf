"""The page, in a browser, with the stand-in model."""

import threading

import pytest
import requests
from playwright.sync_api import expect

expect.set_options(timeout=30_000)


@pytest.fixture
def opened(page, serve):
    """Open the page on a new server, and return the server's address."""

    def open_page(**options):
        url = serve(**options)
        page.goto(url)
        return url

    return open_page


def review(page, text, *headings):
    page.fill("#text", text)
    expect(page.locator("#results h2")).to_have_text(list(headings))


def expect_no_result(page, message):
    expect(page.locator("#status")).to_contain_text(message)
    expect(page.locator("#status")).to_be_in_viewport(ratio=0.9)
    assert page.text_content("#marked") == page.text_content("#results") == ""


def test_opinion_words_and_findings_without_an_aspect_are_shown(page, opened):
    opened()
    headings = "soup: negative", "“It keeps crashing”: negative", "“Please add tea”: neutral"
    review(page, "The soup is not great. It keeps crashing. Please add tea.", *headings)
    expect(page.locator("#marked .opinion.negative")).to_have_text(["not great"])
    expect(page.locator("#marked .clause")).to_have_text(["It keeps crashing", "Please add tea"])
    expect(page.locator("#results p")).to_contain_text(["“not great”", "no aspect", "Asks for"])
    page.fill("#aspects", "tea, cake")
    expect(page.locator("#results h2")).to_have_text(["tea: neutral"])
    expect(page.locator("#status")).to_contain_text("Not mentioned: cake")


def test_aspects_may_be_parted_by_semicolons_or_quotes(page, opened):
    opened()
    page.fill("#text", "The kid's menu and the wine list came.")
    for terms in (
        "kid's menu; wine list",
        '"kid\'s menu" “wine list”',
        "['kid's menu', 'wine list']",
    ):
        page.fill("#aspects", terms)
        expect(page.locator("#status")).to_have_text("2 findings.")


def test_emoji_and_markup_stay_text_and_are_not_highlighted(page, opened):
    opened()
    text = (
        "<img src=x onerror=alert(1)> 🍲soup👩🏽‍🍳 is great❤️. <b>wine</b> <i>list</i> is awful**."
    )
    review(page, text, "soup: positive", "wine list: negative")
    assert page.text_content("#marked") == text
    assert page.locator("#marked mark").all_text_contents() == ["soup", "wine", "list"]
    assert page.locator("#marked .opinion").all_text_contents() == ["great", "awful"]


def test_lambda_is_explained_and_its_slider_gives_the_servers_answer(page, opened):
    url = opened()
    review(page, "The soup is great.", "soup: positive")
    expect(page.locator("#lambda")).to_have_value("0.25")
    expect(page.locator("#lambda-help")).to_contain_text("mood is subtracted")
    expect(page.locator("#lambda-help")).to_contain_text("answers with 0.25")
    page.locator("#lambda").fill("2")
    expect(page.locator(".debiased .value")).to_have_text(["-0.80", "-0.15", "-0.05"])
    expect(page.locator("#marked mark.negative")).to_have_text(["soup"])
    # Once the soup is no longer praised, the praise in this mixed clause is a finding.
    text = "I love how the crashed soup is great"
    review(page, text, f"“{text}”: positive", "soup: negative")
    page.locator("#lambda").fill("0.5")
    expect(page.locator("#results h2")).to_have_text(["soup: positive"])
    page.goto(f"{url}/docs")
    expect(page.get_by_text("/language/:analyze-text").first).to_be_visible()
    assert all(address.startswith((url, "data:")) for address in page.requested)


def test_a_missing_token_and_a_wrong_one_are_told_apart(page, opened):
    opened(token="sésame✓")
    expect_no_result(page, "needs its token")
    page.fill("#token", "sésame✓ ")
    review(page, "The soup is great.", "soup: positive")
    page.fill("#token", "wrong")
    expect_no_result(page, "token is wrong")


def test_an_error_clears_the_old_result_and_shows_on_a_small_screen(page, opened):
    page.set_viewport_size({"width": 360, "height": 300})
    opened(max_body=500)
    for text, message in (("unscorable", "no answer"), ("a" * 500, "over 500"), (" ", "Type a")):
        review(page, "The soup is great.", "soup: positive")
        page.fill("#text", text)
        expect_no_result(page, message)
    for fail, message in (
        (lambda route: route.fulfill(status=504, body="<h1>Timeout</h1>"), "status 504"),
        (lambda route: route.abort(), "cannot be reached"),
    ):
        page.route("**/v1/analyze", fail, times=1)
        page.fill("#text", message)
        expect_no_result(page, message)


def test_a_language_that_the_model_cannot_read_is_warned_of(page, opened):
    opened()
    page.fill("#text", "La comida estaba muy fría y el camarero tardó una hora en traer la cuenta.")
    expect(page.locator("#status.failed")).to_contain_text("Spanish")


def test_typing_on_clears_the_result_and_drops_the_analysis_in_flight(page, opened):
    read, entered, leave = [], threading.Event(), threading.Event()

    def model(text):
        read.append(text)
        if text.startswith("Slow"):
            entered.set()
            leave.wait(60)

    url = opened(before=model)
    review(page, "The soup is great.", "soup: positive")
    page.fill("#text", "Slow one. " * 20)
    assert entered.wait(60)
    expect_no_result(page, "Analysing")
    with page.expect_request(lambda request: "waiter" in (request.post_data or "")):
        page.fill("#text", "The waiter is awful.")
    leave.set()
    expect(page.locator("#results h2")).to_have_text(["waiter: negative"])
    assert read.count("Slow one.") < 20
    assert 'status="499"' in requests.get(f"{url}/metrics").text


def test_after_back_the_result_is_that_of_the_text_in_the_field(page, opened):
    url = opened()
    review(page, "The waiter is awful.", "waiter: negative")
    page.goto(f"{url}/health")
    page.go_back()
    expect(page.locator("#text")).to_have_value("The waiter is awful.")
    expect(page.locator("#results h2")).to_have_text(["waiter: negative"])


def test_a_long_text_is_drawn_a_part_at_a_time_and_none_is_lost(page, opened):
    opened()
    text = "".join(f"😀 The soup number {n} is great. " for n in range(200))
    page.fill("#text", text)
    expect(page.locator("#status")).to_have_text("200 findings.")
    expect(page.locator("#part")).to_have_text("Part 1 of 4")
    parts, cards = [], []
    for part in range(4):
        if part:
            page.click("#next")
        parts.append(page.text_content("#marked"))
        cards.append(page.locator("#results section").count())
    assert ("".join(parts), sum(cards), max(cards) < 70) == (text, 200, True)
    expect(page.locator("#next")).to_be_disabled()
    page.locator("#results section").last.scroll_into_view_if_needed()
    expect(page.locator("#status")).to_be_in_viewport()


def test_arabic_runs_from_right_to_left(page, opened):
    opened()
    review(page, "هذا soup is great.", "soup: positive")
    line, word = (page.locator(name).bounding_box() for name in ("#marked", "#marked .aspect"))
    assert word["x"] > line["x"] + line["width"] / 2
    expect(page.locator("#text")).to_have_attribute("dir", "rtl")
