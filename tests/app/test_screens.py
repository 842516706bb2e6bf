"""The app in a browser. Each test restarts the server, and finds its work still there."""

import csv
import json
import re
import shutil
import socket
import threading
from contextlib import ExitStack, contextmanager

import pytest
import uvicorn
from app_client import JUNE, MAY, lines, table
from mock_coder import prompt_of, reviews_in, sound
from mock_endpoint import KEY, refusal, serving
from planted import RUDE
from playwright.sync_api import expect

from arde.app import runner
from arde.app.folder import Folder
from arde.app.service import Service
from arde.app.web import create_app

PATIENCE = 60_000  # milliseconds, enough for a run on a busy machine
expect.set_options(timeout=PATIENCE)


class Server:
    def __init__(self, path):
        self.path, self.port, self._running = path, 0, ExitStack()

    @property
    def address(self):
        return f"http://127.0.0.1:{self.port}/"

    def start(self):
        enter = self._running.enter_context
        listener = enter(socket.create_server(("127.0.0.1", self.port)))
        self.port = listener.getsockname()[1]
        app = create_app(Service(enter(Folder(self.path, threads=1))), "secret")
        server = uvicorn.Server(uvicorn.Config(app, lifespan="off", ws="none", log_config=None))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        self._running.callback(thread.join)
        self._running.callback(setattr, server, "should_exit", True)

    def stop(self):
        self._running.close()


