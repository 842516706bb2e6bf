"""Checking and reading a request's body."""

import json
from collections.abc import Callable
from typing import TypeVar

import msgspec

from arde.server.refusals import RefusalError

T = TypeVar("T")
_CAUSE_CHARS = 200  # it may quote a key of any length


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise RefusalError(413, f"The body is over {limit:,} bytes. Send less text at a time.")


def parse(
    body: bytes,
    shape: type[T],
    *,
    status: int = 400,
    code: str | None = None,
    load: Callable[[bytes], object] = json.loads,
) -> T:
    """Return a body as `shape`. One with another shape or a syntax error gets `status`."""
    try:
        # Unlike msgspec's decoder, `json` accepts the half of an emoji that a cut text ends in.
        return msgspec.convert(load(body), shape)
    except (UnicodeDecodeError, RecursionError):
        message = "The body is not UTF-8, or is nested too deeply. Send it as /docs describes."
        raise RefusalError(400, message, code=code) from None
    except (ValueError, msgspec.ValidationError) as error:
        message = f"The body is wrong: {str(error)[:_CAUSE_CHARS]}. Send it as /docs describes."
        raise RefusalError(status, message, code=code) from None
