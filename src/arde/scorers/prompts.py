"""The two prompts that put ARDE on a language model."""

import json
import re
from collections.abc import Mapping

from arde.core.types import LABELS
from arde.scorers.function import Question

# The closing cue keeps small models from opening with "The sentiment is".
ONE_WORD = "Answer with one word: positive, neutral or negative.\nSentiment:"
STATED = (
    'Answer with only a JSON object that has the keys "positive", "neutral" and "negative". '
    "Their values are your probabilities, and sum to 1."
)


def without_control_tokens(text: str) -> str:
    """Return a text that spells no control token, such as <|im_end|> or [INST]."""
    return re.sub(r"([<\[])(?=\S)", r"\1 ", text)


def _quoted(text: str) -> str:
    """A review cannot close its quotes."""
    return json.dumps(without_control_tokens(text), ensure_ascii=False)


def prompt(question: Question, instruction: str = ONE_WORD) -> str:
    text, span = question
    about = ""
    if span is not None:
        term = text[slice(*span)]
        about = f" towards {_quoted(term)}"
        starts = [match.start() for match in re.finditer(rf"(?<!\w){re.escape(term)}(?!\w)", text)]
        if len(starts) > 1 and span[0] in starts:
            about += f" (mention {starts.index(span[0]) + 1} of {len(starts)})"
    return f"Sentence: {_quoted(text)}\nWhat is the sentiment of the sentence{about}? {instruction}"


def normalised(mass: Mapping[str, float]) -> list[float]:
    total = sum(mass.get(label, 0.0) for label in LABELS)
    return [mass.get(label, 0.0) / total for label in LABELS]
