"""The shapes of requests and answers, as the OpenAPI page shows them."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from arde.server.settings import MAX_ASPECTS
from arde.types import Sentiment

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


class Opinion(BaseModel):
    text: str
    start: int
    end: int


class Aspect(BaseModel):
    term: str
    start: int = Field(description="In Unicode code points.")
    end: int
    sentiment: Sentiment
    confidence: float
    normal: dict[Sentiment, float]
    context: dict[Sentiment, float]
    opinions: list[Opinion]
    topic: str | None


class Record(BaseModel):
    """The same as a line of `arde analyze`'s JSON Lines."""

    format: int
    model: str
    lambda_: float = Field(alias="lambda")
    row: int = Field(description="The text's place in the request, from 1.")
    text: str
    fields: dict[str, Any]
    aspects: list[Aspect]
    not_mentioned: list[str]
    calibrated: bool
    error: str | None


class AnalyzeResponse(BaseModel):
    results: list[Record]


class Problem(BaseModel):
    detail: str
