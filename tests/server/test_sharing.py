"""Who gets the workers next. The model is stepped by hand, so nothing here is timed."""

import http.client
import json
import queue
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from arde.server.sharing import Workers

SENTENCES = [f"The soup number {n} is great." for n in range(256)]
LARGE = pytest.mark.parametrize(
    "large", [{"texts": SENTENCES}, {"text": " ".join(SENTENCES)}], ids=["many", "long"]
)


class Stepper:
    """Holds the model at each sentence until it is let through."""

    def __init__(self):
        self.entered, self.permits = queue.Queue(), threading.Semaphore(0)

    def __call__(self, text):
        self.entered.put(text)
        assert self.permits.acquire(timeout=60)

    def next(self):
        self.permits.release()
        return self.entered.get(timeout=60)


def until(condition):
    for _ in range(6000):
        if condition():
            return
        time.sleep(0.01)
    pytest.fail("The server never got there.")


def metrics(url):
    return requests.get(f"{url}/metrics").text


def post(url, body):
    return requests.post(f"{url}/v1/analyze", json=body, timeout=60).json()["results"]


@pytest.fixture
def lanes(monkeypatch):
    """Every lane that has joined the line."""
    started, start = [], Workers.start

    def recording(self, step):
        lane = start(self, step)
        started.append(lane)
        return lane

    monkeypatch.setattr(Workers, "start", recording)
    return started


@LARGE
@pytest.mark.parametrize("small", ["A waiter.", "A waiter." + " " * 1000], ids=["short", "padded"])
def test_a_small_request_waits_for_one_sentence_of_a_large_one(serve, lanes, large, small):
    model = Stepper()
    url = serve(before=model)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(post, url, large)
        model.entered.get(timeout=60)
        assert [model.next() for _ in range(20)] == SENTENCES[1:21]
        before = len(lanes)
        second = pool.submit(post, url, {"text": small})
        until(lambda: len(lanes) > before)
        assert [model.next(), model.next()] == ["A waiter.", SENTENCES[21]]
        assert second.result()[0]["aspects"][0]["term"] == "waiter"
        model.permits.release(256)
        assert sum(len(record["aspects"]) for record in first.result()) == 256


def test_a_spare_worker_answers_while_a_large_request_holds_the_others(serve):
    model = Stepper()
    url = serve(spare_workers=1, before=lambda text: text in SENTENCES and model(text))
    with ThreadPoolExecutor() as pool:
        pool.submit(post, url, {"text": " ".join(SENTENCES[:5])})
        model.entered.get(timeout=60)
        assert post(url, {"text": "A waiter."})[0]["aspects"]
        assert model.entered.empty()
        model.permits.release(5)


def test_a_request_that_is_alone_gets_every_worker_and_no_more(serve):
    together, threads = threading.Barrier(3), set()
    url = serve(workers=3, before=lambda _: (threads.add(threading.get_ident()), together.wait(60)))
    assert len(post(url, {"text": " ".join(SENTENCES[:30])})[0]["aspects"]) == 30
    assert len(threads) == 3


@LARGE
def test_the_work_of_a_client_that_has_gone_is_dropped(serve, large):
    model = Stepper()
    url = serve(before=model)
    clients = [http.client.HTTPConnection(url.removeprefix("http://")) for _ in range(2)]
    for count, (client, body) in enumerate(zip(clients, (large, {"text": "Tea."}), strict=True), 1):
        client.request(
            "POST", "/v1/analyze", json.dumps(body), {"Content-Type": "application/json"}
        )
        until(lambda n=count: f"arde_requests_in_flight {n}.0" in metrics(url))
        until(model.entered.qsize)
    for client in clients:
        client.close()
    for _ in range(3):  # round trips, which the server reads after the closes
        assert "arde_requests_in_flight 2.0" in metrics(url)
    model.permits.release(1000)
    until(lambda: 'arde_requests_total{status="499"} 2.0' in metrics(url))
    assert list(model.entered.queue) == SENTENCES[:1]
    assert "arde_requests_in_flight 0.0" in metrics(url)


def test_many_clients_each_get_their_own_answer(serve):
    url = serve(workers=2, before=lambda _: time.sleep(0.002))
    texts = [" ".join(SENTENCES[n : n + 1 + n % 3 * 9]) for n in range(64)]
    with ThreadPoolExecutor(64) as pool:
        records = [r for [r] in pool.map(lambda text: post(url, {"text": text}), texts)]
    for text, record in zip(texts, records, strict=True):
        assert " ".join(f"{finding['text']}." for finding in record["findings"]) == text


def test_a_finished_lane_is_reported_while_others_go_on():
    workers, stop = Workers(1), threading.Event()
    endless = [workers.start(lambda: not stop.is_set()) for _ in range(40)]
    try:
        assert workers.start(lambda: False).result(timeout=60) is None
        assert not any(lane.done() for lane in endless)
    finally:
        stop.set()
    assert [lane.result(timeout=60) for lane in endless] == [None] * 40
