"""The result record: one for each input row, and one line of JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from arde.errors import ArdeError
from arde.types import LABELS, Aspect, Document

FORMAT = 1
_DIGITS = 4
# JSON allows these bare, but terminals obey some and line readers split at others.
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

Record = dict[str, Any]


def _aspect(aspect: Aspect) -> dict[str, Any]:
    return {
        "term": aspect.term,
        "start": aspect.start,
        "end": aspect.end,
        "sentiment": str(aspect.sentiment),
        "confidence": round(aspect.confidence, _DIGITS),
        "normal": {str(label): round(p, _DIGITS) for label, p in aspect.normal.items()},
        "context": {str(label): round(p, _DIGITS) for label, p in aspect.context.items()},
        "opinions": [opinion._asdict() for opinion in aspect.opinions],
        "topic": aspect.topic,
    }


def make_record(
    model: str, lambda_: float, row: int, text: str, fields: dict[str, Any], result: Document | str
) -> Record:
    """`result` is the row's document, or the reason that it has none."""
    document = None if isinstance(result, str) else result
    return {
        "format": FORMAT,
        "model": model,
        "lambda": lambda_,
        "row": row,
        "text": text,
        "fields": fields,
        "aspects": [_aspect(aspect) for aspect in document.aspects] if document else [],
        "not_mentioned": document.not_mentioned if document else [],
        "calibrated": document.calibrated if document else False,
        "error": None if document else result,
    }


def encode(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    return _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", line).encode() + b"\n"


def write_json_lines(path: Path, records: Iterable[Record]) -> None:
    with path.open("wb") as file:
        file.writelines(map(encode, records))


def not_results(where: str) -> ArdeError:
    return ArdeError(f"{where} is not a result of arde. Give a file that `arde analyze -o` wrote.")


def check_record(record: Any, where: str) -> Record:
    """Refuse a stored record that is newer, or that lacks what a report reads."""
    match record:
        case {"format": int(version)} if version > FORMAT:
            raise ArdeError(
                f"{where} has result format {version}, and this version of arde reads up to "
                f"{FORMAT}. Upgrade arde."
            )
        case {
            "format": int(),
            "model": str(),
            "lambda": int() | float(),
            "row": int(),
            "text": str(),
            "fields": dict(),
            "aspects": list(aspects),
            "error": str() | None,
        } if all(map(_is_aspect, aspects)):
            return dict(record)
    raise not_results(where)


def _is_aspect(aspect: Any) -> bool:
    match aspect:
        case {"term": str(), "start": int(), "end": int(), "sentiment": str(label)}:
            return label in LABELS and isinstance(aspect.get("confidence"), int | float)
    return False


def read_json_lines(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    record = json.loads(line)
                except (ValueError, RecursionError):
                    record = None
                yield check_record(record, f"{path}, line {number}")
