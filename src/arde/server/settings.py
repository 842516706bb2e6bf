"""What an operator can set."""

from dataclasses import dataclass, field

MAX_ASPECTS = 100


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    max_body: int = 2_000_000  # bytes
    max_texts: int = 256
    queue: int = 64  # requests that are being read, waiting or running
    workers: int = 1  # that one request may use
    # These start a short request at once, and fill a core whose worker waits for the GIL.
    spare_workers: int = 0
    body_seconds: float = 30
    # The names beside this machine's own that Host may hold. None takes any.
    hosts: tuple[str, ...] | None = None
    token: str | None = field(default=None, repr=False)
