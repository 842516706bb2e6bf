"""Several result files, read as one."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.record import Record
from arde.results import StoredResults
from arde.tables.column_names import distinct
from arde.tables.inputs import respelt
from arde.tables.table import FILE_COLUMN


class JoinedResults:
    """The records of result files, with row numbers that do not repeat. They can be read again.

    With several files, a field names each record's own, as `arde analyze` does for its inputs.
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self._files = [StoredResults(path) for path in paths]
        for index, path in enumerate(paths):
            if any(map(path.samefile, paths[:index])):
                raise ArdeError(f"{path} is given twice, and would count twice. Give it once.")
        names = [path.name for path in paths]
        self.labels = names if len(set(names)) == len(names) else list(map(str, paths))

    def __iter__(self) -> Iterator[Record]:
        several = len(self._files) > 1
        firsts = [next(iter(file), None) for file in self._files] if several else []
        columns = dict.fromkeys(column for r in firsts if r for column in r.fields)
        file_column = distinct([*columns, FILE_COLUMN])[-1]
        numbers, spellings = _RowNumbers(), dict[str, str]()
        for file, label in zip(self._files, self.labels, strict=True):
            numbers.start_again()
            new = None
            for record in file:
                record.row = numbers.of(record)
                if several:
                    new = respelt(list(record.fields), spellings) if new is None else new
                    fields = {new.get(name, name): cell for name, cell in record.fields.items()}
                    record.fields = fields | {file_column: label}
                yield record


class _RowNumbers:
    """Each file's numbers follow the highest so far, also where files were pasted into one."""

    def __init__(self) -> None:
        self._highest = 0
        self.start_again()

    def start_again(self) -> None:
        self._offset = self._highest
        self._seen: set[int] = set()
        self._row: int | None = None
        self._columns: set[str | None] = set()  # a row has a record for each text column

    def of(self, record: Record) -> int:
        if record.row != self._row or record.text_column in self._columns:
            if record.row in self._seen:
                self.start_again()
            self._seen.add(record.row)
            self._row, self._columns = record.row, set()
        self._columns.add(record.text_column)
        self._highest = max(self._highest, self._offset + record.row)
        return self._offset + record.row
