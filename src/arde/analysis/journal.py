"""The records of an unfinished run, kept beside its output so that `--resume` can continue it."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import naming
from arde.core.record import Record, encode, read_record

log = logging.getLogger(__name__)

# What a run's results depend on, under the names by which a message tells the user of a change.
Identity = dict[str, object]
_ANY_INPUT = "?" * 64  # as long as the checksum that it overwrites


class ChangedError(ArdeError):
    """The run to be resumed is not this one."""


def journal_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class Journal:
    """A line that identifies the run, then its records. It can be iterated again and again."""

    def __init__(self, output: Path, identity: Identity, resume: bool) -> None:
        from filelock import FileLock, Timeout  # a tenth of a second to import

        self.path = journal_path(output)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.done = 0
        self._identity = identity
        self._lock = FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise ArdeError(
                f"Another run is writing {output}. Wait, or choose another name."
            ) from None
        earlier = self.path.exists()
        try:
            self._file = self.path.open("ab", buffering=0)
        except OSError:
            self._unlock()
            raise
        try:
            if resume and earlier:
                self._recover(json.loads(encode(identity)))
            elif resume:
                log.info("There is no unfinished run for %s, so this one starts at row 1.", output)
            elif earlier:
                log.info("Starting afresh. To continue an unfinished run instead, add --resume.")
            if not self.done:
                self._file.truncate(0)
                self._write(encode(identity))
        except (ArdeError, OSError):
            self.close(keep=resume and earlier)
            raise

    def _recover(self, identity: Identity) -> None:
        with self.path.open("r+b") as file:
            lines = _sound_lines(file)
            earlier, size = next(lines, (identity, 0))
            changed = [
                key for key in identity if earlier.get(key) not in (identity[key], _ANY_INPUT)
            ]
            if changed:
                raise self.changed(changed)
            row: object = 0
            for record, length in lines:
                self.done, size, row = self.done + 1, size + length, record.get("row")
            file.truncate(size)
        log.info("Resuming after row %s.", row)

    def changed(self, what: list[str]) -> ChangedError:
        return ChangedError(
            f"Cannot resume from {self.path}: the {' and the '.join(what)} changed since that "
            "run. Repeat its command, or drop --resume to start afresh."
        )

    def allow_corrections(self) -> None:
        """Let the input change before the next attempt, which still checks the finished rows."""
        with self.path.open("r+b") as file:
            file.write(encode(self._identity | {"input": _ANY_INPUT}))

    def add(self, record: Record) -> None:
        self._write(encode(record))
        self.done += 1

    def _write(self, line: bytes) -> None:
        with naming(self.path):
            while line:  # an unbuffered write may take only part
                line = line[self._file.write(line) :]

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            next(file)
            yield from (read_record(json.loads(line), str(self.path)) for line in file)

    def close(self, keep: bool) -> None:
        self._file.close()
        if not keep:
            self.path.unlink(missing_ok=True)
        self._unlock()

    def _unlock(self) -> None:
        self._lock.release()
        with suppress(OSError):  # another run may hold it already
            Path(self._lock.lock_file).unlink()


def _sound_lines(file: Iterator[bytes]) -> Iterator[tuple[Identity, int]]:
    """Yield each line and its size, up to the first line that a kill or a crash left incomplete."""
    for line in file:
        try:
            content = json.loads(line)
        except ValueError:
            return
        if not line.endswith(b"\n") or not isinstance(content, dict):
            return
        yield content, len(line)
