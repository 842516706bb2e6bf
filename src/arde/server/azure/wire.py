"""Azure's messages."""

from typing import Literal

from msgspec import Struct, field
from starlette.responses import Response

from arde.core.record import encode
from arde.server.refusals import RefusalError

PREFIXES = ("/language/", "/text/analytics/")
# For each of our own statuses, Azure's status and outer code.
_ERRORS = {
    401: (401, "Unauthorized"),
    403: (403, "Forbidden"),
    404: (404, "NotFound"),
    408: (408, "Timeout"),
    500: (500, "InternalServerError"),
    502: (500, "InternalServerError"),
    503: (429, "TooManyRequests"),
}


class _Message(Struct, rename="camel", omit_defaults=True):
    """Absent fields are left out, as a null breaks Azure's client."""


class InputDocument(_Message):
    id: str | int
    text: str | None
    language: str | None = None


class AnalysisInput(_Message):
    documents: list[InputDocument] = field(default_factory=list)


class Parameters(_Message):
    opinion_mining: bool | None = None
    string_index_type: str | None = None


class SentimentTask(_Message):
    kind: Literal["SentimentAnalysis"]
    analysis_input: AnalysisInput
    parameters: Parameters | None = None


class AnyTask(_Message):
    kind: str


class InnerError(_Message):
    code: str
    message: str


class ErrorDetail(_Message):
    code: str
    message: str
    innererror: InnerError | None = None


class AzureError(_Message):
    error: ErrorDetail


class DocumentError(_Message):
    id: str
    error: ErrorDetail


class _Judged(_Message):
    text: str
    offset: int
    length: int
    sentiment: str
    confidence_scores: dict[str, float]


class Relation(_Message):
    relation_type: str
    ref: str


class Target(_Judged):
    relations: list[Relation]


class Assessment(_Judged):
    is_negated: bool


class Sentence(_Judged):
    targets: list[Target] | None = None
    assessments: list[Assessment] | None = None


class DocumentStatistics(_Message):
    characters_count: int
    transactions_count: int


class DetectedLanguage(_Message):
    name: str
    iso6391_name: str
    confidence_score: float


class DocumentResult(_Message):
    id: str
    sentiment: str
    confidence_scores: dict[str, float]
    sentences: list[Sentence]
    warnings: list[InnerError]
    statistics: DocumentStatistics | None = None
    detected_language: DetectedLanguage | None = None


class RequestStatistics(_Message):
    documents_count: int
    valid_documents_count: int
    erroneous_documents_count: int
    transactions_count: int


class SentimentResults(_Message):
    documents: list[DocumentResult]
    errors: list[DocumentError]
    model_version: str
    statistics: RequestStatistics | None = None


class SentimentTaskResult(_Message):
    kind: str
    results: SentimentResults


def detail(outer: str, inner: str | None, message: str) -> ErrorDetail:
    return ErrorDetail(outer, message, InnerError(inner, message) if inner else None)


def refuse(refusal: RefusalError) -> Response:
    status, outer = _ERRORS.get(refusal.status, (refusal.status, "InvalidRequest"))
    error = AzureError(detail(outer, refusal.code, refusal.message))
    return Response(encode(error), status, refusal.headers, "application/json")
