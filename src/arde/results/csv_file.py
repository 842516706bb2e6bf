"""Results as CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from arde.core.limits import MAX_LINE_CHARS
from arde.core.record import Record, not_results
from arde.results.flat import Layout, gather
from arde.tables.table import cell_text

# Text that already starts with apostrophes gets one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NEGATIVE_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")


def _defuse(value: Any) -> str:
    text = value if isinstance(value, str) else cell_text(value)
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def _restore(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_csv(path: Path, records: Iterable[Record], layout: Layout) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:  # Excel needs the BOM
        lines = chain([layout.header()], layout.lines(records))
        csv.writer(file).writerows(map(_defuse, line) for line in lines)


def read_csv(path: Path) -> Iterator[Record]:
    csv.field_size_limit(MAX_LINE_CHARS)

    def lines(start: int) -> Iterator[list[str]]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            yield from (list(map(_restore, line)) for line in islice(csv.reader(file), start, None))

    try:
        yield from gather(next(lines(0), []), lambda: lines(1), str(path))
    except (csv.Error, UnicodeError):
        raise not_results(str(path)) from None
