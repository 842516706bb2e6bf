"""What a result file says of the code and the arithmetic that made it."""

import subprocess
from importlib.metadata import version
from pathlib import Path

import torch

from arde.models.model import Model
from arde.scorers.base import Scorer
from arde.training.loop import halved


def provenance(scorer: Scorer) -> dict[str, object]:
    """Ask before training, as the checkout may change during a run."""
    return {
        "arithmetic": _arithmetic(scorer),
        "commit": commit_of(Path(__file__)),
        "versions": {name: version(name) for name in ("arde", "torch", "transformers")},
    }


def commit_of(source: Path) -> str | None:
    """Return the commit that holds a file, with `-dirty` if any Python file differs from it.

    An installed package has none, even where it lies inside another project's checkout.
    """

    def git(*arguments: str) -> str:
        command = ["git", "-C", str(source.parent), *arguments]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode().strip()

    try:
        git("ls-files", "--error-unmatch", source.name)
        changed = git("status", "--porcelain", "--untracked-files=no", "--", ":/*.py")
        return git("rev-parse", "HEAD") + ("-dirty" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def _arithmetic(scorer: Scorer) -> str:
    if not isinstance(scorer, Model):
        return "float32"  # as the grid's language model is stored
    with halved(scorer):
        return "bfloat16" if torch.is_autocast_enabled("cpu") else "float32"
