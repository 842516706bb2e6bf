"""The records of an unfinished run, kept beside its output so that the same run can go on."""

import errno
import json
import logging
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import naming
from arde.core.record import Record, encode, read_record

log = logging.getLogger(__name__)

# What a run's results depend on, under the names by which a message tells the user of a change.
Identity = dict[str, object]
# Its value differs from run to run where sameness cannot be checked, so only `resume` vouches.
UNCHECKED = "unchecked"
_ANY_INPUT = "?" * 64  # as long as the checksum that it overwrites
_NO_LOCKS = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


class ChangedError(ArdeError):
    """The run to be resumed is not this one."""


def journal_path(output: Path) -> Path:
    return output.with_name(output.name + ".partial")


class Journal:
    """A line that identifies the run, then its records. It can be iterated again and again.

    It continues the same run's journal. Another run's is set aside, or with `resume` refused.
    `begins_input` says whether these records are still the first rows of a corrected input.
    """

    def __init__(
        self,
        output: Path,
        identity: Identity,
        resume: bool,
        begins_input: Callable[[Iterable[Record]], bool] = lambda _: False,
    ) -> None:
        self.path = journal_path(output)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.done = 0
        self._output, self._identity, self._resume = output, identity, resume
        self._begins_input = begins_input
        self._take_lock()
        try:
            self._recover()
            self._file = self.path.open("ab", buffering=0)
        except BaseException:
            self._unlock()
            raise
        if not self.done:
            try:
                self._file.truncate(0)
                self._write(encode(identity))
            except OSError:
                self.close(keep=False)
                raise

    def _take_lock(self) -> None:
        from filelock import FileLock, Timeout  # a tenth of a second to import

        self._lock = FileLock(f"{self.path}.lock", timeout=0, thread_local=False)
        try:
            self._lock.acquire()
        except Timeout:
            raise ArdeError(
                f"Another run is writing {self._output}. Wait, or choose another name."
            ) from None
        except (NotImplementedError, OSError) as error:  # some network drives have no locks
            if isinstance(error, OSError) and error.errno not in _NO_LOCKS:
                raise

    def _recover(self) -> None:
        """Put this run's own journal in place, if it has one, and count its records."""
        numbered = re.compile(rf"{re.escape(self._output.name)}\.\d+\.partial")
        aside = sorted(path for path in self.path.parent.iterdir() if numbered.fullmatch(path.name))
        found = [path for path in (self.path, *aside) if _holds_work(path)]
        own = next((path for path in found if not self._changes(path)), None)
        if self.path in found and own != self.path:
            if self._resume and not own:
                raise self.changed(self._changes(self.path))
            self._set_aside()
        if own:
            own.replace(self.path)
            self._count()
        elif self._resume:
            log.info(
                "There is no unfinished run for %s, so this one starts at row 1.", self._output
            )

    def _changes(self, path: Path) -> list[str]:
        now = json.loads(encode(self._identity))
        with path.open("rb") as file:
            lines = (content for content, _ in _sound_lines(file))
            earlier = next(lines, {})
            changed = [
                key
                for key in now
                if earlier.get(key) not in (now[key], _ANY_INPUT)
                and not (key == UNCHECKED and self._resume)
            ]
            if changed or earlier.get("input") != _ANY_INPUT:
                return changed
            records = (read_record(line, str(path)) for line in lines)
            return [] if self._begins_input(records) else ["input"]

    def _set_aside(self) -> None:
        names = (journal_path(Path(f"{self._output}.{number}")) for number in count(1))
        kept = self.path.rename(next(name for name in names if not name.exists()))
        log.info("The work of a different, unfinished run is kept in %s.", kept)

    def _count(self) -> None:
        with self.path.open("r+b") as file:
            lines = _sound_lines(file)
            _, size = next(lines)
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


def _holds_work(path: Path) -> bool:
    """Return whether a file holds more than a journal's first line. It may be no journal at all."""
    if not (path.is_file() and path.stat().st_size):
        return False
    with path.open("rb") as file:
        lines = [content for content, _ in islice(_sound_lines(file), 2)]
    return len(lines) != 1 or "input" not in lines[0]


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
