"""Results as JSON Lines: one record a line."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from arde.core.record import Record, encode, read_record


def write_json_lines(path: Path, records: Iterable[Record]) -> None:
    with path.open("wb") as file:
        file.writelines(map(encode, records))


def read_json_lines(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                try:
                    stored = json.loads(line)
                except (ValueError, RecursionError):
                    stored = None
                yield read_record(stored, f"{path}, line {number}")
