"""No input gives a 500."""

import re
import subprocess
import sys

import cbor2
import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

TOKEN = {"Authorization": "Bearer sesame"}
# Schemathesis, with the one media type that it lacks.
SCHEMATHESIS = """
import cbor2, schemathesis, schemathesis.cli
schemathesis.serializer("application/cbor")(
    lambda context, value: cbor2.dumps(value, default=lambda out, other: out.encode(repr(other)))
)
schemathesis.serializer.alias("application/x-amz-json-1.1", "application/json")
schemathesis.cli.schemathesis()
"""
PIECES = ["soup", "wine list", " not great", " awful", "crash", "<b>", "<br>", "&amp;", ". ", " "]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(codec=None), min_size=1).map("".join)


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(serve, nlp, tmp_path):
    url = serve(analyzer=nlp)
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [sys.executable, "-c", SCHEMATHESIS, "run", f"{url}/openapi.json", "-c", checks]
    run = subprocess.run(
        [*command, "--seed", "1", "-n", "30"], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout
    assert re.search(r"Tested: 8\b", run.stdout), run.stdout


@pytest.mark.slow
@settings(max_examples=60)
@given(
    st.binary() | st.builds(cbor2.dumps, st.builds(cbor2.CBORTag, st.integers(0, 300), st.text()))
)
def test_broken_cbor_is_an_invalid_request(stand_in, body):
    path = "/service/Comprehend_20171127/operation/DetectSentiment"
    response = requests.post(stand_in + path, data=body, headers=TOKEN)
    assert cbor2.loads(response.content)["__type"].endswith("#InvalidRequestException")


@pytest.mark.slow
@settings(max_examples=100)
@given(TEXTS)
def test_any_text_gets_offsets_that_lead_back_to_it(stand_in, text):
    def units(value):
        return value.encode("utf-16-le", "surrogatepass")

    path = "/text/analytics/v3.1/sentiment?opinionMining=true&stringIndexType=Utf16CodeUnit"
    body = {"documents": [{"id": "1", "text": text}]}
    response = requests.post(stand_in + path, json=body, headers=TOKEN)
    assert response.status_code == 200
    for sentence in (s for d in response.json()["documents"] for s in d["sentences"]):
        for part in (sentence, *sentence["targets"], *sentence["assessments"]):
            assert units(text)[2 * part["offset"] :][: 2 * part["length"]] == units(part["text"])
