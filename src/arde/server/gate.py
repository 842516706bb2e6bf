"""What a request must pass before any work: its host, the token, the queue and the size limit."""

import asyncio
import logging
import time

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from arde.server.access import holds_token, is_open
from arde.server.bodies import check_size
from arde.server.dialects import refuse, route_path
from arde.server.hosts import has_local_host
from arde.server.metrics import Metrics
from arde.server.refusals import RefusalError
from arde.server.settings import ServerSettings

log = logging.getLogger(__name__)

METRICS = "/metrics"
_CLIENT_GONE = 499  # as nginx counts it
_FOREIGN_HOST = (
    "The Host header does not name this machine. Use 127.0.0.1 or localhost. For a proxy that "
    "passes its own name on, start the server with that name as an allowed host."
)
_NO_TOKEN = (
    "The token is missing or wrong. Send the server's ARDE_TOKEN as 'Authorization: Bearer TOKEN', "
    "as Azure's key, or as AWS's key id and secret."
)


class Gate:
    """Refuses before reading a body, so that the queue and the body limit bound the memory."""

    def __init__(self, app: ASGIApp, settings: ServerSettings, metrics: Metrics) -> None:
        self.app, self.settings, self.metrics = app, settings, metrics
        self.admitted = 0
        metrics.in_flight.set_function(lambda: self.admitted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        if scope["type"] != "http":
            return await WebSocketClose()(scope, receive, send)
        request, started = Request(scope, receive), time.perf_counter()
        hosts = self.settings.hosts
        if hosts is not None and not has_local_host(request.headers, hosts):
            return await refuse(request, RefusalError(403, _FOREIGN_HOST))(scope, receive, send)
        route = request.method, route_path(request)
        if is_open(*route):
            return await self.app(scope, receive, send)
        is_work = route != ("GET", METRICS)  # which must answer while the queue is full

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start" and is_work:
                self.metrics.requests.labels(message["status"]).inc()
                self.metrics.seconds.observe(time.perf_counter() - started)
            await send(message)

        try:
            if self.settings.token and not holds_token(request.headers, self.settings.token):
                raise RefusalError(401, _NO_TOKEN, headers={"WWW-Authenticate": "Bearer"})
            await (self._admit if is_work else self.app)(scope, receive, counting)
        except RefusalError as refusal:
            await refuse(request, refusal)(scope, receive, counting)
        except ClientDisconnect:
            self.metrics.requests.labels(_CLIENT_GONE).inc()
        except Exception as error:  # noqa: BLE001  (a traceback could hold a review's text)
            log.error("A request failed with %s.", type(error).__name__)
            failure = RefusalError(500, "The server failed on this request.")
            await refuse(request, failure)(scope, receive, counting)

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.admitted >= self.settings.queue:
            message = "The queue is full. Try again shortly."
            raise RefusalError(503, message, headers={"Retry-After": "1"})
        self.admitted += 1
        try:
            unread = [{"type": "http.request", "body": await self._read(Request(scope, receive))}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self.app(scope, replay, send)
        finally:
            self.admitted -= 1

    async def _read(self, request: Request) -> bytes:
        check_size(int(request.headers.get("content-length", 0)), self.settings.max_body)
        body = bytearray()
        try:
            async with asyncio.timeout(self.settings.body_seconds):
                async for chunk in request.stream():
                    body += chunk
                    check_size(len(body), self.settings.max_body)
        except TimeoutError:
            raise RefusalError(408, "The body did not arrive in time. Send it again.") from None
        return bytes(body)
