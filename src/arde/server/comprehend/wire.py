"""Comprehend's messages, in its two encodings."""

from typing import Annotated
from uuid import uuid4

import cbor2
import msgspec
from msgspec import Meta, Struct, field
from starlette.responses import Response

from arde.core.record import encode
from arde.server.refusals import RefusalError

SERVICE = "Comprehend_20171127"
TARGET = "X-Amz-Target"
JSON_TYPE = "application/x-amz-json-1.1"
CBOR_TYPE = "application/cbor"
CBOR_PREFIX = f"/service/{SERVICE}/operation/"

INVALID = "InvalidRequestException"
TOO_LONG = "TextSizeLimitExceededException"
UNSUPPORTED = "UnsupportedLanguageException"
INTERNAL = "InternalServerException"
# For each of our own statuses, Comprehend's status and error.
_ERRORS = {
    401: (401, "UnrecognizedClientException"),
    403: (403, "AccessDeniedException"),
    404: (404, "UnknownOperationException"),
    408: (408, "RequestTimeoutException"),
    413: (400, TOO_LONG),
    500: (500, INTERNAL),
    502: (500, INTERNAL),
    503: (429, "TooManyRequestsException"),
}

_Language = Annotated[str, Meta(min_length=1)]


class DetectRequest(Struct, rename="pascal"):
    text: str
    language_code: _Language


class BatchDetectRequest(Struct, rename="pascal"):
    text_list: Annotated[list[str], Meta(min_length=1)]
    language_code: _Language


class SentimentScore(Struct, rename="pascal"):
    positive: float
    negative: float
    neutral: float
    mixed: float = 0.0


class MentionSentiment(Struct, rename="pascal"):
    sentiment: str
    sentiment_score: SentimentScore


class Mention(Struct, rename="pascal"):
    text: str
    begin_offset: int
    end_offset: int
    mention_sentiment: MentionSentiment
    type: str = "OTHER"
    score: float = 1.0
    group_score: float = 1.0


class Entity(Struct, rename="pascal"):
    mentions: list[Mention]
    descriptive_mention_index: list[int]


class Detected(Struct, rename="pascal", omit_defaults=True):
    """`Entities`, or else `Sentiment` and `SentimentScore`. Only a batch has `Index`."""

    index: int | None = None
    entities: list[Entity] | None = None
    sentiment: str | None = None
    sentiment_score: SentimentScore | None = None


class BatchItemError(Struct, rename="pascal"):
    index: int
    error_code: str
    error_message: str


class BatchDetected(Struct, rename="pascal"):
    result_list: list[Detected]
    error_list: list[BatchItemError]


class ComprehendError(Struct, rename="pascal"):
    type: str = field(name="__type")
    message: str


def load_cbor(body: bytes) -> object:
    try:
        return cbor2.loads(body)
    except cbor2.CBORError as error:
        raise ValueError(error) from None


def dump(message: Struct, as_cbor: bool) -> bytes:
    return cbor2.dumps(msgspec.to_builtins(message)) if as_cbor else encode(message)


def reply(content: bytes, as_cbor: bool, status: int = 200) -> Response:
    headers = {"x-amzn-RequestId": str(uuid4())}
    if as_cbor:
        headers["smithy-protocol"] = "rpc-v2-cbor"
    return Response(content, status, headers, CBOR_TYPE if as_cbor else JSON_TYPE)


def refuse(refusal: RefusalError, as_cbor: bool) -> Response:
    status, name = _ERRORS.get(refusal.status, (refusal.status, INVALID))
    name = refusal.code or name
    # The CBOR protocol names an error by its whole shape id.
    error = ComprehendError(
        f"com.amazonaws.comprehend#{name}" if as_cbor else name, refusal.message
    )
    response = reply(dump(error, as_cbor), as_cbor, status)
    response.headers.update(refusal.headers or {})
    return response
