"""The records of an unfinished run, kept beside its output so that `--resume` can continue it."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from arde.core.errors import ArdeError
from arde.core.record import Record, encode, read_record

log = logging.getLogger(__name__)

# What a run's results depend on, under the names by which a message tells the user of a change.
Identity = dict[str, object]


def journal_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class Journal:
    """A line that identifies the run, then its records. It can be iterated again and again."""

    def __init__(self, output: Path, identity: Identity, resume: bool) -> None:
        self.path = journal_path(output)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.done = 0
        self._lock = FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise ArdeError(
                f"Another run is writing {output}. Wait, or choose another name."
            ) from None
        first_line, earlier = encode(identity), self.path.exists()
        self._file = self.path.open("ab", buffering=0)
        try:
            if resume and earlier:
                self._recover(json.loads(first_line))
        except ArdeError:
            self.close(keep=True)
            raise
        if resume and not earlier:
            log.info("There is no unfinished run for %s, so this one starts from row 1.", output)
        elif earlier and not resume:
            log.info("Starting afresh. To continue an unfinished run instead, add --resume.")
        if not self.done:
            self._file.truncate(0)
            self._file.write(first_line)

    def _recover(self, identity: Identity) -> None:
        with self.path.open("r+b") as file:
            lines = _sound_lines(file)
            earlier, size = next(lines, (identity, 0))
            changed = [key for key in identity if identity[key] != earlier.get(key)]
            if changed:
                raise ArdeError(
                    f"Cannot resume from {self.path}: the {' and the '.join(changed)} changed "
                    "since that run. Repeat its command, or drop --resume to start afresh."
                )
            for _, length in lines:
                self.done, size = self.done + 1, size + length
            file.truncate(size)
        log.info("Resuming after row %s.", f"{self.done:,}")

    def add(self, record: Record) -> None:
        line = encode(record)
        while line:  # an unbuffered write may take only part
            line = line[self._file.write(line) :]
        self.done += 1

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            next(file)
            yield from (read_record(json.loads(line), str(self.path)) for line in file)

    def close(self, keep: bool) -> None:
        self._file.close()
        if not keep:
            self.path.unlink(missing_ok=True)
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
