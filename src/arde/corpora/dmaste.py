"""DMASTE and ASTE: texts with (aspect, opinion, sentiment) triplets over tokens."""

import re
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.types import Example, Sentiment, Span, Target
from arde.corpora.judging import Marked, judged_clauses
from arde.corpora.spans import Checker, read_lines

_INDICES = r"\[(-?\d+(?:, *\d+)*)\]"
_TRIPLET = re.compile(rf"\({_INDICES}, *{_INDICES}, *'(POS|NEU|NEG)'\)")
_LABELS = {"POS": Sentiment.POSITIVE, "NEU": Sentiment.NEUTRAL, "NEG": Sentiment.NEGATIVE}
_JOINS_LEFT = re.compile(r"[.,!?;:%)\]]|'(?:t|s|m|d|ll|re|ve)$|n't$|[-/]\w", re.IGNORECASE)
_JOINS_RIGHT = {"(", "[", "$", "#"}


def detokenise(tokens: list[str]) -> tuple[str, list[Span]]:
    """The text as a person would type it, and where each token lies in it."""
    text, spans = "", []
    in_quote = glue = False
    for token in tokens:
        closes_quote = token == '"' and in_quote
        if text and not (glue or closes_quote or _JOINS_LEFT.match(token)):
            text += " "
        spans.append((len(text), len(text) + len(token)))
        text += token
        in_quote ^= token.count('"') % 2 == 1
        glue = token in _JOINS_RIGHT or (token == '"' and in_quote)
    return text, spans


def read_dmaste(path: Path, checker: Checker) -> list[Example]:
    return [_example(line, number, path) for number, line in read_lines(path) if line.strip()]


def _example(line: str, number: int, path: Path) -> Example:
    words, _, rest = line.partition("####")
    triplets = rest.partition("####")[0].strip()
    if not triplets or _TRIPLET.sub("", triplets).strip("[], "):
        raise ArdeError(
            f"{path}, line {number} is not in DMASTE's form. "
            "Write it as: text####[([first, last], [first, last], 'POS'), …]"
        )
    text, tokens = detokenise(words.split())

    def span(indices: str) -> Span:
        numbers = [int(index) for index in indices.split(",")]
        if not 0 <= numbers[0] <= numbers[-1] < len(tokens):
            raise ArdeError(
                f"{path}, line {number}: tokens [{indices}] lie outside its {len(tokens)} tokens. "
                "Count from 0."
            )
        return tokens[numbers[0]][0], tokens[numbers[-1]][1]

    by_aspect: dict[Span, dict[Span, Sentiment]] = {}
    marked = [
        Marked(span(opinion), _LABELS[label], None if aspect == "-1" else span(aspect))
        for aspect, opinion, label in _TRIPLET.findall(triplets)
    ]
    for mark in marked:
        if mark.aspect:
            by_aspect.setdefault(mark.aspect, {})[mark.opinion] = mark.sentiment
    targets = []
    for index, ((start, end), opinions) in enumerate(sorted(by_aspect.items())):
        labels = set(opinions.values())
        targets.append(
            Target(
                start=start,
                end=end,
                sentiment=labels.pop() if len(labels) == 1 else None,
                opinions=tuple(sorted(opinions)),
                key=f"{number}_{index}",
            )
        )
    return Example(text=text, targets=tuple(targets), clauses=judged_clauses(text, marked))
