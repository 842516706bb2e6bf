"""An OpenAI-compatible endpoint and its faults, against a mock on loopback."""

import json
import math
import os
import time
from pathlib import Path

import pytest
from mock_endpoint import KEY, refusal, serving

import arde

TOP = {"Positive": 0.4, " positive": 0.2, "neg": 0.15, " Neutral": 0.05, "The": 0.2}
STATED = '```json\n{"positive": 0.1, "neutral": 0.2, "negative": 0.7}\n```'


def completion(content, top=None):
    options = [{"token": token, "logprob": math.log(p)} for token, p in (top or {}).items()]
    logprobs = top and {"content": [options[0] | {"top_logprobs": options}]}
    return 200, {"choices": [{"message": {"content": content}, "logprobs": logprobs}]}


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch, lambda request: completion("Positive", TOP)) as mock:
        yield mock


def normal():
    [aspect] = arde.load("openai:m")("Good tea.", aspects=["tea"]).aspects
    return list(aspect.normal.values())


def test_variants_are_summed_and_a_rerun_costs_nothing(server):
    assert normal() == normal() == pytest.approx([0.75, 0.0625, 0.1875])
    named = ['towards "tea"' in request["messages"][0]["content"] for request in server.requests]
    assert named == [True, False]


def test_there_is_no_default_endpoint():
    with pytest.raises(arde.ArdeError, match="Set OPENAI_BASE_URL"):
        arde.load("openai:m")


def test_a_cap_of_five(server):
    server.respond = lambda r: (
        refusal(400) if r["top_logprobs"] > 5 else completion("Positive", TOP)
    )
    assert normal()[0] == pytest.approx(0.75)
    assert [request["top_logprobs"] for request in server.requests] == [20, 5, 5]


@pytest.mark.parametrize("reply", [refusal(400), refusal(403), completion("positive")])
def test_without_log_probabilities_it_asks_for_stated_ones_and_says_so(server, caplog, reply):
    server.respond = lambda request: reply if "logprobs" in request else completion(STATED)
    assert normal() == pytest.approx([0.1, 0.2, 0.7])
    assert "state its probabilities" in caplog.text
    server.requests.clear()
    assert normal() == pytest.approx([0.1, 0.2, 0.7])
    assert server.requests == []


def test_the_newer_name_of_the_token_limit(server):
    server.respond = lambda r: (
        refusal(400, "use max_completion_tokens")
        if "max_tokens" in r
        else completion("Positive", TOP)
    )
    assert normal()[0] == pytest.approx(0.75)


def thinking(**message):
    return 200, {"choices": [{"message": message, "finish_reason": "length"}]}


def test_an_openai_reasoning_model(server, caplog):
    def respond(request):
        for name in ("max_tokens", "temperature", "logprobs"):
            if name in request:
                hint = ". Use 'max_completion_tokens' instead." * (name == "max_tokens")
                return refusal(400, f"Unsupported parameter: '{name}'{hint}")
        if request.get("reasoning_effort") in ("none", "minimal"):
            return refusal(400, "Unsupported value: 'reasoning_effort'")
        return (
            completion(STATED) if request["max_completion_tokens"] > 1000 else thinking(content="")
        )

    server.respond = respond
    assert normal() == pytest.approx([0.1, 0.2, 0.7])
    assert server.requests[-1]["reasoning_effort"] == "low"
    assert server.requests[-2]["messages"] != server.requests[-1]["messages"]  # asked once
    assert caplog.text.count("reasons before it answers") == 1


def test_thinking_is_turned_off_where_it_can_be(server):
    server.respond = lambda r: (
        completion("Positive", TOP)
        if r.get("reasoning_effort") == "none"
        else thinking(content="", reasoning="Okay, the user")
    )
    assert normal()[0] == pytest.approx(0.75)
    assert [request["max_tokens"] for request in server.requests] == [4, 4, 4]


def test_the_answer_is_read_after_reasoning_that_cannot_be_turned_off(server):
    status, reply = completion("<think>Negative?</think>Positive", TOP)
    thought = [
        {"token": t, "top_logprobs": [{"token": t, "logprob": 0}]} for t in ("Negative", "?")
    ]
    reply["choices"][0]["logprobs"]["content"][:0] = thought
    server.respond = lambda r: (
        (status, reply) if r["max_tokens"] > 4 else thinking(content="<think>")
    )
    assert normal()[0] == pytest.approx(0.75)


