"""Checks that every reader makes before it opens a file."""

from pathlib import Path

from arde.errors import ArdeError


def check_file(path: Path) -> None:
    if path.is_dir():
        raise ArdeError(f"{path} is a folder. Give the path of a file in it.")
    if not path.exists():
        raise ArdeError(f"{path} does not exist. Check the path and its spelling.")
    if path.is_file() and path.stat().st_size == 0:
        raise ArdeError(f"{path} is empty. Export or save it again.")
