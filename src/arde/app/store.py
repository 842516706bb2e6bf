"""A project's SQLite file. Each method is one transaction, unless it is called inside another."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from arde.app.api import Endpoint, File, Layout, Plan, Step
from arde.app.refusals import RefusedError
from arde.app.state import Patch, State
from arde.core.errors import ArdeError
from arde.core.record import Record, read_record
from arde.text.cleaning import encodable

FORMAT = 1
SUFFIX = ".arde"
_APPLICATION = int.from_bytes(b"arde")
_PAGE = 1000  # records in one transaction, so that a long pass keeps nobody waiting
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE project (summary TEXT NOT NULL, state TEXT NOT NULL);
CREATE TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, bytes INTEGER NOT NULL,
    added TEXT NOT NULL, rows INTEGER, batch INTEGER
);
CREATE TABLE records (
    id INTEGER PRIMARY KEY, file INTEGER NOT NULL, row INTEGER NOT NULL, text_key TEXT NOT NULL,
    record TEXT NOT NULL
);
CREATE INDEX records_by_file ON records (file, row);
CREATE INDEX records_by_row ON records (row);
CREATE INDEX records_by_text ON records (text_key);
CREATE TABLE steps (
    id INTEGER PRIMARY KEY, words TEXT NOT NULL, time TEXT NOT NULL, undo TEXT NOT NULL,
    redo TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0
);
-- What can be worked out again. `key` names all that a value depends on.
CREATE TABLE cache (name TEXT NOT NULL, key TEXT NOT NULL, value BLOB NOT NULL);
"""


class Order(Struct, kw_only=True):
    """A run that was asked for and has not finished."""

    layout: Layout
    removed: list[int] = []  # files
    keeps_uploads: bool = False  # the files that wait go on waiting
    coding: Plan | None = None  # what the analyst agreed to send to a language model
    state: Literal["running", "cancelled", "failed"] = "running"
    note: str = ""


class Summary(Struct, kw_only=True):
    name: str
    changed: str
    revision: int = 0  # stays 0 until the first run has finished
    reviews: int = 0
    layout: Layout = Layout()
    columns: list[str] = []  # as the records spell them
    order: Order | None = None
    endpoint: Endpoint | None = None


class StoredFile(File, kw_only=True):
    batch: int | None  # the revision at which it was first counted


