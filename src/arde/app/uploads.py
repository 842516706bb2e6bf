"""The files that wait for a run: where they lie, and how each is read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, count
from pathlib import Path, PurePosixPath

from arde.app.api import File, Layout
from arde.app.store import Store
from arde.core.errors import ArdeError, UnsettledError
from arde.core.record import Cells
from arde.tables import ReadOptions
from arde.tables.archives import WORKBOOK_SUFFIXES
from arde.tables.column_names import distinct
from arde.tables.inputs import Inputs, open_inputs, respelt
from arde.tables.table import FILE_COLUMN, name_key
from arde.text.quotes import readable

_MAX_NAME = 120


def file_name(given: str, taken: list[str]) -> str:
    """Return the name that a file is shown by. Two files' rows are told apart by it."""
    name = PurePosixPath(
        readable(given).replace("\\", "/").rpartition("/")[2][-_MAX_NAME:] or "file"
    )
    numbered = (f"{name.stem} ({number}){name.suffix}" for number in count(2))
    return next(own for own in chain([name.name], numbered) if own not in taken)


@dataclass(frozen=True)
class Upload:
    store: Store
    file: File

    @property
    def folder(self) -> Path:
        return self.store.work / str(self.file.id)

    @property
    def path(self) -> Path:
        """Only the name's ending is used, as it may say how the file is read."""
        ending = re.search(r"\.[a-z]{1,8}(?:\.gz)?$", self.file.name.lower())
        return self.folder / f"upload{ending[0] if ending else ''}"

    @property
    def is_workbook(self) -> bool:
        return self.path.suffix in WORKBOOK_SUFFIXES

    def named(self, message: str) -> str:
        return message.replace(str(self.path), self.file.name)

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Make an error name the file as the user knows it."""
        try:
            yield
        except ArdeError as error:
            error.args = (self.named(str(error)),)
            raise

    def reading(self, layout: Layout) -> ReadOptions:
        """Return how to read it. Of the layout's text columns, one file may have only some."""
        options = ReadOptions(
            text_column=layout.text_columns,
            header_row=layout.header_row,
            sheet=layout.sheet if self.is_workbook else None,
            encoding=layout.encoding or None,
        )
        try:
            with self.open(options):
                return options
        except UnsettledError as error:
            has = set(map(name_key, error.choices))
            own = [column for column in options.text_columns if name_key(column) in has]
            return replace(options, text_column=own)

    @contextmanager
    def open(self, options: ReadOptions) -> Iterator[Inputs]:
        with self.naming(), open_inputs([str(self.path)], options) as inputs:
            yield inputs

    def joining(self, inputs: Inputs, layout: Layout, columns: list[str]) -> "Joining":
        """Return how its cells join a project's. Its new columns are added to `columns`."""
        file_column = distinct([*inputs.columns, FILE_COLUMN])[-1]
        own = [*inputs.fields, file_column]
        names = respelt(own, {name_key(column): column for column in reversed(columns)})
        # Next month's export may have another name for the date or the rating.
        known = layout.date_column, layout.rating_column
        for wanted, found in zip(known, inputs.date_and_rating(), strict=True):
            spelt = [names.get(column, column) for column in own]
            if wanted and found and wanted not in spelt and names.get(found, found) not in columns:
                names[found] = wanted
        columns += [name for column in own if (name := names.get(column, column)) not in columns]
        return Joining(names, {file_column: self.file.name})


@dataclass(frozen=True)
class Joining:
    names: dict[str, str]
    added: Cells

    def cells(self, own: Cells) -> Cells:
        return {self.names.get(name, name): cell for name, cell in (own | self.added).items()}


def uploads_of(store: Store) -> list[Upload]:
    return [Upload(store, file) for file in store.files() if file.rows is None]
