"""What a request must pass before any work: the token, a place in the queue, and the size limit."""

import asyncio
import hmac
import logging
import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arde.server.settings import ServerSettings

log = logging.getLogger(__name__)

ANALYZE, METRICS = "/v1/analyze", "/metrics"


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "arde_requests", "Requests to analyse.", ["status"], registry=registry
        )
        self.texts = Counter("arde_texts", "Texts analysed.", ["outcome"], registry=registry)
        self.seconds = Histogram("arde_request_seconds", "Time to answer.", registry=registry)
        self.in_flight = Gauge("arde_requests_in_flight", "Requests admitted.", registry=registry)


def problem(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status, headers)


class Gate:
    """Refuses before reading a body, so that the queue and the body limit bound the memory."""

    def __init__(self, app: ASGIApp, settings: ServerSettings, metrics: Metrics) -> None:
        self.app, self.settings, self.metrics = app, settings, metrics
        self.admitted = 0
        metrics.in_flight.set_function(lambda: self.admitted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or path not in (ANALYZE, METRICS):
            return await self.app(scope, receive, send)
        request, started = Request(scope, receive), time.perf_counter()

        async def counting(message: Message) -> None:
            if message["type"] == "http.response.start" and path == ANALYZE:
                self.metrics.requests.labels(message["status"]).inc()
                self.metrics.seconds.observe(time.perf_counter() - started)
            await send(message)

        answer = self.app
        if not self._authorised(request):
            answer = problem(
                401, "Send: Authorization: Bearer TOKEN", {"WWW-Authenticate": "Bearer"}
            )
        elif path == ANALYZE and self.admitted >= self.settings.queue:
            answer = problem(503, "The queue is full. Try again shortly.", {"Retry-After": "1"})
        elif path == ANALYZE:
            answer = self._admit
        return await answer(scope, receive, counting)

    def _authorised(self, request: Request) -> bool:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        token = self.settings.token
        return not token or (
            scheme.lower() == "bearer"
            and hmac.compare_digest(given.encode("latin-1"), token.encode())
        )

    async def _admit(self, scope: Scope, receive: Receive, send: Send) -> None:
        self.admitted += 1
        try:
            body = await self._read(Request(scope, receive))
            if isinstance(body, Response):
                return await body(scope, receive, send)
            unread = [{"type": "http.request", "body": body}]

            async def replay() -> Message:
                return unread.pop() if unread else await receive()

            await self.app(scope, replay, send)
        except ClientDisconnect:
            pass
        except Exception as error:  # noqa: BLE001  (a traceback could hold a review's text)
            log.error("A request failed with %s.", type(error).__name__)
            await problem(500, "The server failed on this request.")(scope, receive, send)
        finally:
            self.admitted -= 1

    async def _read(self, request: Request) -> bytes | Response:
        limit = self.settings.max_body
        too_large = problem(413, f"The body is over {limit:,} bytes. Send fewer texts at a time.")
        if int(request.headers.get("content-length", 0)) > limit:
            return too_large
        body = bytearray()
        try:
            async with asyncio.timeout(self.settings.body_seconds):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > limit:
                        return too_large
        except TimeoutError:
            return problem(408, "The body did not arrive in time. Send it again.")
        return bytes(body)
