"""The result record, from which result files, the journal, the server and Spark derive."""

import json
import re
from enum import StrEnum
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from arde.core.errors import ArdeError
from arde.core.types import Document, Sentiment

FORMAT = 2
_DIGITS = 4
# JSON allows these bare, but terminals obey some and line readers split at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# The user's own columns, by name. Each holds a value that JSON can hold.
Cells = dict[str, Any]
Offset = Annotated[int, Meta(description="In Unicode code points.")]


class OpinionRecord(Struct, kw_only=True):
    """Words that carry an opinion. Flat files do not keep their offsets."""

    text: str
    start: Offset | None = None
    end: Offset | None = None


class AspectRecord(Struct, kw_only=True):
    """One mention. Flat files do not keep its two distributions."""

    term: str
    start: Offset
    end: Offset
    sentiment: Sentiment
    confidence: float
    normal: dict[Sentiment, float] = {}
    context: dict[Sentiment, float] = {}
    opinions: list[OpinionRecord] = []
    topic: str | None = None


class FindingRecord(Struct, kw_only=True):
    """One opinion. `text` is its clause, and `aspect` is null where it names none."""

    text: str
    start: Offset
    end: Offset
    aspect: AspectRecord | None = None
    sentiment: Sentiment
    confidence: float
    request: bool = False
    topic: str | None = None
    theme: str | None = None
    problem: str | None = None


class Reason(StrEnum):
    """Why a part of a text is not the customer's own words."""

    QUOTED = "quoted"
    SIGNATURE = "signature"
    FOOTER = "footer"
    AGENT = "agent"
    BOILERPLATE = "boilerplate"


class LeftOut(Struct, kw_only=True):
    """A part of a text that was not analysed."""

    start: Offset
    end: Offset
    reason: Reason


class Record(Struct, kw_only=True):
    """The result for one text. A new field needs a default, so that older files still open."""

    format: int = FORMAT
    model: str
    lambda_: float = field(name="lambda")
    row: Annotated[int, Meta(description="The text's place in its file or request, from 1.")]
    text: str
    fields: Cells
    aspects: list[AspectRecord] = []
    not_mentioned: list[str] = []
    calibrated: bool = False
    error: str | None = None
    findings: list[FindingRecord] = []
    language: str | None = None
    readable: bool = True
    text_column: str | None = None
    answered: Annotated[bool, Meta(description="False for a blank or a placeholder.")] = True
    coder: Annotated[str | None, Meta(description="The language model behind `problem`.")] = None
    left_out: list[LeftOut] = []
    # Only where a flag or a survey's question chose them, as the fields would not show them again.
    rating_column: str | None = None
    rating_scale: Annotated[str | None, Meta(description='Worst first, as "5 to 1".')] = None


def plain(value: Any, digits: int | None = None) -> Any:
    """Return a document, or a part of one, as dictionaries and lists."""
    if isinstance(value, float):
        return round(value, digits) if digits else value
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, dict):
        return {key: plain(item, digits) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item, digits) for item in value]
    names = getattr(value, "_fields", None) or value.__slots__
    return {name: plain(getattr(value, name), digits) for name in names}


def make_record(
    model: str,
    lambda_: float,
    row: int,
    text: str,
    fields: Cells,
    result: Document | str,
    text_column: str = "text",
) -> Record:
    """Return a row's record. `result` is its document, or the reason that it has none."""
    found = {"error": result} if isinstance(result, str) else plain(result, _DIGITS)
    run = {"model": model, "lambda": lambda_, "row": row, "text": text, "fields": fields}
    return msgspec.convert(
        found | run | {"text_column": text_column, "answered": bool(text.strip())}, Record
    )


def encode(value: object) -> bytes:
    """Return one line of JSON. Unlike msgspec's encoder, `json` accepts lone surrogates."""
    line = json.dumps(msgspec.to_builtins(value), ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line).encode() + b"\n"


def not_results(where: str) -> ArdeError:
    return ArdeError(f"{where} is not a result of arde. Give a file that `arde analyze -o` wrote.")


def read_record(stored: object, where: str) -> Record:
    """Return a stored record, validated. One in a newer format is refused by name."""
    try:
        version = msgspec.convert(stored, _Versioned, strict=False).format
        if version <= FORMAT:
            return msgspec.convert(stored, Record, strict=False)
    except msgspec.ValidationError:
        raise not_results(where) from None
    raise ArdeError(
        f"{where} has result format {version}, and this version of arde reads up to {FORMAT}. "
        "Upgrade arde."
    )


class _Versioned(Struct):
    format: int