class StoredStep(NamedTuple):
    id: int
    words: str
    patch: Patch


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def text_key(text: str) -> str:
    return hashlib.blake2b(encodable(text).encode(), digest_size=10).hexdigest()


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.id = path.stem
        self.work = path.with_name(f".{path.name}.work")  # uploads, journals and exports
        self._open = threading.local()

    def create(self, name: str) -> None:
        self.path.touch(0o600, exist_ok=False)  # SQLite gives its journal the same mode
        with closing(sqlite3.connect(self.path)) as database, database:
            database.executescript(f"BEGIN; {_SCHEMA}")
            summary = Summary(name=name, changed=now())
            database.execute("INSERT INTO project VALUES (?, ?)", (_json(summary), _json(State())))

    def folder(self, name: str) -> Path:
        for path in (self.work, self.work / name):
            path.mkdir(0o700, exist_ok=True)
        return self.work / name

    @contextmanager
    def transaction(self, writing: bool = True) -> Iterator[sqlite3.Connection]:
        if database := getattr(self._open, "database", None):
            yield database
            return
        if not self.path.is_file():
            raise RefusedError("missing", "This project has been deleted.")
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, uri=True, timeout=120)) as database, database:
            self._check(database)
            database.execute("PRAGMA secure_delete = ON")
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            self._open.database = database
            try:
                yield database
            finally:
                self._open.database = None

    def _check(self, database: sqlite3.Connection) -> None:
        try:
            application, version = database.execute(
                "SELECT * FROM pragma_application_id, pragma_user_version"
            ).fetchone()
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            application = version = None
        if application != _APPLICATION:
            raise ArdeError(
                f"{self.path.name} is damaged, or is no project. Restore it from a copy."
            )
        if version > FORMAT:
            raise ArdeError(
                f"{self.path.name} has project format {version}, and this version of arde reads "
                f"up to {FORMAT}. Upgrade arde."
            )

    def _read(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self.transaction(writing=False) as database:
            return database.execute(query, values).fetchall()

    def _write(self, query: str, *values: object) -> int:
        with self.transaction() as database:
            return database.execute(query, values).lastrowid or 0

    def summary(self) -> Summary:
        return msgspec.json.decode(self._read("SELECT summary FROM project")[0][0], type=Summary)

    def update(self, **changes: object) -> None:
        with self.transaction():
            summary = msgspec.structs.replace(self.summary(), changed=now(), **changes)
            self._write("UPDATE project SET summary = ?", _json(summary))

    def state(self) -> State:
        return msgspec.json.decode(self._read("SELECT state FROM project")[0][0], type=State)

    def set_state(self, state: State, revision: int) -> None:
        """Replace the state that has this revision."""
        with self.transaction():
            self.check_revision(revision)
            self._write("UPDATE project SET state = ?", _json(state))
            self.update(revision=revision + 1)

    def check_revision(self, revision: int) -> None:
        if self.summary().revision != revision:
            raise RefusedError(
                "stale",
                "The project has changed, perhaps in another tab, so this was not saved. "
                "Look at it as it is now, and try again.",
            )

    # Steps

    def add_step(self, words: str, before: State, after: State) -> None:
        patches = map(_json, (after.patch_to(before), before.patch_to(after)))
        with self.transaction():
            self._write("DELETE FROM steps WHERE undone")
            query = "INSERT INTO steps (words, time, undo, redo) VALUES (?, ?, ?, ?)"
            self._write(query, words, now(), *patches)

    def next_step(self, undo: bool) -> StoredStep | None:
        rows = self._read(
            "SELECT id, words, undo FROM steps WHERE NOT undone ORDER BY id DESC LIMIT 1"
            if undo
            else "SELECT id, words, redo FROM steps WHERE undone ORDER BY id LIMIT 1"
        )
        return next((StoredStep(id, words, json.loads(patch)) for id, words, patch in rows), None)

    def mark_step(self, id: int, undone: bool) -> None:
        self._write("UPDATE steps SET undone = ? WHERE id = ?", undone, id)

    def history(self) -> list[Step]:
        rows = self._read("SELECT words, time, undone FROM steps ORDER BY id DESC")
        return [Step(words=words, time=time, undone=bool(undone)) for words, time, undone in rows]

    # Files and their records

    def files(self) -> list[StoredFile]:
        names = StoredFile.__struct_fields__
        rows = self._read(f"SELECT {', '.join(names)} FROM files ORDER BY id")
        return [StoredFile(**dict(zip(names, row, strict=True))) for row in rows]

    def counted_files(self) -> list[StoredFile]:
        return [file for file in self.files() if file.batch]

    def add_file(self, name: str, size: int) -> int:
        return self._write(
            "INSERT INTO files (name, bytes, added) VALUES (?, ?, ?)", name, size, now()
        )

    def count_file(self, id: int, batch: int) -> None:
        rows = "SELECT count(DISTINCT row) FROM records WHERE file = files.id"
        self._write(f"UPDATE files SET rows = ({rows}), batch = ? WHERE id = ?", batch, id)

    def remove_file(self, id: int) -> None:
        with self.transaction():
            self._write("DELETE FROM records WHERE file = ?", id)
            self._write("DELETE FROM files WHERE id = ?", id)

    def set_records(self, file: int, records: Iterable[Record]) -> None:
        """Store the records of a file that waits. Their rows follow those of the earlier files."""
        self._write("DELETE FROM records WHERE file >= ?", file)
        offset = self._read("SELECT coalesce(max(row), 0) FROM records")[0][0]
        moved = (msgspec.structs.replace(record, row=record.row + offset) for record in records)
        while page := list(islice(moved, _PAGE)):
            with self.transaction() as database:
                database.executemany(
                    "INSERT INTO records (file, row, text_key, record) VALUES (?, ?, ?, ?)",
                    ((file, r.row, text_key(r.text), _without_surrogates(r)) for r in page),
                )

    def records(self, files: Collection[int]) -> Iterator[Record]:
        query, last = "SELECT id, file, record FROM records WHERE id > ? ORDER BY id LIMIT ?", 0
        while page := self._read(query, last, _PAGE):
            last = page[-1][0]
            yield from (self._record(stored) for _, file, stored in page if file in files)

    def first_row(self, files: Collection[int]) -> int:
        return int(self._read("SELECT min(row) FROM records WHERE file = ?", min(files))[0][0])

    def records_of_row(self, row: int) -> list[Record]:
        rows = self._read("SELECT record FROM records WHERE row = ? ORDER BY id", row)
        return [self._record(stored) for (stored,) in rows]

    def records_with_texts(self, keys: Collection[str]) -> list[Record]:
        query = "SELECT record FROM records WHERE text_key IN (SELECT value FROM json_each(?))"
        return [self._record(stored) for (stored,) in self._read(query, _json(list(keys)))]

    def _record(self, stored: str) -> Record:
        return read_record(json.loads(stored), self.path.name)

    # The cache

    def has_cached(self, name: str, key: str) -> bool:
        return bool(self._read("SELECT 1 FROM cache WHERE name = ? AND key = ?", name, key))

    def cached(self, name: str, key: str) -> list[bytes]:
        query = "SELECT value FROM cache WHERE name = ? AND key = ? ORDER BY rowid"
        return [value for (value,) in self._read(query, name, key)]

    def cache(self, name: str, key: str, value: bytes, *, append: bool = False) -> None:
        with self.transaction():
            self._write(
                "DELETE FROM cache WHERE name = ? AND (? OR key != ?)", name, not append, key
            )
            self._write("INSERT INTO cache VALUES (?, ?, ?)", name, key, value)

    def clear_cache(self) -> None:
        self._write("DELETE FROM cache")


def _without_surrogates(record: Record) -> str:
    """Return a record's JSON with any lone surrogate replaced, as no page or database takes one."""
    return encodable(json.dumps(msgspec.to_builtins(record), ensure_ascii=False))
