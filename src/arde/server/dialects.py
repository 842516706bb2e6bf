"""Refusing a request in the words of the API that its client speaks."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from arde.server.azure import wire as azure
from arde.server.comprehend import wire as comprehend
from arde.server.refusals import RefusalError


def route_path(request: Request) -> str:
    path: str = request.scope["path"]
    return path.removeprefix(request.scope.get("root_path", ""))


def refuse(request: Request, refusal: RefusalError) -> Response:
    path = route_path(request)
    as_cbor = path.startswith(comprehend.CBOR_PREFIX)
    if as_cbor or comprehend.TARGET in request.headers or (request.method, path) == ("POST", "/"):
        return comprehend.refuse(refusal, as_cbor)
    if path.startswith(azure.PREFIXES):
        return azure.refuse(refusal)
    return JSONResponse({"detail": refusal.message}, refusal.status, refusal.headers)
