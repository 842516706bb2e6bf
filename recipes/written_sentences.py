"""Reading the model-labelled sentences in `written/`. Its README gives the format."""

import re
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.types import Clause, Example, Sentiment, Span, Target
from arde.text.clauses import text_clauses, tidy_clause
from arde.text.scripts import UNSPACED

FOLDER = Path(__file__).resolve().with_name("written")
REVIEWS = FOLDER / "reviews"
_CLAUSE = re.compile(r"\{([^{}]+)\|([-+]\??|\?)\}")
_MARK = re.compile(r"\[([^][|]+)\|([-+0])(?:\|([^][|]+))?\]")
_EDGE = re.compile(rf"(?<!\w)|(?!\w)|(?<=[{UNSPACED}])|(?=[{UNSPACED}])")
_SENTIMENTS = {"+": Sentiment.POSITIVE, "0": Sentiment.NEUTRAL, "-": Sentiment.NEGATIVE}


def _nearest(text: str, words: str, start: int) -> Span:
    spans = ((i, i + len(words)) for i in range(len(text)) if text.startswith(words, i))
    found = [span for span in spans if all(_EDGE.match(text, edge) for edge in span)]
    if not found:
        raise ValueError(f"the opinion {words!r} is not in the sentence as whole words")
    return min(found, key=lambda span: abs(span[0] - start))


def parse(line: str) -> Example:
    text = _MARK.sub(r"\1", line)
    if set(text) & set("[]|"):
        raise ValueError("a mark is malformed")
    targets = []
    for mark in _MARK.finditer(line):
        term, sign, words = mark.groups()
        if (sign == "0") != (words is None):
            raise ValueError(f"{term!r} needs opinion words if, and only if, it is not neutral")
        start = len(_MARK.sub(r"\1", line[: mark.start()]))
        opinions = (
            tuple(_nearest(text, w.strip(), start) for w in words.split(";")) if words else ()
        )
        end = start + len(term)
        targets.append(Target(start=start, end=end, sentiment=_SENTIMENTS[sign], opinions=opinions))
    return Example(text=text, targets=tuple(targets))


def parse_review(line: str) -> Example:
    """Return a line of `written/reviews`, in which every clause that has an opinion is marked."""
    line = line.replace("\\n", "\n")
    example = parse(_CLAUSE.sub(r"\1", line))
    if set(example.text) & set("{}"):
        raise ValueError("a clause's mark is malformed")
    marked = []
    for mark in _CLAUSE.finditer(line):
        start = len(_MARK.sub(r"\1", _CLAUSE.sub(r"\1", line[: mark.start()])))
        end = start + len(_MARK.sub(r"\1", mark[1]))
        marked.append(Clause(start, end, *(float(sign in mark[2]) for sign in "+-?")))
    edges = [0, *(edge for clause in marked for edge in clause.span), len(example.text)]
    plain = [
        Clause(left + a, left + b, 0.0, 0.0, 0.0)
        for left, right in zip(edges[::2], edges[1::2], strict=True)
        for a, b in text_clauses(example.text[left:right])
    ]
    tidied = (
        c._replace(start=a, end=b) for c in marked for a, b in [tidy_clause(example.text, *c.span)]
    )
    return replace(example, clauses=tuple(sorted(c for c in (*tidied, *plain) if c.start < c.end)))


def read_reviews(folder: Path = REVIEWS) -> list[Example]:
    return read_written(*sorted(folder.glob("*.txt")))


def read_written(*paths: Path) -> list[Example]:
    examples, faults = [], []
    for path in paths or sorted(FOLDER.glob("*.txt")):
        read = parse_review if REVIEWS in path.resolve().parents else parse
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            try:
                examples += [read(line)] if line.strip() else []
            except ValueError as error:
                faults.append(f"{path}, line {number}: {error}.")
    if faults:
        raise ArdeError("\n".join(faults))
    return examples


if __name__ == "__main__":
    try:
        read = read_written(*map(Path, sys.argv[1:]))
    except ArdeError as error:
        sys.exit(str(error))
    labels = Counter(str(target.sentiment) for example in read for target in example.targets)
    print(len(read), "sentences:", dict(labels))
