"""A run over a file: every record passes through a journal, from which the outputs are made."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from arde.analysis.analyzer import Analyzer
from arde.analysis.journal import Journal, journal_path
from arde.analysis.loading import PathLike, load
from arde.analysis.rows import BadRowError, analyse_table
from arde.core.errors import ArdeError, shorten
from arde.core.files import sha256
from arde.core.record import Record
from arde.results import RESULT_SUFFIXES, check_output, write_results
from arde.tables import STANDARD_INPUT, ReadOptions, open_table
from arde.tables.table import Table
from arde.text.requests import Request, check_requests


class OnError(StrEnum):
    STOP = "stop"
    SKIP = "skip"


@dataclass(frozen=True, kw_only=True)
class Run:
    source: str | None  # None where the texts are not in a file
    reading: ReadOptions
    requests: list[Request] | None
    on_error: OnError
    resume: bool

    def check_output(self, path: Path, suffixes: Sequence[str], *other_inputs: Path) -> None:
        """Refuse an output that could not be written, or that would replace an input."""
        # Standard input may itself be redirected from the output's file.
        source = "/dev/stdin" if self.source == STANDARD_INPUT else self.source or os.devnull
        check_output(path, suffixes, [Path(source), *other_inputs])
        check_output(journal_path(path), (".partial",), [Path(source), *other_inputs])

    def records(self, nlp: Analyzer, table: Table, journal: Journal | None) -> Iterator[Record]:
        """Yield the records of an earlier attempt, then the new ones, each saved as it passes."""
        yield from journal or ()
        skipping, done = self.on_error is OnError.SKIP, journal.done if journal else 0
        for record in analyse_table(
            nlp, table, self.requests, skip_errors=skipping, skip_rows=done
        ):
            if journal:
                journal.add(record)
            yield record

    @contextmanager
    def journal(self, nlp: Analyzer, output: Path | None) -> Iterator[Journal | None]:
        """Open the journal beside `output`, and keep it only if the run can be resumed."""
        source = Path(self.source or "")
        if self.resume and not (output and source.is_file()):
            raise ArdeError(
                "--resume needs an input file, and the -o of the run that it continues."
            )
        if output is None:
            yield None
            return
        identity: dict[str, object] = {
            "input": sha256(source) if source.is_file() else None,
            "model": [nlp.model, nlp.fingerprint, version("arde")],
            "options": [asdict(self.reading), self.requests, nlp.lambda_, self.on_error],
        }
        journal, keep = Journal(output, identity, self.resume), True
        try:
            yield journal
            keep = False
        except BadRowError:  # the same input and options would only fail here again
            keep = False
            raise
        finally:
            journal.close(keep)


def analyze_file(
    source: PathLike,
    output: PathLike,
    *,
    nlp: Analyzer | None = None,
    aspects: Iterable[Request] | None = None,
    text_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    on_error: Literal["stop", "skip"] = "stop",
    resume: bool = False,
) -> int:
    """Analyse a file of reviews into a result file, and return the number of records.

    The arguments are those of `arde analyze`. `nlp` defaults to `arde.load()`.
    """
    if on_error not in tuple(OnError):
        raise ArdeError(f"on_error is {shorten(on_error)}. Choose 'stop' or 'skip'.")
    run = Run(
        source=os.fspath(source),
        reading=ReadOptions(text_column=text_column, sheet=sheet, encoding=encoding),
        requests=check_requests(aspects),
        on_error=OnError(on_error),
        resume=resume,
    )
    run.check_output(Path(output), RESULT_SUFFIXES)
    nlp = nlp or load()
    with (
        open_table(os.fspath(source), run.reading) as table,
        run.journal(nlp, Path(output)) as journal,
    ):
        count = sum(1 for _ in run.records(nlp, table, journal))
        write_results(Path(output), journal or (), table.columns, table.text_column)
    return count
