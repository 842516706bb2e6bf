"""Running an analyzer over the rows of a table."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

from arde.analysis.analyzer import Analyzer, Job
from arde.core.errors import ArdeError, shorten
from arde.core.record import Record, make_record
from arde.tables.table import Row, Table, cell_text
from arde.text.requests import Request


class BadRowError(ArdeError):
    """A row that `--on-error skip` would have passed over."""


def _problem(row: Row, column: str) -> str | None:
    if row.error:
        return row.error
    if column not in row.values:
        return f"It has no {column!r}. Add it, as null if the review is blank."
    if not isinstance(row.values[column], str | None):
        return f"Its {column!r} is {shorten(row.values[column])}, not a string. Make it text."
    return None


def analyse_table(
    analyzer: Analyzer,
    table: Table,
    requests: list[Request] | None,
    *,
    skip_errors: bool,
    skip_rows: int = 0,
) -> Iterator[Record]:
    """Yield a record for every row after the first `skip_rows`, in order."""
    column = table.text_column
    waiting: deque[tuple[Row, str | None]] = deque()

    def jobs() -> Iterator[Job]:
        for row in islice(table.rows, skip_rows, None):
            problem = _problem(row, column)
            waiting.append((row, problem))
            yield ("", None) if problem else (row.values[column] or "", requests)

    number = skip_rows
    for number, result in enumerate(analyzer.run_jobs(jobs()), skip_rows + 1):
        row, problem = waiting.popleft()
        outcome = problem or (str(result) if isinstance(result, ArdeError) else result)
        if isinstance(outcome, str):
            outcome = f"{table.name}, row {number} ({row.place}): {outcome}"
            if not skip_errors:
                raise BadRowError(f"{outcome} To record bad rows and go on, add --on-error skip.")
        fields = {name: value for name, value in row.values.items() if name != column}
        text = cell_text(row.values.get(column))
        yield make_record(analyzer.model, analyzer.lambda_, number, text, fields, outcome, column)
    if not number:
        raise BadRowError(f"{table.name} has a header but no reviews. Export it again.")