@pytest.mark.parametrize(("first", "positive"), [(TOP, 0.75), ({"The": 0.01}, 0.1)])
def test_log_probabilities_for_the_first_token_only(server, first, positive):
    status, reply = completion("**Positive**", {"**": 0.5} | first)
    reply["choices"][0]["logprobs"]["content"].append({"token": "Positive", "top_logprobs": []})
    server.respond = lambda r: (status, reply) if "logprobs" in r else completion(STATED)
    assert normal()[0] == pytest.approx(positive)


@pytest.mark.parametrize(
    ("reply", "phrase"),
    [
        (refusal(200, "Upstream overloaded"), "Upstream overloaded"),
        (refusal(429, "Slow down"), r"429 \(Slow down\)\. Wait"),
        (thinking(content=None, refusal="I cannot help"), "refused: 'I cannot help'"),
        (thinking(content="", reasoning="Hm"), "reasoning .finish_reason 'length'"),
        (
            (200, {"choices": [{"message": {}, "finish_reason": "content_filter"}]}),
            "content_filter",
        ),
    ],
)
def test_the_servers_own_reason_is_shown(server, reply, phrase):
    server.respond = lambda request: reply
    with pytest.raises(arde.ArdeError, match=phrase):
        normal()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "on_error", "phrase"),
    [
        (refusal(429), "stop", "answered 429"),
        (refusal(503), "skip", "in a row have failed"),
        (refusal(402), "skip", "no credit"),
        ((429, {"error": {"message": "Over", "code": "insufficient_quota"}}), "skip", "no credit"),
    ],
)
def test_a_server_that_gives_out_ends_a_run_that_can_be_resumed(
    server, tmp_path, fault, on_error, phrase
):
    source, output = tmp_path / "a.txt", tmp_path / "out.jsonl"
    source.write_text("Good tea.\n" * 7 + "".join(f"Late tea {n}.\n" for n in range(8)))
    server.respond = lambda r: fault if "Late" in str(r) else completion("Positive", TOP)
    options = {"nlp": arde.load("openai:m"), "aspects": ["tea"]}
    with pytest.raises(arde.ArdeError, match=phrase):
        arde.analyze_file(source, output, on_error=on_error, **options)
    assert len((tmp_path / "out.jsonl.partial").read_text().splitlines()) == 1 + 7
    server.respond = lambda request: completion("Positive", TOP)
    assert arde.analyze_file(source, output, resume=True, **options) == 15
    assert [json.loads(line)["error"] for line in output.read_text().splitlines()] == [None] * 15


def test_a_passing_fault_is_retried(server):
    faults = [refusal(429), refusal(503)]
    server.respond = lambda request: faults.pop() if faults else completion("Positive", TOP)
    assert normal()[0] == pytest.approx(0.75)


@pytest.mark.parametrize(
    "reply",
    [completion("Sorry", {"Sorry": 0.99, "neutral": 0.001}), (200, {}), (200, "x"), refusal(500)],
)
def test_an_unusable_reply_fails_its_row_alone(server, cli, reply):
    server.respond = lambda r: reply if "Odd" in str(r) else completion("Positive", TOP)
    options = ("--model", "openai:m", "--aspects", "tea", "--on-error", "skip")
    odd, good = cli("analyze", "--text", "Odd tea.", "--text", "Good tea.", *options).records
    assert odd["error"] and odd["aspects"] == []
    assert good["aspects"][0]["sentiment"] == "positive"


@pytest.mark.parametrize("content", ["positive", '{"positive": 0.9}', STATED.replace("0.7", "7")])
def test_an_unusable_statement_is_never_neutral(server, content, caplog):
    server.respond = lambda request: completion(content)
    with pytest.raises(arde.ArdeError, match="three probabilities"):
        normal()
    assert "no log-probabilities" in caplog.text


def test_the_key_reaches_neither_log_nor_cache(server, cli):
    normal()
    server.respond = lambda request: refusal(401, f"bad key {KEY}")
    options = "--aspects", "tea", "--model", "openai:m", "--on-error", "skip"
    outcome = cli("analyze", "--text", "Other tea.", *options)
    outcome.refused("401", "[key]")
    cached = [
        path.read_text() for path in Path(os.environ["ARDE_CACHE"]).rglob("*") if path.is_file()
    ]
    assert cached
    assert KEY not in outcome.out + outcome.err + "".join(cached)


def test_concurrency_is_bounded(server):
    running, peaks = [], []

    def respond(request):
        running.append(1)
        peaks.append(len(running))
        time.sleep(0.02)
        running.pop()
        return completion("Positive", TOP)

    server.respond = respond
    list(arde.load("openai:m", threads=2).pipe([f"Tea {n}." for n in range(12)], aspects=["tea"]))
    assert len(peaks) == 24
    assert max(peaks) <= 2
