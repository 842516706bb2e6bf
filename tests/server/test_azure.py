"""Azure's own client against the stand-in model, on both routes."""

import pytest
import requests
from azure.ai.textanalytics import TextAnalyticsClient
from azure.core.credentials import AzureKeyCredential
from azure.core.exceptions import ClientAuthenticationError, HttpResponseError

from arde.server.azure.offsets import graphemes

FAMILY = "👨‍👩‍👧"  # one cluster of five code points and eight UTF-16 units
GERMAN = "Das Essen war leider kalt und der Kellner hat uns eine Stunde warten lassen."
KEY = {"Ocp-Apim-Subscription-Key": "sesame"}


@pytest.fixture(params=["2023-04-01", "v3.1"])
def connect(request):
    return lambda url, key="sesame": TextAnalyticsClient(
        url, AzureKeyCredential(key), api_version=request.param, use_env_settings=False
    )


@pytest.fixture
def analyze(connect, stand_in):
    with connect(stand_in) as client:
        yield client.analyze_sentiment


def post(url, documents, **task):
    body = {"kind": "SentimentAnalysis", "analysisInput": {"documents": documents}} | task
    return requests.post(f"{url}/language/:analyze-text?api-version=any", json=body, headers=KEY)


def scores(judged):
    return [judged.confidence_scores[label] for label in ("positive", "neutral", "negative")]


def test_sentences_and_documents_rest_on_findings(analyze):
    mixed, unnamed, torn, plain = analyze(
        [
            "The soup is great. We sat down. The waiter is awful.",
            "Keeps crashing",
            "The soup is great, the wine is great, but the waiter is awful.",
            "We had soup.",
        ]
    )
    assert [(s.text, s.offset, s.sentiment) for s in mixed.sentences] == [
        ("The soup is great.", 0, "positive"),
        ("We sat down.", 19, "neutral"),
        ("The waiter is awful.", 32, "negative"),
    ]
    assert (mixed.sentiment, scores(mixed)) == ("mixed", pytest.approx([0.4, 0.15, 0.45]))
    assert (unnamed.sentiment, scores(unnamed)) == ("negative", pytest.approx([0, 0.49, 0.51]))
    assert (torn.sentiment, scores(torn)) == ("positive", pytest.approx([0.6272, 0.02, 0.3528]))
    assert (plain.sentiment, scores(plain), plain.warnings) == ("neutral", [0, 1, 0], [])
    assert not mixed.sentences[0].mined_opinions


def test_opinions_are_mined_with_their_negation_and_without_neutral_targets(analyze):
    text = (
        "We had wine. The soup and the waiter are not great. The wine isn't very awful. "
        "The soup is never great. The wine is great."
    )
    [document] = analyze([text], show_opinion_mining=True)
    opinions = [opinion for s in document.sentences for opinion in s.mined_opinions]
    assert [
        (o.target.text, o.target.sentiment, a.text, a.sentiment, a.is_negated)
        for o in opinions
        for a in o.assessments
    ] == [
        ("soup", "negative", "great", "negative", True),
        ("waiter", "negative", "great", "negative", True),
        ("wine", "positive", "awful", "positive", True),
        ("soup", "negative", "great", "negative", True),
        ("wine", "positive", "great", "positive", False),
    ]
    assert len(opinions) == 5
    assert scores(opinions[0].target) == pytest.approx([0.1, 0, 0.9])
    for part in (part for o in opinions for part in (o.target, *o.assessments)):
        assert text[part.offset : part.offset + part.length] == part.text


@pytest.mark.parametrize(
    ("unit", "family"), [("UnicodeCodePoint", 5), ("Utf16CodeUnit", 8), ("TextElement_v8", 1)]
)
def test_offsets_count_in_the_unit_asked_for(analyze, unit, family):
    text = f"Hi {FAMILY}\nThe soup{FAMILY} is great."
    [document] = analyze([text], show_opinion_mining=True, string_index_type=unit)
    sentence = document.sentences[1]
    [opinion] = sentence.mined_opinions
    assert [(p.offset, p.length) for p in (sentence, opinion.target, *opinion.assessments)] == [
        (4 + family, 18 + family),
        (8 + family, 4 + family),
        (16 + 2 * family, 5),
    ]


def test_a_span_that_cuts_a_cluster_takes_all_of_it():
    assert graphemes("a\r\ncafe\u0301 b")((3, 7)) == ("cafe\u0301", 2, 4)


