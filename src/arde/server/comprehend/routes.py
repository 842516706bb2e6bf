"""Comprehend's routes, limits and errors."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace

from msgspec import structs
from starlette.requests import Request
from starlette.responses import Response

from arde.core.errors import ArdeError, shorten
from arde.core.types import Document
from arde.server.bodies import parse
from arde.server.comprehend import answers, wire
from arde.server.openapi import EXAMPLE_TEXT, JSON, Operation
from arde.server.refusals import RefusalError
from arde.server.service import Service, Share
from arde.text.cleaning import encodable

MAX_TEXT_BYTES = 5000
MAX_BATCH = 25

_Detect = Callable[[Document], wire.Detected]
_SINGLE = {"DetectSentiment": answers.sentiment, "DetectTargetedSentiment": answers.entities}
_OPERATIONS = _SINGLE | {f"Batch{name}": detect for name, detect in _SINGLE.items()}


def operations(service: Service) -> list[Operation]:
    most = min(MAX_BATCH, service.settings.max_texts)

    async def call(request: Request, operation: str, as_cbor: bool) -> Response:
        if operation not in _OPERATIONS:
            message = f"{shorten(operation)} is not served here. Call {', '.join(_OPERATIONS)}."
            raise RefusalError(400, message, code="UnknownOperationException")
        body, detect = await request.body(), _OPERATIONS[operation]
        load = wire.load_cbor if as_cbor else json.loads

        def work(share: Share) -> bytes:
            if operation in _SINGLE:
                single = parse(body, wire.DetectRequest, load=load)
                return wire.dump(_single(share, single, detect), as_cbor)
            batch = parse(body, wire.BatchDetectRequest, load=load)
            return wire.dump(_batch(share, batch, detect, most), as_cbor)

        return wire.reply(await service.run(request, work), as_cbor)

    async def in_json(request: Request) -> Response:
        """The operation that X-Amz-Target names. A batch reads TextList, and the others Text."""
        target = request.headers.get(wire.TARGET, "")
        return await call(request, target.removeprefix(f"{wire.SERVICE}."), as_cbor=False)

    async def in_cbor(request: Request) -> Response:
        """The same body in CBOR, for the SDKs that speak it. To try it here, choose a file."""
        return await call(request, request.path_params["operation"], as_cbor=True)

    targets = {"type": "string", "enum": [f"{wire.SERVICE}.{name}" for name in _OPERATIONS]}
    names = {"type": "string", "enum": list(_OPERATIONS)}
    first = Operation(
        path="/",
        name="comprehend",
        endpoint=in_json,
        tag="Amazon Comprehend",
        bodies=[wire.DetectRequest, wire.BatchDetectRequest],
        # /docs chooses the operation apart from the body, so this one suits them all.
        example={"Text": EXAMPLE_TEXT, "TextList": [EXAMPLE_TEXT], "LanguageCode": "en"},
        answers=[wire.Detected, wire.BatchDetected],
        error=wire.ComprehendError,
        refusals={"default": "Comprehend's error."},
        parameters=[{"name": wire.TARGET, "in": "header", "required": True, "schema": targets}],
        media_types=[wire.JSON_TYPE, JSON],
    )
    second = replace(
        first,
        path=wire.CBOR_PREFIX + "{operation}",
        name="comprehend_cbor",
        endpoint=in_cbor,
        example=None,
        parameters=[{"name": "operation", "in": "path", "required": True, "schema": names}],
        media_types=[wire.CBOR_TYPE],
    )
    return [first, second]


def _single(share: Share, asked: wire.DetectRequest, detect: _Detect) -> wire.Detected:
    [result] = _documents(share, [asked.text], asked.language_code)
    if isinstance(result, RefusalError):
        raise result
    return detect(result)


def _batch(
    share: Share, asked: wire.BatchDetectRequest, detect: _Detect, most: int
) -> wire.BatchDetected:
    if len(asked.text_list) > most:
        message = f"The limit is {most} texts. Send several requests."
        raise RefusalError(400, message, code="BatchSizeLimitExceededException")
    answer = wire.BatchDetected([], [])
    for index, result in enumerate(_documents(share, asked.text_list, asked.language_code)):
        if isinstance(result, RefusalError):
            answer.error_list.append(wire.BatchItemError(index, str(result.code), result.message))
        else:
            answer.result_list.append(structs.replace(detect(result), index=index))
    return answer


def _documents(share: Share, texts: list[str], language: str) -> Iterator[Document | RefusalError]:
    """Yield each text's document, or the error that it would get if it were sent alone."""
    # The language is the caller's word, which beats the detector's guess.
    unread = share.language_fault(language)
    if unread:
        raise RefusalError(400, unread, code=wire.UNSUPPORTED)
    for index, text in enumerate(texts):
        _check_size(text, "The text" if len(texts) == 1 else f"The text at index {index}")
    results = share.analyze([text for text in texts if text])
    empty = RefusalError(400, "The text is empty. Leave it out.", code=wire.INVALID)
    for text in texts:
        result = next(results) if text else empty
        if isinstance(result, ArdeError):
            result = RefusalError(500, str(result), code=wire.INTERNAL)
        yield result


def _check_size(text: str, name: str) -> None:
    size = len(encodable(text).encode())
    if size > MAX_TEXT_BYTES:
        message = f"{name} has {size:,} bytes, and the limit is {MAX_TEXT_BYTES:,}. Split it."
        raise RefusalError(400, message, code=wire.TOO_LONG)
