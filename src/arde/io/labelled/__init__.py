"""Readers for labelled data."""

import logging
from pathlib import Path

from arde.errors import ArdeError
from arde.io.labelled.arts import read_arts
from arde.io.labelled.dmaste import read_dmaste
from arde.io.labelled.semeval import read_semeval
from arde.io.labelled.spans import SpanChecker
from arde.io.source import check_file
from arde.types import Example

log = logging.getLogger(__name__)

_READERS = {".xml": read_semeval, ".json": read_arts, ".txt": read_dmaste}


def read_labelled(path: Path) -> list[Example]:
    check_file(path)
    reader = _READERS.get(path.suffix.lower())
    if reader is None:
        raise ArdeError(
            f"{path} is not a kind of labelled data that arde reads. "
            "Give SemEval or MAMS .xml, ARTS .json, or DMASTE .txt."
        )
    checker = SpanChecker()
    examples = reader(path, checker)
    if checker.repairs:
        log.info("%s: repaired %d offsets that did not spell their term.", path, checker.repairs)
    if not any(example.labelled for example in examples):
        raise ArdeError(f"{path} holds no labelled aspect terms. Check that it is the right file.")
    return examples
