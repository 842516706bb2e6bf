"""The error that users see."""

import importlib.util
from collections.abc import Sequence

_EXTRA_MODULES = {
    "train": ("torch", "transformers", "matplotlib"),
    "llm": ("openai",),
    "parquet": ("pyarrow",),
    "serve": (
        "cbor2",
        "httptools",
        "regex",
        "fastapi",
        "fastapi_offline",
        "prometheus_client",
        "uvicorn",
    ),
    "spark": ("pyspark", "pandas", "pyarrow"),
}


class ArdeError(Exception):
    """Bad input or set-up. The message gives the value, the cause and the remedy."""


class UnsettledError(ArdeError):
    """The user has to choose a setting's value, such as one of `choices`."""

    def __init__(self, message: str, choices: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.choices = list(choices)


def require_extra(extra: str, purpose: str) -> None:
    """Fail with the install command unless the optional packages of `extra` are present."""
    if any(importlib.util.find_spec(module) is None for module in _EXTRA_MODULES[extra]):
        raise ArdeError(
            f"{purpose} needs the '{extra}' extra. "
            f'In a clone of arde, run: pip install ".[{extra}]"'
        )


def shorten(value: object, limit: int = 60) -> str:
    """Quote a value in a message, however long it is."""
    shown = repr(value)
    return shown if len(shown) <= limit else shown[: limit - 1] + "…"
