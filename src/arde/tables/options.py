"""What the user may settle about how a file is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from arde.core.errors import ArdeError, shorten

NO_HEADER = 0


class TextFormat(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    JSONL = "jsonl"


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    text_column: str | Sequence[str] | None = None
    header_row: int | None = None  # a line or a sheet's row, from 1; or NO_HEADER
    sheet: str | None = None
    encoding: str | None = None
    format: TextFormat | None = None

    @property
    def text_columns(self) -> list[str]:
        given = self.text_column
        return [given] if isinstance(given, str) else list(given or ())


def header_row_of(given: int | str | None) -> int | None:
    """Return `ReadOptions.header_row` for a number or "none"."""
    if given is None:
        return None
    if str(given).lower() == "none":
        return NO_HEADER
    if not str(given).isdecimal():
        raise ArdeError(f"--header-row is {shorten(given)}. Give a row's number, from 1, or none.")
    return int(given)
