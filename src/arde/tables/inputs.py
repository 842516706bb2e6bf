"""All the files of one run, as one sequence of rows."""

import logging
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

from arde.core.errors import ArdeError
from arde.tables import open_source, source_of
from arde.tables.archives import Source, unpacked
from arde.tables.column_names import distinct
from arde.tables.dates import find_date_column, is_date_name
from arde.tables.options import ReadOptions
from arde.tables.ratings import find_rating_column
from arde.tables.table import Row, Table, list_names, name_key

log = logging.getLogger(__name__)

FILE_COLUMN = "file"


class Inputs:
    """Every file's layout is decided at the start, so that the last cannot fail hours later."""

    def __init__(self, tables: Sequence[Table], labels: Sequence[str] = ()) -> None:
        self._tables, self._labels, self._done = tables, labels, 0
        self.name = tables[0].name + (" and the other files" if len(tables) > 1 else "")
        spellings: dict[str, str] = {}
        self._renamed = [_respelt(table.columns, spellings) for table in tables]
        pairs = list(zip(tables, self._renamed, strict=True))
        self.columns = list(dict.fromkeys(n.get(c, c) for t, n in pairs for c in t.columns))
        self.text_columns = list(
            dict.fromkeys(n.get(c, c) for t, n in pairs for c in t.text_columns)
        )
        self._file_column = distinct([*self.columns, FILE_COLUMN])[-1]
        if len(tables) > 1:
            self.columns.append(self._file_column)

    @property
    def fields(self) -> list[str]:
        return [column for column in self.columns if column not in self.text_columns]

    def share_read(self) -> float | None:
        share = self._tables[self._done].share_read()
        return share if len(self._tables) == 1 else (self._done + (share or 0)) / len(self._tables)

    def rows(self) -> Iterator[tuple[Table, Row]]:
        """Yield each row with its table. Columns are spelt as in the first file that has them."""
        if len(self._tables) == 1:
            yield from ((self._tables[0], row) for row in self._tables[0].rows)
            return
        for index, (table, new) in enumerate(zip(self._tables, self._renamed, strict=True)):
            self._done = index
            table = replace(table, text_columns=[new.get(c, c) for c in table.text_columns])
            for row in table.rows:
                values = {new.get(column, column): cell for column, cell in row.values.items()}
                yield table, row._replace(values=values | {self._file_column: self._labels[index]})

    def date_and_rating(self) -> tuple[str | None, str | None]:
        """Return the first file's date and rating columns. A survey's question is evidence too."""
        table = self._tables[0]
        asked = {c: table.questions.get(c, c) for c in table.columns if c not in table.text_columns}
        fields = [{c: row[c] for c in row if c in asked} for row in table.sample]
        rating = find_rating_column([{asked[c]: row[c] for c in row} for row in fields])
        return find_date_column(fields), next((c for c in asked if asked[c] == rating), None)

    def tell(self, *, text: bool, date: str | None, rating: str | None) -> None:
        """Log the columns that were found, and not given. `text` is whether the reviews' were."""
        table, said = self._tables[0], []
        if text and len(table.columns) > 1:
            plural = "s" * (len(self.text_columns) > 1)
            said.append(f"reviews from the column{plural} {list_names(self.text_columns)}")
        said += [f"{kind} from {c!r}" for kind, c in (("dates", date), ("ratings", rating)) if c]
        if said:
            header = f", under the header on {table.header_place}" if table.header_place else ""
            log.info("Reading %s%s.", "; ".join(said), header)
        others = dict.fromkeys(column for table in self._tables for column in table.passed_over)
        if others:
            log.info("Not analysed: %s (see --text-column).", list_names(list(others)))

    def unread_dates(self) -> list[str]:
        """Return the columns that are named as dates, for a table in which none was found."""
        return [c for c in self.fields if is_date_name(c) and "date" in c.casefold()]


def _respelt(columns: Sequence[str], spellings: dict[str, str]) -> dict[str, str]:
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
        yield Inputs(tables, labels if is_clear else [source.name for source in sources])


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
