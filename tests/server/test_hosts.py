"""A server on loopback answers only to this machine's own names."""

import pytest
import requests
from starlette.datastructures import Headers

from arde.server.hosts import has_local_host, has_own_origin

LOCAL = ["localhost", "LocalHost.:80", "app.localhost:1", "127.0.0.1:8000", "[::1]:8000"]
FOREIGN = ["", "a.test", "localhost.a.test", "127.0.0.1.a.test", "a.test@localhost", "0.0.0.0"]


def test_only_loopback_and_allowed_names_are_local():
    assert [host for host in LOCAL + FOREIGN if has_local_host(Headers({"host": host}))] == LOCAL
    assert has_local_host(Headers({"host": "a.test:443"}), ["A.test"])
    assert not has_local_host(Headers(raw=[(b"host", b"localhost"), (b"host", b"a.test")]))


@pytest.mark.parametrize(
    ("origin", "own"),
    [("http://localhost:1", True), ("http://localhost:2", False), ("null", False), (None, True)],
)
def test_an_origin_must_be_the_host_itself(origin, own):
    headers = {"host": "localhost:1"} | ({"origin": origin} if origin else {})
    assert has_own_origin(Headers(headers)) is own


@pytest.mark.slow
def test_the_command_refuses_a_foreign_host_even_on_open_routes(serving):
    with serving("--model", "fast", "--allow-host", "proxy.test") as (url, _):
        for host, status in (("localhost", 200), ("proxy.test", 200), ("other.test", 403)):
            headers = {"Host": host}
            page = requests.get(url, headers=headers)
            answer = requests.post(f"{url}/v1/analyze", json={"text": "a"}, headers=headers)
            assert (page.status_code, answer.status_code) == (status, status)
        assert "Host header" in answer.json()["detail"]
