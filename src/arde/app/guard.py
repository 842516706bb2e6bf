"""Who may ask, and what a browser may do with the answers."""

import hashlib
import secrets

import msgspec
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arde.app.api import Refusal
from arde.app.refusals import STATUS
from arde.server.hosts import has_local_host, has_own_origin

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, the page's own Origin would be "null"
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = "Open arde at the address that it printed when it started, which ends in a token."


def refused(refusal: Refusal) -> Response:
    return Response(msgspec.json.encode(refusal), STATUS[refusal.code], None, "application/json")


def _same(given: str, wanted: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), wanted.encode(errors="replace"))


class Guard:
    """Every request needs the token: in the first address, then in a cookie, or as a bearer."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token
        # Other servers on this machine are sent the cookie too, and ARDE_TOKEN may open more.
        self._cookie = hashlib.sha256(f"cookie {token}".encode(errors="replace")).hexdigest()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, added = Request(scope), dict(_HEADERS)
        name = f"arde-{(scope.get('server') or ('', 0))[1]}"  # cookies know no ports
        cause = None
        if not (has_local_host(request.headers) and has_own_origin(request.headers)):
            cause = "arde answers only its own page, on this machine."
        elif scope["path"] == "/" and _same(request.query_params.get("token", ""), self._token):
            added["Set-Cookie"] = f"{name}={self._cookie}; Path=/; HttpOnly; SameSite=Strict"
        elif not (
            _same(request.cookies.get(name, ""), self._cookie)
            or _same(request.headers.get("authorization", ""), f"Bearer {self._token}")
        ):
            cause = _NO_TOKEN

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        answer = self._app
        if cause and scope["path"].startswith("/api/"):
            answer = refused(Refusal(cause, "forbidden"))
        elif cause:
            answer = PlainTextResponse(cause, STATUS["forbidden"])
        await answer(scope, receive, send_with_headers)
