"""Routes that read their own body, and their place in the OpenAPI document.

FastAPI's own parsing would run on the event loop, and cost several percent of the throughput.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
from starlette.requests import Request
from starlette.responses import Response

JSON = "application/json"
EXAMPLE_TEXT = "Great food, slow service."


@dataclass(frozen=True, kw_only=True)
class Operation:
    """A POST route. Its shapes are msgspec types, and its endpoint's docstring describes it."""

    path: str
    name: str  # from which generated clients name their method
    endpoint: Callable[[Request], Awaitable[Response]]
    tag: str
    bodies: Sequence[object]
    example: Mapping[str, object] | None  # None for a binary body, which /docs takes as a file
    answers: Sequence[object]
    error: type
    refusals: Mapping[str, str]  # the meaning of each status, or of "default"
    parameters: Sequence[Mapping[str, object]] = ()
    media_types: Sequence[str] = (JSON,)  # of the body; the answer has the first


def describe(document: dict[str, Any], operation: Operation, secured: bool) -> None:
    """Add an operation, and the schemas that it refers to, to an OpenAPI document."""

    def content(shapes: Sequence[object], media_types: Sequence[str]) -> dict[str, Any]:
        schemas, components = msgspec.json.schema_components(
            shapes, ref_template="#/components/schemas/{name}"
        )
        document.setdefault("components", {}).setdefault("schemas", {}).update(components)
        schema = schemas[0] if len(schemas) == 1 else {"anyOf": list(schemas)}
        return {name: {"schema": schema} for name in media_types}

    def response(description: str, shapes: Sequence[object]) -> dict[str, object]:
        return {"description": description, "content": content(shapes, operation.media_types[:1])}

    body = content(operation.bodies, operation.media_types)
    as_file = {"schema": {"type": "string", "format": "binary"}}
    for name, typed in body.items():
        body[name] = typed | {"example": operation.example} if operation.example else as_file
    refusals = {key: response(text, [operation.error]) for key, text in operation.refusals.items()}
    document["paths"].setdefault(operation.path, {})["post"] = {
        "tags": [operation.tag],
        "operationId": operation.name,
        "summary": operation.endpoint.__doc__,
        "parameters": list(operation.parameters),
        "requestBody": {"required": True, "content": body},
        "responses": {"200": response("The answer.", operation.answers)} | refusals,
        "security": [{"HTTPBearer": []}] if secured else [],
    }
