"""The routes."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse, Response
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline
from prometheus_client import generate_latest

from arde.analysis.analyzer import Analyzer
from arde.core.errors import ArdeError, shorten
from arde.core.record import encode, make_record
from arde.server.gate import ANALYZE, METRICS, Gate, Metrics, problem
from arde.server.schema import RECORD_SCHEMAS, RESPONSE, AnalyzeRequest, Problem
from arde.server.settings import ServerSettings
from arde.text.requests import Request as Wanted
from arde.text.requests import check_requests

_PAGE = Path(__file__).with_name("page.html")
_PAGE_POLICY = (
    "default-src 'none'; connect-src 'self'; img-src data:; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)
_ANSWERS = {200: {"content": {"application/json": {"schema": RESPONSE}}}}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": Problem, "description": description}
    for status, description in {
        400: "The body cannot be read.",
        401: "The token is missing or wrong.",
        408: "The body did not arrive in time.",
        413: "The body is too large.",
        422: "The request has the wrong shape, or too many texts.",
        502: "The model's own endpoint failed.",
        503: "The queue is full; see Retry-After.",
    }.items()
}


def create_app(analyzer: Analyzer, settings: ServerSettings) -> FastAPI:
    # The documentation's scripts are served from here, so that it too makes no outside request.
    app: FastAPI = FastAPIOffline(
        title="arde", version="1", redoc_url=None, swagger_ui_parameters={"validatorUrl": None}
    )
    metrics, pool = Metrics(), ThreadPoolExecutor(settings.workers)
    app.add_middleware(Gate, settings=settings, metrics=metrics)
    secured = [Depends(HTTPBearer(auto_error=False))] if settings.token else []

    def answer(texts: list[Any], wanted: list[Wanted] | None) -> bytes:
        lines = []
        for row, result in enumerate(analyzer.run_jobs((text, wanted) for text in texts), 1):
            outcome = str(result) if isinstance(result, ArdeError) else result
            metrics.texts.labels("error" if isinstance(outcome, str) else "ok").inc()
            text = texts[row - 1] if isinstance(texts[row - 1], str) else ""
            lines.append(
                encode(make_record(analyzer.model, analyzer.lambda_, row, text, {}, outcome))
            )
        return b'{"results": [' + b",".join(lines) + b"]}"

    @app.post(ANALYZE, responses=_ANSWERS | _REFUSALS, dependencies=secured)
    async def analyze(body: AnalyzeRequest) -> Response:
        """One record for each text, in order. A bad text gets an `error` and fails alone."""
        if (body.text is None) == (body.texts is None):
            return problem(422, "Give either 'text' or 'texts'.")
        texts = [body.text] if body.texts is None else body.texts
        if len(texts) > settings.max_texts:
            return problem(422, f"The limit is {settings.max_texts} texts. Send several requests.")
        try:
            wanted = check_requests(body.aspects)
        except ArdeError as error:
            return problem(422, str(error))
        try:
            content = await asyncio.wrap_future(pool.submit(answer, texts, wanted))
        except ArdeError as error:
            return problem(502, str(error))
        return Response(content, media_type="application/json")

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = shorten(".".join(map(str, first["loc"])))
        return problem(422, f"{place}: {first['msg']}. Send JSON as /docs describes.")

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get(METRICS, response_class=PlainTextResponse, dependencies=secured)
    async def prometheus_metrics() -> bytes:
        return generate_latest(metrics.registry)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return HTMLResponse(_PAGE.read_bytes(), headers={"Content-Security-Policy": _PAGE_POLICY})

    app.openapi()["components"]["schemas"].update(RECORD_SCHEMAS)  # which FastAPI keeps
    return app
