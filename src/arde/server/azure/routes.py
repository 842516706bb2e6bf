"""Azure's routes."""

from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response

from arde.core.errors import shorten
from arde.core.record import encode
from arde.server.azure import wire
from arde.server.azure.batch import BAD_VALUE, results
from arde.server.azure.offsets import UNITS
from arde.server.bodies import check_size, parse
from arde.server.openapi import EXAMPLE_TEXT, JSON, Operation
from arde.server.refusals import RefusalError
from arde.server.service import Service, Share

MAX_BODY = 2**20
_BAD_BODY = "InvalidRequestBodyFormat"
_DOCUMENTS = {"documents": [{"id": "1", "language": "en", "text": EXAMPLE_TEXT}]}


def operations(service: Service) -> list[Operation]:
    async def analyze_text(request: Request) -> Response:
        """Sentiment analysis with opinion mining, at any api-version."""
        body, statistics = await _body(request), _flag(request, "showStats")

        def work(share: Share) -> bytes:
            kind = parse(body, wire.AnyTask, code=_BAD_BODY).kind
            if kind != "SentimentAnalysis":
                message = f"The kind {shorten(kind)} is not served here. Ask for SentimentAnalysis."
                raise RefusalError(400, message, code=BAD_VALUE)
            task = parse(body, wire.SentimentTask, code=_BAD_BODY)
            parameters = task.parameters or wire.Parameters()
            found = results(service, share, task.analysis_input.documents, parameters, statistics)
            return encode(wire.SentimentTaskResult("SentimentAnalysisResults", found))

        return Response(await service.run(request, work), media_type=JSON)

    async def sentiment(request: Request) -> Response:
        """The same, as versions 3.0 and 3.1 ask for it."""
        body, statistics = await _body(request), _flag(request, "showStats")
        unit = request.query_params.get("stringIndexType")
        parameters = wire.Parameters(_flag(request, "opinionMining"), unit)

        def work(share: Share) -> bytes:
            given = parse(body, wire.AnalysisInput, code=_BAD_BODY)
            return encode(results(service, share, given.documents, parameters, statistics))

        return Response(await service.run(request, work), media_type=JSON)

    show_stats = _query("showStats", type="boolean")
    current = Operation(
        path="/language/:analyze-text",
        name="azure",
        endpoint=analyze_text,
        tag="Azure AI Language",
        bodies=[wire.SentimentTask],
        example={
            "kind": "SentimentAnalysis",
            "parameters": {"opinionMining": True},
            "analysisInput": _DOCUMENTS,
        },
        answers=[wire.SentimentTaskResult],
        error=wire.AzureError,
        refusals={"default": "Azure's error."},
        parameters=[_query("api-version", type="string"), show_stats],
    )
    unit = _query("stringIndexType", type="string", enum=list(UNITS))
    older = replace(
        current,
        path="/text/analytics/v3.1/sentiment",
        name="azure_v3_1",
        endpoint=sentiment,
        bodies=[wire.AnalysisInput],
        example=_DOCUMENTS,
        answers=[wire.SentimentResults],
        parameters=[_query("opinionMining", type="boolean"), show_stats, unit],
    )
    oldest = replace(
        older, path="/text/analytics/v3.0/sentiment", name="azure_v3_0", parameters=[show_stats]
    )
    return [current, older, oldest]


def _query(name: str, **schema: object) -> dict[str, object]:
    return {"name": name, "in": "query", "schema": schema}


async def _body(request: Request) -> bytes:
    body = await request.body()
    check_size(len(body), MAX_BODY)
    return body


def _flag(request: Request, name: str) -> bool:
    value = request.query_params.get(name, "false").lower()
    if value not in ("true", "false"):
        raise RefusalError(400, f"{name} is {shorten(value)}. Give true or false.", code=BAD_VALUE)
    return value == "true"
