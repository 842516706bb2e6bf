"""A run over files: every record passes through a journal, from which the outputs are made."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from uuid import uuid4
from weakref import WeakKeyDictionary

from arde.analysis.analyzer import Analyzer
from arde.analysis.journal import UNCHECKED, ChangedError, Journal
from arde.analysis.rows import BadRowError, Entry, analyse_entries, entries_of
from arde.core.errors import ArdeError
from arde.core.files import digest, sha256
from arde.core.record import Record
from arde.insights.wording import left_out_note
from arde.tables import STANDARD_INPUT, ReadOptions, table_of_texts
from arde.tables.inputs import Inputs, open_inputs
from arde.text.language import language_remedy
from arde.text.requests import Request

log = logging.getLogger(__name__)


class OnError(StrEnum):
    STOP = "stop"
    SKIP = "skip"


class _NothingAnalysedError(ArdeError):
    """Every row failed, so there is nothing to write or to resume."""


class _Count:
    """Counts rows, and not records: a row has one record for each text column."""

    def __init__(self) -> None:
        self.rows, self.failed, self.unreadable = 0, 0, 0
        self._last_failed = self._last_unreadable = 0
        self._first_error: str | None = None
        self._analysed, self._model = False, ""
        self._left_out: Counter[str] = Counter()
        self._last_left_out: dict[str, int] = {}

    def add(self, record: Record) -> None:
        self.rows, self._model = record.row, record.model
        self._analysed |= record.answered and not record.error
        self._first_error = self._first_error or record.error
        if record.error and record.row > self._last_failed:
            self.failed, self._last_failed = self.failed + 1, record.row
        if not record.readable and record.row > self._last_unreadable:
            self.unreadable, self._last_unreadable = self.unreadable + 1, record.row
        for part in record.left_out:
            self._left_out[part.reason] += self._last_left_out.get(part.reason) != record.row
            self._last_left_out[part.reason] = record.row

    def conclude(self) -> None:
        if self.failed and not self._analysed:
            raise _NothingAnalysedError(
                f"Every row with a review failed, so no file is written. {self._first_error}"
            )
        if self.failed:
            log.warning("Skipped %s rows; see their 'error' field.", self._share(self.failed))
        if self._left_out:
            log.info("%s See their 'left_out' field.", left_out_note(self._left_out))
        if self.unreadable:
            log.warning(
                "%s rows are in a language that this model cannot read, so their results are "
                "unreliable ('readable' is false). %s",
                self._share(self.unreadable),
                language_remedy(self._model),
            )

    def _share(self, count: int) -> str:
        return f"{count:,} of {self.rows:,}"


def name_files(names: Sequence[str]) -> str:
    return ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more files"


@dataclass(frozen=True, kw_only=True)
class Run:
    sources: Sequence[str] = ()
    texts: Sequence[str] = ()  # in place of files
    reading: ReadOptions
    requests: list[Request] | None
    on_error: OnError
    resume: bool

    @property
    def name(self) -> str:
        return name_files([Path(name).name for name in self.sources if name != STANDARD_INPUT])

    def open(self) -> AbstractContextManager[Inputs]:
        if self.texts:
            return nullcontext(Inputs([table_of_texts(self.texts)]))
        return open_inputs(self.sources, self.reading)

    @property
    def paths(self) -> list[Path]:
        # Standard input may itself be redirected from an output's file.
        return [Path("/dev/stdin" if name == STANDARD_INPUT else name) for name in self.sources]

    def records(self, nlp: Analyzer, inputs: Inputs, journal: Journal | None) -> Iterator[Record]:
        """Yield the records of an earlier attempt, then the new ones, each saved as it passes."""
        entries, count = entries_of(inputs), _Count()
        for record in journal or ():
            if journal and not _same_row(record, next(entries, None)):
                raise journal.changed(["input"])
            count.add(record)
            yield record
        skip = self.on_error is OnError.SKIP
        for record in analyse_entries(nlp, entries, self.requests, skip=skip):
            if journal:
                journal.add(record)
            count.add(record)
            yield record
        count.conclude()

    @contextmanager
    def journal(self, nlp: Analyzer, output: Path | None) -> Iterator[Journal | None]:
        """Open the journal beside `output`. It outlives a run that fails with work to resume."""
        paths = [Path(source) for source in self.sources]
        resumable = bool(paths) and all(path.is_file() for path in paths)
        if self.resume and not (output and resumable):
            raise ArdeError(
                "--resume needs an input file, and the -o of the run that it continues."
            )
        if output is None:
            yield None
            return
        from importlib.metadata import version

        identity: dict[str, object] = {
            "input": digest(list(map(sha256, paths)) if resumable else None),
            "model": [nlp.model, nlp.fingerprint, version("arde")],
            "options": [asdict(self.reading), self.requests, nlp.lambda_],
            UNCHECKED: _unchecked(nlp) if resumable else uuid4().hex,
        }
        del nlp  # so that the caller can free the model before it is done with the journal
        journal, keep = Journal(output, identity, self.resume, self._begins_with), True
        try:
            yield journal
            keep = False
        except _NothingAnalysedError:
            keep = False
            raise
        except (ArdeError, OSError) as error:
            if isinstance(error, BadRowError):
                journal.allow_corrections()
            if resumable and journal.done and not isinstance(error, ChangedError):
                error.add_note(f"The work so far is in {journal.path}: repeat the run to go on.")
            raise
        finally:
            journal.close(keep=keep and journal.done > 0)

    def _begins_with(self, records: Iterable[Record]) -> bool:
        with self.open() as inputs:
            entries = entries_of(inputs)
            return all(_same_row(record, next(entries, None)) for record in records)


_TOKENS: WeakKeyDictionary[Analyzer, str] = WeakKeyDictionary()


def _unchecked(nlp: Analyzer) -> str | None:
    """A function has no checksum, so only the very same analyzer is known to answer alike."""
    return None if nlp.fingerprint else _TOKENS.setdefault(nlp, uuid4().hex)


def _same_row(record: Record, entry: Entry | None) -> bool:
    stored = record.row, record.text_column, record.text, record.fields, record.left_out
    given = entry and (entry.row, entry.column, entry.text, entry.fields, entry.left_out)
    return stored == given
