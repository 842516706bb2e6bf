"""Tidying text for a model without moving a single character."""

import html
import re

_BREAK = re.compile(r"</?(?:br|p|div|li|ul|ol|tr|h[1-6])(?:\s[^<>]{0,200})?/?>", re.IGNORECASE)
_INLINE = re.compile(
    r"</?(?:b|i|u|em|strong|span|a|img|font)(?:\s+[\w-]+=[^<>]{0,500})?\s*/?>", re.IGNORECASE
)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,7}|#[xX][0-9a-fA-F]{1,6});")
_SURROGATE = re.compile("[\ud800-\udfff]")
_PLAIN = str.maketrans(
    dict.fromkeys((chr(code) for code in (*range(32), 127, 0xA0, 0x200B, 0xFEFF)), " ")
    | dict.fromkeys("\n\r\v\f\x85\u2028\u2029", "\n")
    | dict.fromkeys("‘’‚´`", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑", "-")
)


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]))


def encodable(text: str) -> str:
    """With lone surrogates, which UTF-8 cannot hold, replaced one for one."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def clean(text: str) -> str:
    """Blank out markup and straighten quotes. The result has the same length and offsets."""
    if "<" in text:
        text = _BREAK.sub(lambda match: "\n".ljust(len(match[0])), text)
        text = _INLINE.sub(lambda match: " " * len(match[0]), text)
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    return encodable(text).translate(_PLAIN)
