"""Filling in the prompts, and keeping them within the model's context."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from string import Template
from typing import TypeVar

from arde.scorers.prompts import without_control_tokens
from arde.text.cleaning import clean

# It opens each prompt, and the reply must repeat it. A server that cuts a prompt drops its start.
CHECK_WORD = "HERON"
MOST_REPLY_TOKENS = 4000  # many hosted models write no more
_TEMPLATE_TOKENS = 100  # that a server puts round a prompt
_Item = TypeVar("_Item")


@cache
def _template(name: str) -> str:
    return (Path(__file__).parent / "prompts" / f"{name}.txt").read_text(encoding="utf-8")


def prompt(name: str, again: bool = False, **values: object) -> str:
    reminder = f"\n{_template(f'{name}_again')}" if again else ""
    return Template(_template(name)).substitute(values, check=CHECK_WORD, again=reminder)


def tokens(text: str) -> int:
    """Return an estimate that errs high. Many tokenizers spend a token on each digit or sign."""
    signs = len(re.findall(r"[!-@\[-`{-~\n]", text))
    letters = len(text.encode("ascii", "ignore")) - signs
    return math.ceil(signs + letters / 4 + (len(text.encode()) - signs - letters) / 2)


def room(name: str, context: int) -> int:
    """Return the tokens that a prompt's own words leave for its values and the reply."""
    return context - _TEMPLATE_TOKENS - tokens(_template(name) + _template(f"{name}_again"))


def inert(text: str) -> str:
    """Return a text that cannot start a line, number a clause or spell a control token."""
    line = " ".join(clean(text).split()).replace("[", "(").replace("]", ")")
    return without_control_tokens(re.sub("•+", "•", line))


def packed(
    items: Iterable[_Item], cost: Callable[[_Item], float], limit: float
) -> Iterator[list[_Item]]:
    """Yield the items in order, in lists whose costs stay within the limit."""
    batch: list[_Item] = []
    used = 0.0
    for item in items:
        if batch and used + cost(item) > limit:
            yield batch
            batch, used = [], 0
        batch.append(item)
        used += cost(item)
    if batch:
        yield batch