class Analyst:
    """A tab of the app, with the steps that several tests take."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.name, self.count = page.locator("#node-name"), page.locator("#node-count b")
        self.quotes = page.locator("#quote-list li")

    def open(self, place=""):
        self.page.goto(f"{self.server.address}?token=secret{place}")

    def restart(self):
        self.server.stop()
        self.server.start()
        self.page.reload()

    def click(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def go(self, screen):
        self.page.get_by_role("link", name=screen, exact=True).click()

    def drop(self, name, content):
        self.page.locator(".drop-zone").wait_for()
        files = self.page.evaluate_handle(
            """([name, text]) => {
                const transfer = new DataTransfer();
                transfer.items.add(new File([text], name));
                return transfer;
            }""",
            [name, content.decode()],
        )
        self.page.dispatch_event("main", "drop", {"dataTransfer": files})

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def answer(self, key, text):
        """Open a dialog by its key, and type in its first field."""
        self.keys(key)
        expect(self.page.locator("dialog input:focus")).to_be_visible()
        self.page.keyboard.type(f"{text}\n")
        expect(self.page.locator("dialog")).to_have_count(0)

    def choose(self, words):
        """Go to the problem that has these words in its name."""
        self.page.locator("#tree .problem", has_text=re.compile(words, re.I)).click()
        expect(self.name).to_contain_text(re.compile(words, re.I))
        self.wait()

    def wait(self):
        expect(self.page.locator(".waiting, [aria-busy=true]")).to_have_count(0)

    @contextmanager
    def saving(self, words):
        yield
        expect(self.page.locator("#notice")).to_contain_text(words)
        self.wait()


@pytest.fixture
def newcomer(page, tmp_path):
    page.set_default_timeout(PATIENCE)
    server = Server(tmp_path / "projects")
    server.start()
    yield Analyst(page, server)
    server.stop()
    assert all(url.startswith(server.address) for url in page.requested)


@pytest.fixture
def analyst(newcomer, may_file):
    shutil.copy(may_file, newcomer.server.path / "may.arde")
    newcomer.restart()
    newcomer.open("#project=may")
    return newcomer


def test_a_dropped_file_is_asked_about_and_analysed_through_a_restart(newcomer, page):
    rows = [f'0{3 + n % 2}/05/2026,{1 + n % 5},"{MAY[n].split(",")[-1]}"' for n in range(12)]
    newcomer.open()
    expect(page).to_have_url(newcomer.server.address)
    newcomer.drop("empty.csv", b"")
    expect(page.locator("#notice")).to_contain_text("empty.csv is empty")

    newcomer.drop("shop.csv", table(rows, "date,stars,review"))
    expect(page.locator("#question")).to_contain_text("03/05/2026")
    expect(page.get_by_role("button", name="Analyse 1 file")).to_be_disabled()
    expect(page.locator("#rating_column")).to_have_value("stars")
    expect(page.locator("td[data-role=Feedback]").first).to_have_text("I was charged twice.")
    newcomer.click("3 May 2026")
    page.select_option("#rating_column", "")
    with page.expect_response("**/run"):
        newcomer.click("Analyse 1 file")
    newcomer.restart()

    expect(page.locator(".page-head")).to_contain_text("12 reviews")
    expect(page.locator(".page-head")).to_contain_text("3 May 2026 to 4 May 2026")
    expect(page.locator("#totals")).not_to_contain_text("rating")
    newcomer.go("Projects")
    expect(page.locator("#projects a")).to_have_text(["shop"])


def test_a_cancelled_run_goes_on_and_a_quoted_reply_is_not_counted(analyst, page):
    quoted = "On Thu, 4 June 2026 at 10:02, Sam <sam@shop.example> wrote:\n> The app crashes."
    email = f"I was charged twice for a sofa.\n\n{quoted}"
    analyst.go("Files")
    analyst.drop("mail.csv", table([f'9000,2026-06-05,York,1,"{email}"']))
    with runner._TURN:  # so that the run cannot end before it is cancelled
        analyst.click("Analyse 1 file")
        analyst.click("Cancel")
        expect(page.locator("#run")).to_contain_text("The analysis was stopped")
    analyst.restart()
    analyst.click("Go on")
    expect(page.locator(".page-head")).to_contain_text("43 reviews")

    analyst.go("Correct")
    analyst.choose("crash")
    expect(analyst.count).to_have_text("9")
    analyst.go("Search")
    page.get_by_role("searchbox").fill("sofa")
    analyst.keys("Enter")
    page.locator("#exact .quote-text").click()
    expect(page.locator("#review mark.left-out")).to_contain_text("The app crashes.")
    expect(page.locator("#review")).to_contain_text("file: mail.csv")


def test_a_number_opens_its_quotes_and_a_quote_its_review(analyst, page):
    expect(page.locator("#lead")).to_contain_text("12 of 42 reviews")
    page.select_option("#group", "York")
    analyst.server.stop()
    analyst.go("Correct")
    expect(page.get_by_role("alert")).to_contain_text("arde is not answering")
    analyst.server.start()
    analyst.click("Try again")
    expect(analyst.quotes).to_have_count(12)

    analyst.go("Overview")
    expect(page.locator("#lead")).to_contain_text("6 of 21 reviews")
    page.locator("#lead button").click()
    expect(page.locator("#detail-quotes .count")).to_have_text("6 reviews")
    analyst.click("Correct or check this")
    analyst.quotes.get_by_role("button", name="They charged my card twice").first.click()
    expect(page.locator("#review blockquote")).to_have_text("They charged my card twice.")
    expect(page.locator("#review")).to_contain_text("date: 2026-05")


def test_problems_and_quotes_are_corrected_by_keyboard(analyst, page):
    analyst.go("Correct")
    expect(analyst.quotes).to_have_count(12)
    analyst.answer("r", "<i>billed</i> twice")
    expect(analyst.name).to_have_text("<i>billed</i> twice")

    analyst.wait()
    with analyst.saving("Rejected 1 quote"):
        analyst.keys("Enter", "x")
    assert int(analyst.count.inner_text()) < 12
    with analyst.saving("Undone: Rejected"):
        analyst.keys("Control+z")
    expect(analyst.count).to_have_text("12")

    analyst.choose("crash")
    with analyst.saving("Marked 9 quotes as positive"):
        analyst.keys("Enter", "a", "3")
    expect(analyst.count).to_have_text("0")
    with analyst.saving("Undone: Marked"):
        analyst.keys("Control+z")
    analyst.answer("m", "billed")
    expect(analyst.count).to_have_text("21")
    analyst.answer("t", "Money matters")
    expect(page.locator(".node-head")).to_contain_text("Problem in Money matters")
    with analyst.saving("Split"):
        analyst.keys("s")
    expect(analyst.count).to_have_text("12")

    analyst.choose("deliver|late")
    analyst.keys("Enter", "a")
    analyst.answer("v", "parcel overdue")
    analyst.choose("parcel overdue")
    expect(analyst.count).to_have_text("9")
    with analyst.saving("Ignored"):
        analyst.keys("i")

    analyst.restart()
    expect(page.locator("#tree .ignored")).to_contain_text("parcel overdue")
    analyst.keys("h")
    page.locator("#history .row", has_text="Merged").get_by_role("button").click()
    expect(page.locator("#history .badge")).to_have_count(6)
    analyst.keys("Escape")
    expect(page.locator("#tree")).to_contain_text("<i>billed</i> twice")
    expect(page.locator("#tree")).not_to_contain_text("Money matters")


def test_a_suggestion_is_answered_and_a_second_tab_overwrites_nothing(analyst, page, browser):
    analyst.go("Correct")
    analyst.choose("crash")
    analyst.keys("n")
    page.get_by_label("Name").fill("The app crashes on start")
    analyst.click("Add and find its quotes")
    expect(analyst.name).to_have_text("The app crashes on start")
    expect(analyst.quotes.first).to_contain_text("The app crashes on start")
    expect(page.locator(".node-head")).not_to_contain_text("(other)")
    with browser.new_context() as context:
        other = Analyst(context.new_page(), analyst.server)
        other.open("#project=may&screen=correct")
        other.choose("twice")

        analyst.go("Suggestions")
        question = page.locator("#suggestion h2").inner_text()
        with analyst.saving(f"Answered no: {question}"):
            analyst.keys("n")
        other.keys("i")
        expect(other.page.locator("#notice")).to_contain_text("was not saved")

    analyst.restart()
    expect(page.locator("#suggestion, .blank")).not_to_contain_text(question)
    analyst.go("Overview")
    expect(page.locator("#lead")).to_contain_text("12 of 42 reviews")


def test_a_checked_count_is_marked_in_the_overview(analyst, page):
    analyst.go("Correct")
    analyst.choose("twice")
    analyst.keys("c")
    size = int(page.locator("#check progress").get_attribute("max"))
    for place in range(size):
        expect(page.locator("#check")).to_contain_text(f"Quote {place + 1} of {size}")
        analyst.keys("y" if "twice" in page.locator(".judged").inner_text() else "n")
    estimate = page.locator("#check .estimate").inner_text()
    count, _, low, high = map(int, re.findall(r"\d+", estimate))
    assert low <= 12 <= high

    analyst.restart()
    expect(page.locator(".node-head .estimate")).to_have_text(estimate)
    analyst.go("Overview")
    expect(page.locator(".priority").first).to_contain_text(f"checked: about {count}")


def test_a_search_is_kept_as_a_problem_and_compared(analyst, page):
    analyst.go("Search")
    page.get_by_role("searchbox").fill("on start")
    analyst.keys("Enter")
    expect(page.locator("#exact mark").first).to_be_visible()
    expect(page.locator(".tally-bar")).to_contain_text("3 reviews accepted")
    analyst.click("Reject all")
    expect(page.get_by_role("button", name="Keep as a problem")).to_be_disabled()
    analyst.click("Accept all")
    analyst.click("Keep as a problem")
    page.get_by_label("Name").fill("will not start")
    analyst.click("Keep")
    expect(analyst.name).to_have_text("will not start")
    expect(analyst.quotes.filter(has_text="on start")).to_have_count(3)

    analyst.restart()
    analyst.go("Compare")
    page.select_option("#side-a", "shop=York")
    expect(page.locator(".side-card h2")).to_have_text(["York", "Hull"])
    page.get_by_role("button", name="will not start, in York").click()
    expect(page.locator("#side-quotes .quote-text", has_text="on start")).to_have_count(2)


def test_next_month_keeps_the_corrections_and_suggests_what_is_new(analyst, page):
    analyst.go("Correct")
    analyst.choose("twice")
    analyst.answer("r", "double billing")
    analyst.restart()

    analyst.go("Files")
    analyst.drop("june.csv", table(MAY[-5:] + JUNE + lines(6, RUDE, 3000)))
    analyst.click("Analyse 1 file")
    news = page.locator(".card:has(#news)")
    expect(news).to_contain_text("june.csv brought 24 new reviews. The project already had 5 rows")
    expect(page.locator(".priority", has_text="double billing")).to_contain_text("15 of 66")
    new = news.locator(".decision", has_text=re.compile("cold", re.I))
    expect(new).to_contain_text("15 reviews")
    expect(news.locator(".decision:visible")).to_have_count(1)
    expect(news.locator("summary")).to_have_text("1 with fewer than 5 reviews, which can wait")
    new.get_by_role("button", name="Keep").click()
    expect(new).to_have_count(0)
    analyst.go("Compare")
    expect(page.locator("#side-a [label=file] option")).to_have_text(["may.csv", "june.csv"])
    page.select_option("#side-a", "file=may.csv")
    expect(page.locator(".side-card")).to_contain_text(
        [re.compile("may.csv42"), re.compile("june.csv24")]
    )


def test_exports_hold_the_corrections_and_deleting_leaves_nothing(analyst, page, cli, tmp_path):
    analyst.go("Correct")
    analyst.choose("twice")
    analyst.answer("r", "double billing")
    analyst.restart()

    analyst.go("Export")
    files = {}
    for title in ("report", "workbook", "codebook", "corrected findings", "results"):
        with page.expect_download() as download:
            analyst.click(f"Download the {title}")
        files[title] = tmp_path / download.value.suggested_filename
        download.value.save_as(files[title])
    assert "double billing" in files["report"].read_text(encoding="utf-8")
    assert files["workbook"].read_bytes().startswith(b"PK")
    with files["corrected findings"].open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["label"] == "negative"
    outcome = cli("insights", files["results"], "--topics", files["codebook"], "--json")
    first = json.loads(outcome.out)["fix_first"][0]
    assert (first["problem"], first["reviews"]) == ("double billing", 12)

    analyst.go("Files")
    analyst.click("Delete project")
    analyst.click("Delete for good")
    expect(page.locator(".steps")).to_be_visible()
    assert not list(analyst.server.path.glob("*may*"))


def test_a_language_model_is_asked_for_first_and_goes_on_after_a_failure(
    analyst, page, monkeypatch
):
    def out_of_credit(request):
        is_coding = reviews_in(prompt_of(request))
        return refusal(402, f"{KEY} is spent") if is_coding else sound(request)

    with serving(monkeypatch, out_of_credit) as mock:
        host = f"127.0.0.1:{mock.server_port}"
        asking = re.compile(rf"{host} gets the text of 12 reviews.* about [\d,]+ tokens")
        analyst.go("Files")
        analyst.click("Set up a language model")
        page.get_by_label("Address of").fill(f"http://{host}/v1")
        page.get_by_label("Model", exact=True).fill("m")
        page.get_by_label("Key, if").fill(KEY)
        analyst.click("Save")
        analyst.click("Code the reviews")
        page.get_by_label("afresh").check()
        expect(page.locator("dialog [aria-busy=false] p")).to_have_text(asking)
        assert mock.requests == []

        analyst.click("Send")
        expect(page.locator("#run")).to_contain_text("no credit left")
        assert KEY not in page.content()
        proposing, sent, mock.respond = prompt_of(mock.requests[0]), len(mock.requests), sound
        analyst.restart()
        analyst.go("Overview")
        expect(page.locator("#lead")).to_contain_text("12 of 42 reviews")
        expect(page.locator("#run")).to_contain_text("did not finish")
        expect(page.locator("main")).not_to_contain_text("openai:m")

        analyst.click("Go on")
        expect(page.get_by_label("afresh")).to_be_checked()
        expect(page.locator("dialog [aria-busy=false] p")).to_have_text(asking)
        assert len(mock.requests) == sent
        analyst.click("Send")
        expect(page.locator("#coded-by")).to_contain_text("openai:m")
        expect(page.locator(".priority", has_text="late delivery")).to_contain_text("9 of 42")
        assert list(map(prompt_of, mock.requests)).count(proposing) == 1

    analyst.go("Files")
    analyst.drop("june.csv", table(JUNE))
    analyst.click("Analyse 1 file")
    expect(page.locator("#coded-by")).to_contain_text("coded the other 15 offline")
