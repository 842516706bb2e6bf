"""Unpacking .gz and .zip files into a scratch folder."""

import gzip
import logging
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple

from arde.core.errors import ArdeError
from arde.core.limits import MAX_UNPACKED_BYTES
from arde.tables.table import list_names

log = logging.getLogger(__name__)

GZIP_MARK = b"\x1f\x8b"
ZIP_MARK = b"PK\x03\x04"
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet")
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError)


class Source(NamedTuple):
    path: Path | None  # None for standard input
    name: str  # in messages
    label: str  # in the results, where a run has several files


@contextmanager
def unpacked(source: Source) -> Iterator[list[Source]]:
    """Yield the tables in an archive, or else the source itself."""
    path = source.path
    mark = b""
    if path and path.is_file():
        with path.open("rb") as file:
            mark = file.read(4)
    if path is None or not (mark.startswith(GZIP_MARK) or (mark == ZIP_MARK and _is_plain(path))):
        yield [source]
        return
    with TemporaryDirectory(prefix="arde-") as folder:
        try:
            unpack = _unzip if mark == ZIP_MARK else _gunzip
            tables = unpack(path, source, Path(folder))
        except _DAMAGE as error:
            cause = "it has a password" if "password" in str(error) else error
            raise ArdeError(
                f"{source.name} cannot be unpacked: {cause}. Unpack it yourself, or get it again."
            ) from None
        yield tables


def _is_plain(path: Path) -> bool:
    """Return whether a zip file is an archive, and not a workbook or another document."""
    try:
        with zipfile.ZipFile(path) as archive:
            return not {"[Content_Types].xml", "mimetype", "xl/workbook.xml"} & {
                *archive.namelist()
            }
    except zipfile.BadZipFile:
        return path.suffix.lower() == ".zip"


def _too_large(source: Source) -> ArdeError:
    return ArdeError(
        f"{source.name} unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:,.0f} MB. "
        "Unpack it yourself: a CSV or JSON Lines file has no such limit."
    )


def _copy(packed: IO[bytes] | BufferedIOBase, target: Path, source: Source) -> Path:
    with target.open("wb") as file:
        while chunk := packed.read(1 << 20):
            if file.tell() + len(chunk) > MAX_UNPACKED_BYTES:
                raise _too_large(source)
            file.write(chunk)
    return target


def _gunzip(path: Path, source: Source, folder: Path) -> list[Source]:
    with gzip.open(path) as packed:
        return [source._replace(path=_copy(packed, folder / f"0{Path(path.stem).suffix}", source))]


def _unzip(path: Path, source: Source, folder: Path) -> list[Source]:
    with zipfile.ZipFile(path) as archive:
        files = {PurePosixPath(m.filename): m for m in archive.infolist() if not m.is_dir()}
        # macOS adds a hidden twin of every file.
        shown = sorted(name for name in files if not name.name.startswith((".", "~$")))
        tables = [n for n in shown if n.suffix.lower() in _TABLE_SUFFIXES + WORKBOOK_SUFFIXES]
        tables = tables or [name for name in shown if name.suffix.lower() in (".txt", "")]
        if not tables:
            raise ArdeError(f"{source.name} holds no table. Give a CSV, JSON or xlsx file.")
        if sum(files[name].file_size for name in tables) > MAX_UNPACKED_BYTES:
            raise _too_large(source)
        if others := sorted(map(str, {*shown} - {*tables})):
            log.info("%s: passing over %s.", source.name, list_names(others))
        found = []
        for number, name in enumerate(tables):
            with archive.open(files[name]) as packed:  # the member's own path is never used
                target = _copy(packed, folder / f"{number}{name.suffix}", source)
            label = source.label if len(tables) == 1 else str(name)
            found.append(Source(target, f"{name} in {source.name}", label))
        return found
