"""A real `arde serve` process on loopback."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import msgspec
import pytest
import requests
from playwright.sync_api import expect

from arde.cli.serve import exposure_warning
from arde.server.schema import AnalyzeResponse

JSON = {"Content-Type": "application/json"}


@contextmanager
def serving(*options, token=""):
    command = [sys.executable, "-m", "arde", "serve", "--port", "0", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=os.environ | {"ARDE_TOKEN": token}, **pipes) as process:
        try:
            [url] = re.findall(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
            yield url, process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def url():
    with serving("--max-body", "20000", "--max-texts", "5") as (address, _):
        yield address


def post(url, **options):
    return requests.post(f"{url}/v1/analyze", timeout=60, **options)


def test_answers_have_the_shape_of_json_lines(url, cli):
    texts = ["Great food, slow service.", "Nice view."]
    expected = cli("analyze", "--text", texts[0], "--text", texts[1]).records
    body = post(url, json={"texts": texts}).json()
    assert (
        body == {"results": expected} == msgspec.to_builtins(msgspec.convert(body, AnalyzeResponse))
    )
    assert post(url, json={"text": texts[0]}).json() == {"results": expected[:1]}


def test_one_bad_text_fails_alone(url):
    body = {"texts": ["Great food \ud800", 7, "No", None], "aspects": [[6, 10], "tea"]}
    good, *bad = post(url, json=body).json()["results"]
    assert (good["aspects"][0]["term"], good["not_mentioned"]) == ("food", ["tea"])
    assert [bool(record["error"]) for record in (good, *bad)] == [False, True, True, True]
    assert 'arde_texts_total{outcome="error"}' in requests.get(f"{url}/metrics").text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (json.dumps({"texts": ["a"] * 6}), 422),
        ("{}", 422),
        ('{"text": NaN}', 422),
        ('{"text": "a", "aspects": [""]}', 422),
        ('{"\\ud800": 1}', 422),
        ("[" * 9000, 400),
        (json.dumps({"text": "a" * 20000}), 413),
    ],
    ids=lambda value: str(value)[:20],
)
@pytest.mark.parametrize("chunked", [False, True])
def test_refusals(url, body, status, chunked):
    response = post(url, data=iter([body.encode()]) if chunked else body, headers=JSON)
    assert response.status_code == status
    assert response.json()["detail"]


def test_a_token_guards_the_work_and_the_metrics():
    with serving(token="sesame") as (url, _):
        for given, status in (("", 401), ("Bearer wrong", 401), ("Bearer sesame", 200)):
            headers = {"Authorization": given}
            assert post(url, json={"text": "a"}, headers=headers).status_code == status
            assert requests.get(f"{url}/metrics", headers=headers).status_code == status
        assert requests.get(f"{url}/health").json() == {"status": "ok"}


def test_listening_beyond_loopback_without_a_token_is_warned_of():
    assert "ARDE_TOKEN" in exposure_warning("0.0.0.0", None)
    assert exposure_warning("0.0.0.0", "sesame") is exposure_warning("::1", None) is None


def test_a_full_queue_gives_503_and_sigterm_finishes_what_is_in_flight():
    body = b'{"text": "The secret sauce was great."}'
    with serving("--queue", "1") as (url, process):
        slow = http.client.HTTPConnection(url.removeprefix("http://"))
        slow.request("POST", "/v1/analyze", body[:5], JSON | {"Content-Length": str(len(body))})
        for _ in range(500):
            if "arde_requests_in_flight 1.0" in requests.get(f"{url}/metrics?secret").text:
                break
            time.sleep(0.02)
        refused = post(url, data=body, headers=JSON)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert requests.get(f"{url}/health").ok
        process.send_signal(signal.SIGTERM)
        time.sleep(0.5)
        slow.send(body[5:])
        assert json.load(slow.getresponse())["results"][0]["aspects"]
        slow.close()
        assert "secret" not in process.communicate(timeout=60)[0]


def test_schemathesis_finds_no_server_error(url, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", "-c", checks]
    run = subprocess.run(
        [*command, "--seed", "1", "-n", "60"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout
    assert re.search(r"\d+ generated", run.stdout)


def test_the_page_highlights_aspects_and_follows_the_slider(url, page):
    page.goto(url)
    page.fill("#text", "🙂 <img src=x onerror=alert(1)> The pizza was great.")
    expect(page.locator("mark.positive")).to_contain_text(["pizza"])
    expect(page.locator("#marked")).to_have_text(page.input_value("#text"))
    page.fill("#text", "Great food.")
    expect(page.locator("#results h2")).to_have_text(["food: positive"])
    page.locator("#lambda").fill("2")
    expect(page.locator(".debiased output").first).to_contain_text("-")
    expect(page.locator("mark.positive")).to_have_count(0)
    page.goto(f"{url}/docs")
    expect(page.get_by_text("/v1/analyze").first).to_be_visible(timeout=30_000)
    assert all(address.startswith((url, "data:")) for address in page.requested)
