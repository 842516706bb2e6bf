"""Readers for labelled data."""

import logging
import re
from collections.abc import Callable
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import check_file
from arde.core.types import Example
from arde.corpora.arts import read_arts
from arde.corpora.dmaste import read_dmaste
from arde.corpora.labels import LabelMap
from arde.corpora.pyabsa import read_bio, read_three_lines
from arde.corpora.semeval import read_semeval
from arde.corpora.spans import Checker
from arde.corpora.table import read_table
from arde.tables.decoding import decode

log = logging.getLogger(__name__)


def _reader(path: Path) -> Callable[[Path, Checker], list[Example]]:
    """These formats go by many file endings, so the content decides."""
    with path.open("rb") as file:
        start = decode(file.read(8192)).lstrip()
    first, suffix = start.partition("\n")[0], path.suffix.lower()
    if suffix == ".xml":
        return read_semeval
    if suffix == ".json" and re.match(r'\{\s*"[^"]*"\s*:\s*\{\s*"(?!\d+")', start):
        return read_arts
    if "####" in first:
        return read_dmaste
    if "$T$" in first:
        return read_three_lines
    if re.fullmatch(r"\S+ (?:O|[BI]-ASP) \S+\s*", first):
        return read_bio
    return read_table


def read_labelled(path: Path, labels: LabelMap | None = None) -> list[Example]:
    """`labels` gives meaning to spellings that have none of their own, such as numbers."""
    check_file(path)
    checker = Checker(labels or {})
    examples = _reader(path)(path, checker)
    for note in checker.notes:
        log.warning("%s", note)
    if checker.repairs:
        log.info("%s: repaired %d offsets that did not spell their term.", path, checker.repairs)
    if not any(example.label_count for example in examples):
        raise ArdeError(f"{path} holds no labelled aspect terms. Check that it is the right file.")
    return examples
