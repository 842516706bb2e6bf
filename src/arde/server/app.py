"""Putting the service together."""

from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.responses import HTMLResponse, PlainTextResponse, Response
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import generate_latest
from starlette.exceptions import HTTPException

from arde.analysis.analyzer import Analyzer
from arde.server import native
from arde.server.azure import routes as azure
from arde.server.comprehend import routes as comprehend
from arde.server.dialects import refuse
from arde.server.gate import METRICS, Gate
from arde.server.metrics import Metrics
from arde.server.openapi import describe
from arde.server.refusals import RefusalError
from arde.server.service import Service
from arde.server.settings import ServerSettings

_PAGE = Path(__file__).with_name("page")
_NOT_FOUND = "This route is not served here. /docs lists those that are, with their versions."
_PAGE_POLICY = (
    "default-src 'none'; connect-src 'self'; img-src data:; style-src 'self'; script-src 'self'"
)


def create_app(analyzer: Analyzer, settings: ServerSettings) -> FastAPI:
    # The documentation's scripts are served from here, so that it too makes no outside request.
    app: FastAPI = FastAPIOffline(
        title="arde", version="1", redoc_url=None, swagger_ui_parameters={"validatorUrl": None}
    )
    metrics = Metrics()
    service = Service(analyzer, settings, metrics)
    app.add_middleware(Gate, settings=settings, metrics=metrics)
    # This only gives /docs its button for the token: the gate does the checking.
    secured = [Depends(HTTPBearer(auto_error=False))] if settings.token else []
    operations = [one for api in (native, comprehend, azure) for one in api.operations(service)]
    for operation in operations:
        app.add_route(operation.path, operation.endpoint, ["POST"])

    @app.exception_handler(HTTPException)
    async def unserved(request: Request, error: HTTPException) -> Response:
        headers = dict(error.headers or {})
        message = _NOT_FOUND if error.status_code == 404 else error.detail
        return refuse(request, RefusalError(error.status_code, message, headers=headers))

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get(METRICS, response_class=PlainTextResponse, dependencies=secured)
    async def prometheus_metrics() -> bytes:
        return generate_latest(metrics.registry)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        content = (_PAGE / "index.html").read_bytes()
        return HTMLResponse(content, headers={"Content-Security-Policy": _PAGE_POLICY})

    app.mount("/page", StaticFiles(directory=_PAGE))
    document = app.openapi()  # which FastAPI keeps
    for operation in operations:
        describe(document, operation, bool(secured))
    return app
