"""Comprehend's own client against the stand-in model."""

import boto3
import botocore.model
import pytest
import requests
from botocore.config import Config
from botocore.exceptions import ClientError

SPANISH = "La comida estaba muy fría y el camarero tardó una hora en traernos la cuenta."


@pytest.fixture(params=["json", "smithy-rpc-v2-cbor"])
def connect(request, monkeypatch):
    monkeypatch.setattr(botocore.model.ServiceModel, "resolved_protocol", request.param)
    return lambda url, key="sesame": boto3.client(
        "comprehend",
        endpoint_url=url,
        region_name="us-east-1",
        aws_access_key_id=key,
        aws_secret_access_key=key,
        config=Config(proxies={}, retries={"total_max_attempts": 1}),
    )


@pytest.fixture
def client(connect, stand_in):
    return connect(stand_in)


def scores(judged):
    return [judged["SentimentScore"][key] for key in ("Positive", "Negative", "Neutral", "Mixed")]


def test_a_texts_sentiment_rests_on_its_findings(client):
    for text, label, expected in [
        ("The soup is great.", "POSITIVE", [0.8, 0, 0.2, 0]),
        ("Keeps crashing", "NEGATIVE", [0, 0.51, 0.49, 0]),
        ("The soup is great. The waiter is awful.", "MIXED", [0.08, 0.18, 0.02, 0.72]),
        ("We had soup. Please add tea.", "NEUTRAL", [0, 0, 1, 0]),
        (" ", "NEUTRAL", [0, 0, 1, 0]),
    ]:
        answer = client.detect_sentiment(Text=text, LanguageCode="en")
        assert (answer["Sentiment"], scores(answer)) == (label, pytest.approx(expected))
        assert answer["ResponseMetadata"]["RequestId"]


def test_mentions_of_one_term_are_grouped_and_count_code_points(client):
    text = "😀 é Soups are great. The waiter came. The soup is awful."
    soup, waiter = client.detect_targeted_sentiment(Text=text, LanguageCode="en")["Entities"]
    assert soup["DescriptiveMentionIndex"] == [0]
    mentions = [*soup["Mentions"], *waiter["Mentions"]]
    assert [
        (m["Text"], m["BeginOffset"], m["EndOffset"], m["MentionSentiment"]["Sentiment"])
        for m in mentions
    ] == [("Soups", 4, 9, "POSITIVE"), ("soup", 42, 46, "NEGATIVE"), ("waiter", 25, 31, "NEUTRAL")]
    assert scores(mentions[0]["MentionSentiment"]) == pytest.approx([0.8, 0.05, 0.15, 0])
    assert {(m["Type"], m["Score"], m["GroupScore"]) for m in mentions} == {("OTHER", 1, 1)}
    assert client.detect_targeted_sentiment(Text="Hello.", LanguageCode="en")["Entities"] == []


@pytest.mark.parametrize("name", ["detect_sentiment", "detect_targeted_sentiment"])
def test_a_batch_answers_as_single_calls_do_and_a_bad_text_fails_alone(client, name):
    texts = ["unscorable", "The soup is great.", "unscorable", SPANISH, "The waiter is awful."]
    batch = getattr(client, f"batch_{name}")
    answer = batch(TextList=texts, LanguageCode="en")
    assert [(error["Index"], error["ErrorCode"]) for error in answer["ErrorList"]] == [
        (0, "InternalServerException"),
        (2, "InternalServerException"),
    ]
    for index, result in zip((1, 3, 4), answer["ResultList"], strict=True):
        single = getattr(client, name)(Text=texts[index], LanguageCode="en")
        del single["ResponseMetadata"]
        assert result == single | {"Index": index}
    full = batch(TextList=["a" * 5000] * 25, LanguageCode="en")
    assert ([result["Index"] for result in full["ResultList"]], full["ErrorList"]) == (
        list(range(25)),
        [],
    )


def test_a_failed_request_raises_the_clients_own_exception(client):
    errors = client.exceptions
    for text, language, error, words in [
        ("é" * 2501, "en", errors.TextSizeLimitExceededException, "5,002 bytes"),
        ("a" * 2_000_000, "en", errors.TextSizeLimitExceededException, "2,000,000 bytes"),
        ("Hola", "es", errors.UnsupportedLanguageException, "'es'.* only en"),
        ("unscorable", "en", errors.InternalServerException, "no answer"),
    ]:
        with pytest.raises(error, match=words):
            client.detect_targeted_sentiment(Text=text, LanguageCode=language)
    with pytest.raises(errors.BatchSizeLimitExceededException, match="25"):
        client.batch_detect_sentiment(TextList=["a"] * 26, LanguageCode="en")
    with pytest.raises(errors.TextSizeLimitExceededException, match="index 1 has 5,002"):
        client.batch_detect_sentiment(TextList=["a", "é" * 2501], LanguageCode="en")
    with pytest.raises(errors.UnsupportedLanguageException):
        client.batch_detect_sentiment(TextList=["a"], LanguageCode="ja")
    with pytest.raises(ClientError, match=r"UnknownOperationException.*DetectSentiment"):
        client.detect_entities(Text="a", LanguageCode="en")


def test_a_wrong_key_is_refused(connect, stand_in):
    with pytest.raises(ClientError, match=r"UnrecognizedClientException.*ARDE_TOKEN"):
        connect(stand_in, "wrong").detect_sentiment(Text="a", LanguageCode="en")


@pytest.mark.parametrize("languages", [None, ("es", "zh")])
def test_the_languages_are_the_models(connect, serve, languages):
    client = connect(serve(languages=languages))
    assert client.detect_targeted_sentiment(Text=SPANISH, LanguageCode="es")["Entities"] == []
    assert client.detect_sentiment(Text="好", LanguageCode="zh-TW")["Sentiment"] == "NEUTRAL"


@pytest.mark.parametrize(
    "body", ["", "[]", '{"Text": "a"}', '{"Text": "", "LanguageCode": "en"}', "[" * 9000], ids=len
)
def test_a_malformed_body_is_an_invalid_request(stand_in, body):
    target = "Comprehend_20171127.DetectSentiment"
    headers = {"Authorization": "Bearer sesame", "X-Amz-Target": target}
    response = requests.post(stand_in, data=body, headers=headers)
    assert (response.status_code, response.json()["__type"]) == (400, "InvalidRequestException")
    assert response.headers["Content-Type"] == "application/x-amz-json-1.1"