def test_the_wire_has_the_default_unit_shared_assessments_and_no_nulls(stand_in):
    text = f"{FAMILY} soup and wine are great \ud83d"
    documents = [{"id": "x", "text": None}, {"id": 7, "text": text}]
    response = post(stand_in, documents, parameters={"opinionMining": True})
    assert "null" not in response.text
    [document] = response.json()["results"]["documents"]
    [sentence] = document["sentences"]
    assert (document["id"], sentence["text"], len(sentence["assessments"])) == ("7", text, 1)
    relation = {"relationType": "assessment", "ref": "#/documents/0/sentences/0/assessments/0"}
    targets = [(target["offset"], target["relations"]) for target in sentence["targets"]]
    assert targets == [(2, [relation]), (11, [relation])]


def test_a_bad_document_fails_alone_and_is_counted(analyze):
    texts = ["", "e\u0301" * 5120, "a" * 5121, "Hallo", GERMAN, "unscorable", "The soup is great."]
    documents = [{"id": f"d{9 - n}", "text": text} for n, text in enumerate(texts)]
    documents[3]["language"], documents[6]["language"] = "de", "en-GB"
    replies = []
    results = analyze(documents, show_stats=True, raw_response_hook=replies.append)
    assert [result.id for result in results] == [document["id"] for document in documents]
    assert [r.error.code if r.is_error else r.sentiment for r in results] == [
        "InvalidDocument",
        "neutral",
        "InvalidDocument",
        "UnsupportedLanguageCode",
        "neutral",
        "InternalServerError",
        "positive",
    ]
    assert dict(results[1].statistics) == {"character_count": 5120, "transaction_count": 6}
    assert replies[0].model_version == "words"
    assert dict(replies[0].statistics) == {
        "document_count": 7,
        "valid_document_count": 3,
        "erroneous_document_count": 4,
        "transaction_count": 8,
    }


def test_a_failed_request_raises_the_clients_own_error(analyze, connect, stand_in):
    assert len(analyze(["a"] * 10)) == 10
    for documents, options, status, code in [
        (["a"] * 11, {}, 400, "InvalidDocumentBatch"),
        ([{"id": "1", "text": "a"}] * 2, {}, 400, "InvalidDocument"),
        (["a"], {"string_index_type": "Bytes"}, 400, "InvalidParameterValue"),
        (["a" * 2**20], {}, 413, "InvalidRequest"),
    ]:
        with pytest.raises(HttpResponseError) as raised:
            analyze(documents, **options)
        assert (raised.value.status_code, raised.value.error.code) == (status, code)
    with pytest.raises(ClientAuthenticationError, match="ARDE_TOKEN"):
        connect(stand_in, "wrong").analyze_sentiment(["a"])
    with pytest.raises(HttpResponseError, match=r"KeyPhraseExtraction|NotFound"):
        connect(stand_in).extract_key_phrases(["a"])


@pytest.mark.parametrize(
    ("documents", "code"),
    [([], "MissingInputDocuments"), ([{"text": "a"}], "InvalidRequestBodyFormat")],
)
def test_what_the_client_never_sends_is_refused_too(stand_in, documents, code):
    response = post(stand_in, documents)
    error = response.json()["error"]
    assert (response.status_code, error["code"]) == (400, "InvalidRequest")
    assert error["innererror"]["code"] == code


@pytest.mark.parametrize("languages", [None, ("en", "de")])
def test_the_languages_are_the_models(connect, serve, languages):
    [result] = connect(serve(languages=languages)).analyze_sentiment([GERMAN], language="de")
    assert result.sentiment == "neutral"


def test_only_auto_leaves_the_language_to_the_detector(stand_in):
    given = [("The food is great.", "auto"), ("5/5", "auto"), (GERMAN, "auto"), (GERMAN, None)]
    documents = [{"id": n, "text": t, "language": code} for n, (t, code) in enumerate(given)]
    results = post(stand_in, documents).json()["results"]
    assert [document.get("detectedLanguage") for document in results["documents"]] == [
        {"name": "English", "iso6391Name": "en", "confidenceScore": 1},
        {"name": "(Unknown)", "iso6391Name": "(Unknown)", "confidenceScore": 0},
        None,
    ]
    [refused] = results["errors"]
    assert refused["error"]["innererror"]["code"] == "UnsupportedLanguageCode"


def test_version_3_0_is_served_and_an_older_one_is_told_where_to_look(stand_in):
    key = AzureKeyCredential("sesame")
    with TextAnalyticsClient(stand_in, key, api_version="v3.0", use_env_settings=False) as client:
        assert client.analyze_sentiment(["The soup is great."])[0].sentiment == "positive"
    response = requests.post(f"{stand_in}/text/analytics/v2.1/sentiment", headers=KEY)
    assert (response.status_code, "/docs" in response.json()["error"]["message"]) == (404, True)
