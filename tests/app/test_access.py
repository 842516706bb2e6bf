import os
import re
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from app_client import may

from arde.app import api, web


def test_every_route_needs_the_token(app):
    del app.http.headers["Authorization"]
    paths = [(route.method, re.sub("{.*?}", "1", route.path)) for route in api.ROUTES]
    for method, path in [*paths, ("GET", "/"), ("GET", "/app.js"), ("GET", "/?token=é")]:
        assert app.http.request(method, path).status_code == 403


def test_the_first_address_sets_a_cookie(app, monkeypatch, tmp_path):
    (tmp_path / "index.html").write_text("page")
    monkeypatch.setattr(web, "PAGE", tmp_path)
    del app.http.headers["Authorization"]
    page = app.http.get("/?token=secret")
    assert "HttpOnly; SameSite=Strict" in page.headers["set-cookie"]
    assert "secret" not in page.headers["set-cookie"]
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert app.http.get("/api/projects").json() == []


@pytest.mark.parametrize(
    "headers", [{"Host": "example.com"}, {"Origin": "http://127.0.0.1:9"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_refused(app, headers):
    assert app.http.post("/api/projects", json={}, headers=headers).status_code == 403


def test_an_upload_past_the_limit_leaves_nothing(app, monkeypatch):
    monkeypatch.setattr(web, "MAX_UPLOAD", 100)
    project = app.create({})
    for content in (may(), iter([may()])):  # with its length told, and without
        assert project.upload("may.csv", content, 413)["code"] == "too_large"
    assert list(app.folder.path.glob(".*.work/*/*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="it has no modes, and no SIGINT to send")
def test_the_command_serves_and_keeps_its_files_private(tmp_path):
    command = [sys.executable, "-m", "arde", "app", tmp_path / "own", "--port=0", "--no-browser"]
    environment = os.environ | {"ARDE_TOKEN": "secret"}
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            address, _, query = server.stdout.readline().strip().partition("/?")
            assert address.startswith("http://127.0.0.1:") and query == "token=secret"
            headers = {"Authorization": "Bearer secret"}
            request = Request(f"{address}/api/projects", b'{"example": true}', headers)
            with build_opener(ProxyHandler({})).open(request) as answer:
                assert b'"state":"running"' in answer.read()
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 130
    assert {path.stat().st_mode & 0o077 for path in tmp_path.rglob("*")} == {0}
