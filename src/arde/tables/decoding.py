"""Bytes to text, for files as people save them."""

import io

WINDOWS = "Windows-1252"
# Offered every code page, detectors take short English text for Baltic or Greek.
_LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", WINDOWS)


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_LIKELY, no_match_encoding=WINDOWS
    )
    return found["encoding"] or "utf-8"


def decode(data: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(data), detect_encoding(data), "replace").read()
