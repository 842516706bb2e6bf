"""PyABSA's two formats: three lines for each aspect, and one token a line with BIO tags."""

from itertools import groupby
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.types import Example
from arde.corpora.rows import LabelledRow, examples_from_rows
from arde.corpora.spans import Checker, read_lines

_PLACEHOLDER = "$T$"
_NO_LABEL = ("-100", "-999")


def read_three_lines(path: Path, checker: Checker) -> list[Example]:
    lines = [(number, line.strip()) for number, line in read_lines(path) if line.strip()]
    rows = []
    for index in range(0, len(lines), 3):
        where = f"line {lines[index][0]}"
        group = [line for _, line in lines[index : index + 3]]
        if len(group) < 3 or _PLACEHOLDER not in group[0]:
            raise ArdeError(
                f"{path}, {where} does not start a group of three lines: a sentence with "
                f"{_PLACEHOLDER} for the aspect, the aspect, and its label. Correct the file."
            )
        sentence, term, label = group
        text = sentence.replace(_PLACEHOLDER, term)
        rows.append(LabelledRow(where, text, term, label, start=sentence.index(_PLACEHOLDER)))
    return examples_from_rows(path, rows, checker, exhaustive=True)


def read_bio(path: Path, checker: Checker) -> list[Example]:
    """A sentence is repeated for each of its aspects, and labels one of them each time."""
    rows = []
    for filled, block in groupby(read_lines(path), key=lambda line: bool(line[1].strip())):
        lines = list(block) if filled else []
        tokens = [line.rsplit(maxsplit=2) for _, line in lines]
        for (number, _), parts in zip(lines, tokens, strict=True):
            if len(parts) != 3 or parts[1] not in ("O", "B-ASP", "I-ASP"):
                raise ArdeError(f"{path}, line {number} is not `token tag label`. Correct it.")
        words = [parts[0] for parts in tokens]
        for first, (_, tag, label) in enumerate(tokens):
            if tag == "B-ASP" and label not in _NO_LABEL:
                stop = first + 1
                while stop < len(tokens) and tokens[stop][1] == "I-ASP":
                    stop += 1
                text, term = " ".join(words), " ".join(words[first:stop])
                start = sum(len(word) + 1 for word in words[:first])
                rows.append(LabelledRow(f"line {lines[first][0]}", text, term, label, start=start))
    return examples_from_rows(path, rows, checker, exhaustive=True)
