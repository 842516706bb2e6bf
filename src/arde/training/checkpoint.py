"""The state that lets a killed run continue from its last finished epoch."""

import hashlib
import pickle
from pathlib import Path
from typing import Any

import torch

from arde.core.errors import ArdeError
from arde.core.files import replacing


class Checkpoint:
    """One file, which belongs to one choice of model, data and settings."""

    def __init__(self, path: Path, *identity: object) -> None:
        self.path = path
        self.identity = hashlib.sha256(ascii(identity).encode()).hexdigest()

    def load(self) -> dict[str, Any] | None:
        if not self.path.exists():
            return None
        try:
            state: dict[str, Any] = torch.load(self.path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, KeyError, pickle.UnpicklingError):
            raise ArdeError(f"{self.path} is damaged. Delete it to start afresh.") from None
        if state.get("identity") != self.identity:
            raise ArdeError(
                f"{self.path} is from an unfinished run with other data or settings. "
                "Repeat that run's command to continue it, or delete the file to start afresh."
            )
        return state

    def save(self, state: dict[str, Any]) -> None:
        with replacing(self.path) as scratch:
            torch.save(state | {"identity": self.identity}, scratch)
