"""Masking personal data."""

import re
from collections.abc import Collection

MASK = "•"
_PERSONAL = re.compile(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+|\+?\d(?:[ -]?\d){6,}")


def mask(text: str, names: Collection[str] = ()) -> str:
    """Return the text at the same length, with each character of personal data as MASK."""
    return _PERSONAL.sub(lambda found: MASK * len(found[0]), text)
