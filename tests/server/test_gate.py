"""Every route that is not listed as open needs the token, a place in the queue and a small body."""

import logging
import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from fastapi.testclient import TestClient
from starlette.responses import PlainTextResponse
from starlette.websockets import WebSocketDisconnect

from arde.core.errors import ArdeError
from arde.server.app import create_app
from arde.server.settings import ServerSettings

OPEN = {"/", "/health", "/docs", "/openapi.json"}
SIGNED = "AWS4-HMAC-SHA256 Credential={}/20260101/eu-west-1/comprehend/aws4_request, Signature=0"


def credentials(token):
    yield {"Authorization": f"Bearer {token}"}
    yield {"Ocp-Apim-Subscription-Key": token}
    yield {"Authorization": SIGNED.format(token)}


def add_route(app):
    app.add_route("/new", lambda request: PlainTextResponse("new"), ["GET", "POST"])


def test_every_route_but_the_open_ones_refuses_a_missing_or_wrong_token(serve):
    apps, token = [], "a/b,c+d="
    url = serve(token=token, extend=lambda app: (add_route(app), apps.append(app)))
    routes = {
        (method, re.sub(r"{\w+}", "DetectSentiment", route.path))
        for route in apps[0].routes
        for method in getattr(route, "methods", ())
    }
    guarded = {(m, path) for m, path in routes if not (m in ("GET", "HEAD") and path in OPEN)}
    assert {("POST", "/"), ("GET", "/new"), ("POST", "/language/:analyze-text")} < guarded
    wrong = [{}, *(h for given in ("", "a", token + "x", "é") for h in credentials(given))]
    for method, path in guarded | {("GET", "/absent"), ("POST", "/health"), ("POST", "/page/a")}:
        for headers in wrong:
            assert requests.request(method, url + path, headers=headers).status_code == 401
        for headers in credentials(token):
            assert requests.request(method, url + path, headers=headers).status_code != 401
    for path in (*OPEN, "/page/asking.js", "/static-offline-docs/swagger-ui.css"):
        assert requests.get(url + path).status_code == 200


@pytest.mark.parametrize("path", ["/page/%2e%2e/metrics", "/page/%2e%2e/app.py"])
def test_an_open_folder_leads_nowhere_else(stand_in, path):
    request = requests.Request("GET", stand_in).prepare()
    request.url = stand_in + path  # as written: `prepare` would resolve it
    with requests.Session() as session:
        assert session.send(request).status_code in (401, 404)


def test_a_websocket_route_would_not_pass_either(nlp):
    app = create_app(nlp, ServerSettings(token="sesame"))
    app.router.add_websocket_route("/live", lambda websocket: websocket.accept())
    with pytest.raises(WebSocketDisconnect), TestClient(app).websocket_connect("/live"):
        pass


def test_a_new_route_gets_the_size_limit_and_the_queue(serve):
    entered, leave = threading.Event(), threading.Event()
    url = serve(
        queue=1, max_body=50, extend=add_route, before=lambda _: (entered.set(), leave.wait(60))
    )
    assert requests.post(f"{url}/new", data="a" * 50).text == "new"
    assert requests.post(f"{url}/new", data="a" * 51).status_code == 413
    with ThreadPoolExecutor() as pool:
        first = pool.submit(requests.post, f"{url}/v1/analyze", json={"text": "a"})
        assert entered.wait(60)
        paths = "/new", "/", "/language/:analyze-text"
        new, aws, azure = refused = [requests.post(url + path) for path in paths]
        watched = [requests.get(url + path).status_code for path in ("/health", "/metrics")]
        leave.set()
    assert (first.result().status_code, watched) == (200, [200, 200])
    assert [response.headers["Retry-After"] for response in refused] == ["1"] * 3
    assert new.status_code == 503
    assert (aws.status_code, aws.json()["__type"]) == (429, "TooManyRequestsException")
    assert (azure.status_code, azure.json()["error"]["code"]) == (429, "TooManyRequests")


@pytest.mark.parametrize(("failure", "status"), [(ArdeError, 502), (ValueError, 500)])
def test_a_failing_model_is_reported_in_each_shape_and_logs_no_text(serve, caplog, failure, status):
    def fail(text):
        raise failure(text)

    url, text = serve(before=fail, workers=2), "A secret. Another secret. A third."
    assert requests.post(f"{url}/v1/analyze", json={"text": text}).status_code == status
    target = {"X-Amz-Target": "Comprehend_20171127.DetectSentiment"}
    aws = requests.post(url, json={"Text": text, "LanguageCode": "en"}, headers=target)
    assert (aws.status_code, aws.json()["__type"]) == (500, "InternalServerException")
    body = {"documents": [{"id": "1", "text": text}]}
    azure = requests.post(f"{url}/text/analytics/v3.1/sentiment", json=body)
    assert (azure.status_code, azure.json()["error"]["code"]) == (500, "InternalServerError")
    assert "secret" not in caplog.text
    assert any(record.levelno == logging.ERROR for record in caplog.records) == (status == 500)
