"""Writing files so that a failure never leaves half of one."""

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from arde.core.errors import ArdeError

BUNDLED = Path(__file__).parent.parent / "bundled"
MADE_BY = "Made by arde"  # in every report and picture, so that a later run may replace it


class ProtectedFileError(ArdeError):
    """Writing would destroy something of the user's, which only `force` may do."""


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest(value: object) -> str:
    """Return a checksum of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def cache_folder() -> Path:
    """Where downloads and LLM replies are kept."""
    if chosen := os.environ.get("ARDE_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("arde")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Make an OSError name the user's file, where it names none or only a scratch file."""
    try:
        yield
    except OSError as error:
        if error.errno and (not error.filename or f".{path.stem}." in str(error.filename)):
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path whose file or folder takes the place of `path` on success."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.urandom(4).hex()}.tmp{path.suffix}")
    try:
        with naming(path):
            yield scratch
            _move(scratch, path)
    finally:
        if scratch.is_dir():
            shutil.rmtree(scratch)
        else:
            scratch.unlink(missing_ok=True)


def _move(scratch: Path, path: Path) -> None:
    if scratch.is_dir() and path.is_dir():
        # No rename replaces a full folder, so the old one steps aside first.
        old = path.rename(path.with_name(f".{path.name}.{os.getpid()}.old"))
        scratch.rename(path)
        shutil.rmtree(old)
    else:
        if path.is_file():
            shutil.copymode(path, scratch)
        scratch.replace(path)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", errors="replace")


def check_replaceable(path: Path, is_own: Callable[[Path], bool], otherwise: str) -> None:
    """Refuse a file that is read-only, or has content that is not ours. `otherwise` says what."""
    if not path.is_file():
        return
    status = path.stat()
    # The owner's bit is read too, as root may write anything.
    if not (status.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        otherwise = "is read-only"
    elif not status.st_size or is_own(path):
        return
    raise ProtectedFileError(
        f"{path} {otherwise}, so it is not replaced without force. Choose another name."
    )


def check_file(path: Path) -> None:
    if path.is_dir():
        raise ArdeError(f"{path} is a folder. Give the path of a file in it.")
    if not path.exists():
        raise ArdeError(f"{path} does not exist. Check the path and its spelling.")
    if path.is_file() and path.stat().st_size == 0:
        raise ArdeError(f"{path} is empty. Export or save it again.")
