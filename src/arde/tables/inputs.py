"""All the files of one run, as one sequence of rows."""

import logging
import pickle
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from itertools import islice
from typing import IO

from arde.core.errors import ArdeError
from arde.tables import open_source, source_of
from arde.tables.archives import Source, unpacked
from arde.tables.column_names import distinct
from arde.tables.dates import find_date_column, is_date_name
from arde.tables.options import ReadOptions
from arde.tables.ratings import find_rating_column
from arde.tables.scale import Scale
from arde.tables.scale_choice import RatingTally
from arde.tables.table import FILE_COLUMN, SAMPLE_ROWS, Row, Table, cell_text, list_names, name_key

log = logging.getLogger(__name__)


class Inputs:
    """Every file's layout is decided at the start, so that the last cannot fail hours later."""

    def __init__(self, tables: Sequence[Table], labels: Sequence[str] = ()) -> None:
        self._labels, self._done = labels, 0
        self.name = tables[0].name + (" and the other files" if len(tables) > 1 else "")
        spellings: dict[str, str] = {}
        self._renamed = [respelt(table.columns, spellings) for table in tables]
        pairs = list(zip(tables, self._renamed, strict=True))
        self.columns = list(dict.fromkeys(n.get(c, c) for t, n in pairs for c in t.columns))
        self._tables = [
            replace(t, text_columns=[n.get(c, c) for c in t.text_columns]) for t, n in pairs
        ]
        self.text_columns = list(dict.fromkeys(c for t in self._tables for c in t.text_columns))
        self._read_ahead: IO[bytes] | None = None
        self._rows_ahead = self._rows_given = 0
        self._unread: ArdeError | None = None  # what ended the reading ahead
        self._file_column = distinct([*self.columns, FILE_COLUMN])[-1]
        if len(tables) > 1:
            self.columns.append(self._file_column)

    @property
    def fields(self) -> list[str]:
        return [column for column in self.columns if column not in self.text_columns]

    def share_read(self) -> float | None:
        if self._read_ahead:
            return self._rows_given / max(1, self._rows_ahead)
        share = self._tables[self._done].share_read()
        return share if len(self._tables) == 1 else (self._done + (share or 0)) / len(self._tables)

    def rows(self) -> Iterator[tuple[Table, Row]]:
        """Yield each row with its table. Columns are spelt as in the first file that has them."""
        if self._read_ahead is None:
            yield from ((self._tables[index], row) for index, row in self._read())
            return
        while self._rows_given < self._rows_ahead:
            self._rows_given += 1
            index, row = pickle.load(self._read_ahead)
            yield self._tables[index], row
        if self._unread:
            raise self._unread

    def rows_ahead(self) -> Iterator[tuple[Table, Row]]:
        """Yield all the rows that can be read, before `rows` is called.

        The rows wait in a temporary file, so that a pipe works and nothing is parsed twice.
        """
        if self._read_ahead is None:
            self._read_ahead = tempfile.TemporaryFile()  # noqa: SIM115
            try:
                for entry in self._read():
                    pickle.dump(entry, self._read_ahead)
                    self._rows_ahead += 1
            except ArdeError as error:
                self._unread = error
        self._read_ahead.seek(0)
        for _ in range(self._rows_ahead):
            index, row = pickle.load(self._read_ahead)
            yield self._tables[index], row
        self._read_ahead.seek(0)

    def _read(self) -> Iterator[tuple[int, Row]]:
        if len(self._tables) == 1:
            yield from ((0, row) for row in self._tables[0].rows)
            return
        for index, (table, new) in enumerate(zip(self._tables, self._renamed, strict=True)):
            self._done = index
            for row in table.rows:
                values = {new.get(column, column): cell for column, cell in row.values.items()}
                yield index, row._replace(values=values | {self._file_column: self._labels[index]})

    def tally_ratings(self, column: str) -> RatingTally:
        """Count a whole column before `rows` is called, as the first rows may hide its scale."""
        tally = RatingTally(column, self._tables[0].questions.get(column))
        for table, row in self.rows_ahead():
            if not row.error:
                texts = table.text_columns
                tally.add(row.values, (cell_text(row.values.get(text)) for text in texts))
        if self._unread:
            raise self._unread
        return tally

    def close(self) -> None:
        if self._read_ahead:
            self._read_ahead.close()

    def date_and_rating(self) -> tuple[str | None, str | None]:
        """Return the first rows' date and rating columns. A survey's question is evidence too."""
        rows = (
            {new.get(c, c): cell for c, cell in row.items() if new.get(c, c) not in texts}
            for table, new in zip(self._tables, self._renamed, strict=True)
            for texts in [table.text_columns]
            for row in table.sample
        )
        fields = list(islice(rows, SAMPLE_ROWS))
        return find_date_column(fields), find_rating_column(fields, self._tables[0].questions)

    def has_question(self, column: str | None) -> bool:
        """Return whether a survey's question, which results do not keep, describes a column."""
        return column in self._tables[0].questions

    def tell(
        self, *, text: bool, date: str | None, rating: str | None, scale: Scale | None = None
    ) -> None:
        """Log what was decided. `text` is whether the reviews' columns were found, not given."""
        table, said = self._tables[0], []
        if text and len(table.columns) > 1:
            plural = "s" * (len(self.text_columns) > 1)
            said.append(f"reviews from the column{plural} {list_names(self.text_columns)}")
        said += [f"{kind} from {c!r}" for kind, c in (("dates", date), ("ratings", rating)) if c]
        if said:
            header = f", under the header on {table.header_place}" if table.header_place else ""
            log.info("Reading %s%s.", "; ".join(said), header)
        if scale:
            log.info("The ratings are read %s (see --rating-scale).", scale)
        others = dict.fromkeys(column for table in self._tables for column in table.passed_over)
        if others:
            log.info("Not analysed: %s (see --text-column).", list_names(list(others)))

    def unread_dates(self) -> list[str]:
        """Return the columns that are named as dates, for a table in which none was found."""
        return [c for c in self.fields if is_date_name(c) and "date" in c.casefold()]


