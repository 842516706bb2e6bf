"""The shapes of requests and answers, as the OpenAPI page shows them."""

from typing import Annotated, Any

import msgspec
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from arde.core.record import Record
from arde.server.settings import MAX_ASPECTS

_Span = tuple[StrictInt, StrictInt]


class AnalyzeRequest(BaseModel):
    """Give `text` or `texts`."""

    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"text": "Great food, slow service."}]}
    )

    text: str | None = None
    texts: list[Any] | None = Field(None, description="An item that is not a string fails alone.")
    aspects: Annotated[list[str | _Span], Field(max_length=MAX_ASPECTS)] | None = Field(
        None, description="Terms or [start, end] spans, for every text. Default: find them all."
    )


class AnalyzeResponse(msgspec.Struct):
    results: list[Record]


# The answer's schema, and the schemas that it refers to.
[RESPONSE], RECORD_SCHEMAS = msgspec.json.schema_components(
    [AnalyzeResponse], ref_template="#/components/schemas/{name}"
)


class Problem(BaseModel):
    detail: str
