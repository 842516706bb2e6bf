"""What an operator can set."""

from dataclasses import dataclass, field

MAX_ASPECTS = 100


@dataclass(frozen=True, kw_only=True)
class ServerSettings:
    max_body: int = 2_000_000  # bytes
    max_texts: int = 256
    queue: int = 64  # requests that are being read, waiting or running
    workers: int = 1
    body_seconds: float = 30
    token: str | None = field(default=None, repr=False)
