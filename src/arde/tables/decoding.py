"""Bytes to text, for files as people save them."""

import codecs
import io
from collections.abc import Iterable

WINDOWS = "cp1252"
# An error handler: bytes that are not valid in the chosen encoding are read as Windows-1252.
LENIENT = "arde-windows-1252"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    byte = error.object[error.start : error.start + 1]
    return byte.decode(WINDOWS, errors="ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(LENIENT, _as_windows)


def detect_encoding(head: bytes, chunks: Iterable[bytes]) -> str:
    """From a file's first bytes and, as far as they can be had, all of them.

    Statistical detectors often take short English text for another code page, so anything that is
    not Unicode is Windows-1252.
    """
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
    invalid = beyond_ascii = 0
    for chunk in chunks:
        text = decoder.decode(chunk)
        invalid += text.count("\ufffd") - chunk.count("\ufffd".encode())
        beyond_ascii += len(text) - len(text.encode("ascii", errors="ignore"))
    # A UTF-8 file with a few bytes pasted in from Windows is still UTF-8.
    return WINDOWS if invalid > 0.9 * beyond_ascii else "utf-8"


def error_handler(encoding: str, otherwise: str = "strict") -> str:
    return LENIENT if encoding in (WINDOWS, "utf-8", "utf-8-sig") else otherwise


def decode(data: bytes) -> str:
    encoding = detect_encoding(data[:4096], [data])
    return io.TextIOWrapper(io.BytesIO(data), encoding, error_handler(encoding, "replace")).read()
