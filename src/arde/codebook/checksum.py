"""The last line of a codebook's file, which tells whether anyone has edited it since."""

import re
from enum import StrEnum
from pathlib import Path

from arde.core.files import digest
from arde.text.cleaning import encodable

_LINE = re.compile(r"^# Checksum as (proposed|saved), to protect your edits: (\w+)\s*?$\n?", re.M)


class Written(StrEnum):
    PROPOSED = "proposed"  # by a run, which a later run may replace
    SAVED = "saved"  # by Codebook.save, so it holds someone's decisions


def without_checksum(text: str) -> str:
    return _LINE.sub("", text)


def with_checksum(text: str, how: Written) -> str:
    body = encodable(without_checksum(text)).rstrip()
    return f"{body}\n# Checksum as {how}, to protect your edits: {_checksum(body)}\n"


def how_written(path: Path) -> Written | None:
    """Return how arde wrote this file, or None if it did not or the file has changed since."""
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    line = _LINE.search(text)
    return Written(line[1]) if line and line[2] == _checksum(without_checksum(text)) else None


def _checksum(text: str) -> str:
    return digest(text.split())[:16]  # Git and editors change line ends
