"""Reading a distribution out of a chat completion."""

import math
import re
from collections import defaultdict
from typing import Any

from arde.core.errors import ArdeError, shorten
from arde.core.types import LABELS
from arde.scorers.prompts import normalised

# Below this the model was about to say something else, and the labels' ratio is noise.
_MIN_LABEL_MASS = 0.05
_STATED = re.compile(
    rf"({'|'.join(LABELS)})\W{{0,3}}[:=][\s\"'*]*(-?\d*\.?\d+(?:e-?\d+)?)", re.IGNORECASE
)


class UnusableReplyError(ArdeError):
    def __init__(self, content: object, cause: str) -> None:
        super().__init__(
            f"The model replied {shorten(content)}, which {cause}. Try a stronger one."
        )


def _label(token: str) -> str | None:
    """The label that a token spells or begins, in any case and with any leading space."""
    word = token.strip(" \n\t▁Ġ*\"'.").lower()
    return next((label for label in LABELS if len(word) >= 3 and label.startswith(word)), None)


def from_log_probabilities(choice: dict[str, Any]) -> list[float] | None:
    """None if the server left them out."""
    steps = (choice.get("logprobs") or {}).get("content") or []
    if not any(step.get("top_logprobs") for step in steps):
        return None
    for step in steps:
        if not any(map(str.isalnum, step["token"])):
            continue  # the answer may open with white space or ** for bold
        mass: dict[str, float] = defaultdict(float)
        for option in step["top_logprobs"]:
            if label := _label(option["token"]):
                mass[label] += math.exp(min(0, option["logprob"]))
        if sum(mass.values()) >= _MIN_LABEL_MASS:
            return normalised(mass)
        break
    raise UnusableReplyError(choice["message"].get("content"), "does not start with a label")


def from_statement(choice: dict[str, Any]) -> list[float]:
    content = choice["message"].get("content") or ""
    mass = {label.lower(): float(number) for label, number in _STATED.findall(content)}
    total = sum(mass.values())
    in_range = abs(total - 1) <= 0.1 or abs(total - 100) <= 10
    if len(mass) < len(LABELS) or min(mass.values()) < 0 or not in_range:
        raise UnusableReplyError(content, "does not state three probabilities that sum to 1")
    return normalised(mass)
