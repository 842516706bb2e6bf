"""A file or standard input, read as lines of text."""

import io
import logging
import os
from collections.abc import Iterator

from arde.core.errors import ArdeError
from arde.core.limits import MAX_LINE_CHARS
from arde.tables.decoding import WINDOWS, detect_encoding, error_handler

log = logging.getLogger(__name__)


class TextStream:
    def __init__(
        self, name: str, binary: "io.BufferedReader[io.FileIO]", encoding: str | None
    ) -> None:
        self.name = name
        self._binary = binary
        self._size = os.fstat(binary.fileno()).st_size if binary.seekable() else 0
        head = binary.peek(4096)[:4096]
        self._encoding = encoding or self._detect(head)
        errors = "strict" if encoding else error_handler(self._encoding)
        try:
            self._text = io.TextIOWrapper(binary, self._encoding, errors)
            start = head.decode(self._encoding, errors="ignore")
        except LookupError:
            raise ArdeError(f"The encoding {encoding!r} is unknown. Try utf-8 or cp1251.") from None
        if sum(char < "\t" or "\x0e" <= char < "\x1b" for char in start) > max(4, len(start) / 25):
            raise ArdeError(f"{name} is not text. Export the reviews as CSV or xlsx.")
        self.start = start.removeprefix("\ufeff")

    def _detect(self, head: bytes) -> str:
        if not self._size:  # a pipe cannot be read twice; its stray bytes are handled as they come
            return detect_encoding(head, [])
        position = self._binary.tell()
        encoding = detect_encoding(head, iter(lambda: self._binary.read(1 << 20), b""))
        self._binary.seek(position)
        if encoding == WINDOWS:
            log.info("%s is not UTF-8, so it is read as Windows-1252 (see --encoding).", self.name)
        return encoding

    def share_read(self) -> float | None:
        return self._binary.tell() / self._size if self._size else None

    def lines(self, limit: int = MAX_LINE_CHARS) -> Iterator[str]:
        """Each ends in "\\n", whichever line ending the file has. A limit of -1 is none."""
        number = 0
        try:
            while line := self._text.readline(limit):
                number += 1
                if len(line) == limit:
                    raise ArdeError(
                        f"{self.name}, line {number} is longer than the limit of {limit:,} "
                        "characters. Put each review on a line of its own."
                    )
                yield line.removeprefix("\ufeff")
        except UnicodeError:
            raise ArdeError(
                f"{self.name} is not valid {self._encoding} after line {number}. "
                "Name its encoding with --encoding, or save it as UTF-8."
            ) from None
