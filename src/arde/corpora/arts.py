"""ARTS JSON, which is also the format of its SemEval train and development split."""

import json
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.types import Example, Target
from arde.corpora.labels import parse_sentiment
from arde.corpora.spans import Checker

ORIGINAL = "original"
_VARIANTS = {
    "adv1": "target reversed",
    "adv2": "others reversed",
    "adv3": "aspects added",
    "adv4": "aspects added",  # its name in the published predictions
}


def split_key(key: str) -> tuple[str, str]:
    """The source example and the kind of variant that an ARTS row's key names."""
    source, _, suffix = key.rpartition("_")
    return (source, _VARIANTS[suffix]) if suffix in _VARIANTS else (key, ORIGINAL)


def read_arts(path: Path, checker: Checker) -> list[Example]:
    try:
        rows = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ArdeError(f"{path} is not valid JSON: {error}. Correct the file.") from None
    if not isinstance(rows, dict):
        raise ArdeError(f"{path} is not ARTS JSON, which is one object with an entry for each row.")
    adversarial = any(split_key(key)[1] != ORIGINAL for key in rows)
    by_text: dict[str, list[Target]] = {}
    for key, row in rows.items():
        where = f"{path}, row {key!r}"
        try:
            text, label = row["sentence"], row["polarity"]
            start, end = checker.span(text, row["term"], int(row["from"]), int(row["to"]), where)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise ArdeError(
                f"{where} needs a sentence, term, polarity, from and to. Add what is missing."
            ) from None
        source, variant = split_key(key)
        by_text.setdefault(text, []).append(
            Target(
                start=start,
                end=end,
                sentiment=parse_sentiment(label, where),
                key=key,
                group=str(row.get("id", source)) if adversarial else None,
                variant=variant if adversarial else None,
            )
        )
    return [
        Example(text=text, targets=tuple(targets), exhaustive=not adversarial)
        for text, targets in by_text.items()
    ]
