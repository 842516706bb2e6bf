"""A real `arde serve` process on loopback."""

import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import time

import msgspec
import pytest
import requests
from support import ROOT

from arde.cli.serve import exposure_warning
from arde.server.native import AnalyzeResponse

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def url(serving):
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
        ("{", 422),
        ('{"text": "a", "aspect": ["a"]}', 422),
        ('{"text": "a", "aspects": [[0, 1.0]]}', 422),
        ('{"text": "a", "aspects": [[false, true]]}', 422),
        (json.dumps({"text": "a", "aspects": ["a"] * 101}), 422),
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


def test_listening_beyond_loopback_without_a_token_is_warned_of():
    assert "ARDE_TOKEN" in exposure_warning("0.0.0.0", None)
    assert exposure_warning("0.0.0.0", "sesame") is exposure_warning("::1", None) is None


@pytest.mark.slow
def test_a_full_queue_gives_503_and_sigterm_finishes_what_is_in_flight(serving):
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


def test_headers_that_do_not_end_are_refused(url):
    with socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2])), 60) as connection:
        connection.sendall(b"GET /health HTTP/1.1\r\nX: ".ljust(64 * 1024 + 1, b"a"))
        assert connection.recv(100).startswith(b"HTTP/1.1 400")


def test_a_body_that_any_site_could_post_is_refused(url):
    plain = post(url, data='{"text": "a"}', headers={"Content-Type": "text/plain"})
    assert (plain.status_code, "Content-Type" in plain.json()["detail"]) == (422, True)
    with_charset = {"Content-Type": "application/json; charset=utf-8"}
    assert post(url, data='{"text": "a"}', headers=with_charset).ok


@pytest.mark.weights
@pytest.mark.parametrize("client", ["boto3", "TextAnalyticsClient"])
def test_the_documented_programs_print_what_the_docs_say(serve, nlp, monkeypatch, capsys, client):
    manual = (ROOT / "docs" / "serving.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n([^`]*)```\n\n```text\n([^`]*)```", manual)
    [(program, printed)] = [example for example in examples if client in example[0]]
    monkeypatch.setenv("ARDE_TOKEN", "sesame")
    assert program.count("http://127.0.0.1:8000") == 1
    exec(program.replace("http://127.0.0.1:8000", serve(analyzer=nlp, token="sesame")), {})
    assert capsys.readouterr().out == printed


@pytest.mark.slow
def test_the_containers_health_check_tells_a_healthy_server(url, tmp_path):
    dockerfile = (ROOT / "Dockerfile").read_text()
    [command] = re.findall(r"^HEALTHCHECK .* CMD (.*)", dockerfile, re.MULTILINE)
    port, given = url.rpartition(":")[2], tmp_path / "cmdline"
    command = command.replace("/proc/1/cmdline", given.as_posix())
    for path, option, code in (("/health", "--port\0", 0), ("/absent", "--port=", 1)):
        given.write_text(f"arde\0serve\0{option}{port}\0")
        _, *arguments = json.loads(command.replace("/health", path))
        assert subprocess.run([sys.executable, *arguments]).returncode == code