def respelt(columns: Sequence[str], spellings: dict[str, str]) -> dict[str, str]:
    """Return the columns that an earlier file spells otherwise, and note this file's spellings."""
    earlier, taken = dict(spellings), set(columns)
    new = {}
    for column in columns:
        spellings.setdefault(name_key(column), column)
        known = earlier.get(name_key(column), column)
        if known not in taken:
            new[column] = known
            taken.add(known)
    return new


@contextmanager
def open_inputs(given: Sequence[str], options: ReadOptions) -> Iterator[Inputs]:
    sources = [source_of(name) for name in given]
    seen = set()
    for source in sources:
        place = source.path and source.path.resolve()
        if place in seen:
            raise ArdeError(f"{source.name} is given twice, and would count twice. Give it once.")
        seen.add(place)
    with ExitStack() as stack:
        sources = [inner for source in sources for inner in stack.enter_context(unpacked(source))]
        tables = []
        for source in sources:
            if len(sources) > 1 and source.path and source.path.is_file():
                tables.append(_opened_later(source, options, stack))
            else:
                tables.append(stack.enter_context(open_source(source, options)))
        labels = [source.label for source in sources]
        is_clear = len(set(labels)) == len(labels)
        inputs = Inputs(tables, labels if is_clear else [source.name for source in sources])
        yield stack.enter_context(closing(inputs))


def _opened_later(source: Source, options: ReadOptions, stack: ExitStack) -> Table:
    """Return a table that holds no file and no sheet until its rows are read."""
    current: list[Table] = []

    def rows() -> Generator[Row, None, None]:
        messages = logging.getLogger("arde.tables")
        with ExitStack() as reading:
            level = messages.level
            messages.setLevel(logging.ERROR)  # the layout has been told once
            try:
                current.append(reading.enter_context(open_source(source, options)))
            finally:
                messages.setLevel(level)
            yield from current[0].rows
            current.clear()

    with open_source(source, options) as table:
        return replace(
            table,
            rows=stack.enter_context(closing(rows())),
            share_read=lambda: current[0].share_read() if current else None,
        )
