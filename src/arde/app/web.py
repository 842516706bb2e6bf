"""The service over HTTP, with its page."""

import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from arde.app import api
from arde.app.guard import Guard, refused
from arde.app.refusals import RefusedError, refusal_of
from arde.app.service import Service
from arde.core.errors import ArdeError
from arde.core.limits import MAX_UNPACKED_BYTES

log = logging.getLogger(__name__)

PAGE = Path(__file__).parent / "page"  # built from frontend/
MAX_UPLOAD, MAX_BODY = MAX_UNPACKED_BYTES, 4_000_000
_ENDS_OPENING = ("report", "quotes", "suggestions", "search")  # a screen's last request
# Windows would take the types from its registry, where that of .js is often wrong.
_PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/app.js": ("app.js", "text/javascript"),
    "/app.css": ("app.css", "text/css"),
}


async def _chunks(request: Request, limit: int, what: str) -> AsyncIterator[bytes]:
    too_large = RefusedError(
        "too_large", f"{what} is larger than {limit / 1e6:,.0f} MB. Split it into smaller ones."
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    size = 0
    async for chunk in request.stream():
        if (size := size + len(chunk)) > limit:
            raise too_large
        yield chunk


async def _upload(service: Service, request: Request) -> api.Project:
    project, name = request.path_params["project"], request.query_params.get("name", "")
    path = await run_in_threadpool(service.incoming, project) / secrets.token_hex(8)
    try:
        path.touch(0o600)
        with path.open("wb") as file:
            async for chunk in _chunks(request, MAX_UPLOAD, "The file"):
                await run_in_threadpool(file.write, chunk)
        if not path.stat().st_size:
            raise ArdeError(f"{name or 'The file'} is empty. Export or save it again.")
        return await run_in_threadpool(service.upload, project, name, path)
    finally:
        path.unlink(missing_ok=True)


async def _answer(service: Service, route: api.Route, request: Request) -> Response:
    arguments = dict(request.path_params)
    if route.body:
        body = b"".join([chunk async for chunk in _chunks(request, MAX_BODY, "The request")])
        try:
            arguments["body"] = msgspec.json.decode(body, type=route.body)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise ArdeError(f"The request cannot be read: {error}. Reload the page.") from None
    if route.name == "upload":
        answer = await _upload(service, request)
    elif route.name == "download":
        path, name = await run_in_threadpool(service.download, **arguments)
        return FileResponse(path, filename=name, media_type="application/octet-stream")
    else:
        answer = await run_in_threadpool(getattr(service, route.name), **arguments)
    is_last = route.name in _ENDS_OPENING
    then = BackgroundTask(service.prepare, arguments["project"]) if is_last else None
    return Response(msgspec.json.encode(answer), media_type="application/json", background=then)


def _endpoint(service: Service, route: api.Route) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            return await _answer(service, route, request)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            if not isinstance(error, ArdeError):
                log.exception("%s %s failed.", route.method, route.path)
            return refused(refusal_of(error))

    return endpoint


async def _page_file(name: str, kind: str, _: Request) -> Response:
    return FileResponse(PAGE / name, media_type=kind)


def create_app(service: Service, token: str) -> ASGIApp:
    routes = [Route(r.path, _endpoint(service, r), methods=[r.method]) for r in api.ROUTES]
    routes += [Route(path, partial(_page_file, *file)) for path, file in _PAGE_FILES.items()]
    return Guard(Starlette(routes=routes), token)
