"""The PyTorch networks. Importing this package needs the `train` extra."""

from arde.core.errors import require_extra

require_extra("train", "Working with PyTorch models")

from arde.models.position import PositionDropout, PositionWeight  # noqa: E402

__all__ = ["PositionDropout", "PositionWeight"]
