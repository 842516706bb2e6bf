"""Writing files so that a failure never leaves half of one."""

import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def try_lock(file: IO[bytes]) -> bool:
    """False if another holds this file's lock, which lasts until it is closed or its owner dies."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:  # some network file systems have no locks, which is no conflict
            return not isinstance(error, BlockingIOError)
    return True


def cache_folder() -> Path:
    """Where downloads and LLM replies are kept."""
    if chosen := os.environ.get("ARDE_CACHE"):
        return Path(chosen)
    import pooch

    return Path(pooch.os_cache("arde"))


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path whose file or folder takes the place of `path` on success."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.urandom(4).hex()}.tmp{path.suffix}")
    try:
        yield scratch
        if scratch.is_dir() and path.is_dir():
            # No rename replaces a full folder, so the old one steps aside first.
            old = path.rename(path.with_name(f".{path.name}.{os.getpid()}.old"))
            scratch.rename(path)
            shutil.rmtree(old)
        else:
            if path.is_file():
                shutil.copymode(path, scratch)
            scratch.replace(path)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        else:
            scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")
