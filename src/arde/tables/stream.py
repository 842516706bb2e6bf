"""A file or standard input, read as lines of text."""

import io
import logging
import os
from collections.abc import Callable, Iterator

from arde.core.errors import ArdeError
from arde.core.limits import MAX_LINE_CHARS
from arde.tables.decoding import WINDOWS, detect_encoding

log = logging.getLogger(__name__)


class TextStream:
    def __init__(
        self, name: str, binary: "io.BufferedReader[io.FileIO]", encoding: str | None
    ) -> None:
        self.name = name
        self._binary = binary
        self._size = os.fstat(binary.fileno()).st_size if binary.seekable() else 0
        head = binary.peek()  # the whole buffer: of a pipe, what has come so far
        self._encoding = encoding or detect_encoding(head)
        codec = self._encoding
        self._mend: Callable[[str], str] = str
        if self._encoding.lower() in (WINDOWS.lower(), "cp1252"):
            import ftfy

            # Such a file is often UTF-8 in part, with rows pasted in from Windows.
            codec, self._mend = "sloppy-windows-1252", ftfy.fix_encoding
            if not encoding and not head.isascii():
                log.warning("%s is not UTF-8, so it is read as %s (see --encoding).", name, WINDOWS)
        try:
            self._text = io.TextIOWrapper(binary, codec)
            start = head[:4096].decode(codec, errors="ignore")
        except LookupError:
            raise ArdeError(f"The encoding {encoding!r} is unknown. Try utf-8 or cp1251.") from None
        if sum(char < "\t" or "\x0e" <= char < "\x1b" for char in start) > max(4, len(start) / 25):
            raise ArdeError(f"{name} is not text. Export the reviews as CSV or xlsx.")
        self.start = start.removeprefix("\ufeff")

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
                yield self._mend(line).removeprefix("\ufeff")
        except UnicodeError:
            raise ArdeError(
                f"{self.name} is not valid {self._encoding} after line {number}. "
                "Name its encoding with --encoding, or save it as UTF-8."
            ) from None
