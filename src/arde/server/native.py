"""Our own route, which answers with result records."""

import re
import sys
from typing import Annotated, Any

from msgspec import Meta, Struct, field
from starlette.requests import Request
from starlette.responses import Response

from arde.core.errors import ArdeError
from arde.core.record import Record, encode, make_record
from arde.server.bodies import parse
from arde.server.openapi import EXAMPLE_TEXT, JSON, Operation
from arde.server.refusals import RefusalError
from arde.server.service import Service, Share
from arde.server.settings import MAX_ASPECTS
from arde.text.requests import Request as Wanted
from arde.text.requests import check_requests

_JSON_TYPE = re.compile(r"application/([^;]*\+)?json\s*(;|$)", re.IGNORECASE)
_TEXTS = Meta(description="An item that is not a string fails alone.")
_ASPECTS = Meta(
    max_length=MAX_ASPECTS,
    description="Terms or [start, end] spans, for every text. Default: find them all.",
)
_LAMBDA = Meta(ge=0, le=sys.float_info.max, description="Default: the server's own.")
_REFUSALS = {
    "400": "The body cannot be read.",
    "401": "The token is missing or wrong.",
    "408": "The body did not arrive in time.",
    "413": "The body is too large.",
    "422": "The request has the wrong shape, or too many texts.",
    "502": "The model's own endpoint failed.",
    "503": "The queue is full; see Retry-After.",
}


class AnalyzeRequest(Struct, forbid_unknown_fields=True):
    """Give `text` or `texts`."""

    text: str | None = None
    texts: Annotated[list[Any], _TEXTS] | None = None
    aspects: Annotated[list[str | tuple[int, int]], _ASPECTS] | None = None
    lambda_: Annotated[float, _LAMBDA] | None = field(default=None, name="lambda")


class AnalyzeResponse(Struct):
    results: list[Record]


class Problem(Struct):
    detail: str


def operations(service: Service) -> list[Operation]:
    nlp = service.analyzer

    async def analyze(request: Request) -> Response:
        """One record for each text, in order. A bad text gets an `error` and fails alone."""
        # A browser posts other types from any site without asking first.
        if not _JSON_TYPE.match(request.headers.get("content-type", "")):
            raise RefusalError(422, f"Send JSON, with the header 'Content-Type: {JSON}'.")
        body = await request.body()

        def work(share: Share) -> bytes:
            asked = parse(body, AnalyzeRequest, status=422)
            texts, wanted = _read(asked, service.settings.max_texts)
            lambda_ = nlp.lambda_ if asked.lambda_ is None else asked.lambda_
            share.use_lambda(lambda_)
            lines = []
            for row, result in enumerate(share.analyze(texts, wanted), 1):
                outcome = str(result) if isinstance(result, ArdeError) else result
                text = texts[row - 1] if isinstance(texts[row - 1], str) else ""
                lines.append(encode(make_record(nlp.model, lambda_, row, text, {}, outcome)))
            return b'{"results": [' + b",".join(lines) + b"]}"

        return Response(await service.run(request, work), media_type=JSON)

    return [
        Operation(
            path="/v1/analyze",
            name="analyze_v1_analyze_post",
            endpoint=analyze,
            tag="arde",
            bodies=[AnalyzeRequest],
            example={"text": EXAMPLE_TEXT},
            answers=[AnalyzeResponse],
            error=Problem,
            refusals=_REFUSALS,
        )
    ]


def _read(asked: AnalyzeRequest, most: int) -> tuple[list[Any], list[Wanted] | None]:
    """Return a body's texts, and the aspects wanted from them."""
    if (asked.text is None) == (asked.texts is None):
        raise RefusalError(422, "Give either 'text' or 'texts'.")
    texts = [asked.text] if asked.texts is None else asked.texts
    if len(texts) > most:
        raise RefusalError(422, f"The limit is {most} texts. Send several requests.")
    try:
        return texts, check_requests(asked.aspects)
    except ArdeError as error:
        raise RefusalError(422, str(error)) from None
