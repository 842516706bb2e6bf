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
_THOUGHT_END = "</think>"
_STATED = re.compile(
    rf"({'|'.join(LABELS)})\W{{0,3}}[:=][\s\"'*]*(-?\d*\.?\d+(?:e-?\d+)?)", re.IGNORECASE
)


class UnusableReplyError(ArdeError):
    def __init__(self, choice: dict[str, Any], cause: str) -> None:
        content, reason = shorten(choice["message"].get("content")), choice.get("finish_reason")
        ending = f" (finish_reason {shorten(reason)})" if reason else ""
        super().__init__(f"The model replied {content}{ending}, which {cause}. Try a stronger one.")


def _label(token: str) -> str | None:
    """The label that a token spells or begins, in any case and with any leading space."""
    word = token.strip(" \n\t▁Ġ*\"'.").lower()
    return next((label for label in LABELS if len(word) >= 3 and label.startswith(word)), None)


def is_still_thinking(choice: dict[str, Any]) -> bool:
    """Return whether the reply ran out of tokens before its answer began."""
    content = choice["message"].get("content") or ""
    unfinished = not content.strip() or ("<think>" in content and _THOUGHT_END not in content)
    return unfinished and (
        choice.get("finish_reason") == "length" or "<think>" in content or _has_reasoning(choice)
    )


def _has_reasoning(choice: dict[str, Any]) -> bool:
    return any(choice["message"].get(key) for key in ("reasoning", "reasoning_content"))


def answer_of(choice: dict[str, Any]) -> str:
    """Return what the model said after any reasoning, or fail with the server's own reason."""
    content: str = choice["message"].get("content") or ""
    reason = choice.get("finish_reason")
    if refusal := choice["message"].get("refusal"):
        raise ArdeError(f"The model refused: {shorten(refusal, 300)}. Try another model.")
    if reason in ("content_filter", "error"):
        raise ArdeError(f"The server gave no answer (finish_reason {reason!r}). Try another model.")
    if is_still_thinking(choice):
        raise ArdeError(
            f"The model used up its tokens on reasoning (finish_reason {shorten(reason)}). "
            "Turn its thinking off on the server, or choose a model that does not think."
        )
    return content.rpartition(_THOUGHT_END)[2]


def _label_mass(step: dict[str, Any]) -> dict[str, float]:
    mass: dict[str, float] = defaultdict(float)
    for option in step.get("top_logprobs") or ():
        if label := _label(option["token"]):
            mass[label] += math.exp(min(0, option["logprob"]))
    return mass if sum(mass.values()) >= _MIN_LABEL_MASS else {}


def from_log_probabilities(choice: dict[str, Any]) -> list[float] | None:
    """Return the labels' probabilities, or None if the server left out those that are needed."""
    answer = answer_of(choice)
    steps = (choice.get("logprobs") or {}).get("content") or []
    if _has_reasoning(choice) or answer != (choice["message"].get("content") or ""):
        # Some servers list the reasoning's tokens too. The answer's are the last.
        tail, start = "", len(steps)
        while start and answer.strip() not in tail:
            start -= 1
            tail = steps[start]["token"] + tail
        steps = steps[start:]
    if not any(step.get("top_logprobs") for step in steps):
        return None
    # The answer may open with white space, or ** for bold.
    word = next((step for step in steps if any(map(str.isalnum, step["token"]))), None)
    if word and not word.get("top_logprobs"):
        # llama.cpp, when it decodes speculatively, has them for the first token only.
        mass = _label_mass(steps[0])
        agrees = mass and max(mass, key=mass.__getitem__) == _label(word["token"])
        return normalised(mass) if agrees else None
    if word and (mass := _label_mass(word)):
        return normalised(mass)
    raise UnusableReplyError(choice, "does not start with a label")


def from_statement(choice: dict[str, Any]) -> list[float]:
    content = answer_of(choice)
    mass = {label.lower(): float(number) for label, number in _STATED.findall(content)}
    total = sum(mass.values())
    in_range = abs(total - 1) <= 0.1 or abs(total - 100) <= 10
    if len(mass) < len(LABELS) or min(mass.values()) < 0 or not in_range:
        raise UnusableReplyError(choice, "does not state three probabilities that sum to 1")
    return normalised(mass)
