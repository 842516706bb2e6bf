"""Which routes are open, and whether a request holds the token."""

import hmac
import re
from collections.abc import Iterator

from starlette.datastructures import Headers

# For GET and HEAD alone. Every other route, present or future, is guarded.
_OPEN = ("/", "/health", "/docs", "/openapi.json")
_OPEN_FOLDERS = ("/page/", "/static-offline-docs/")

AZURE_KEY = "Ocp-Apim-Subscription-Key"
# The key id is the token itself, so the signature that the secret makes would prove nothing more.
_AWS_KEY_ID = re.compile(r"Credential=(.*?)/\d{8}/[^/]*/comprehend/aws4_request")


def is_open(method: str, path: str) -> bool:
    return method in ("GET", "HEAD") and (path in _OPEN or path.startswith(_OPEN_FOLDERS))


def holds_token(headers: Headers, token: str) -> bool:
    return any(
        hmac.compare_digest(given.encode("latin-1"), token.encode()) for given in _offered(headers)
    )


def _offered(headers: Headers) -> Iterator[str]:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        yield given
    signed = _AWS_KEY_ID.match(given)
    if signed:
        yield signed[1]
    yield headers.get(AZURE_KEY, "")
