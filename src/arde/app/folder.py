"""The folder of projects."""

import secrets
import sqlite3
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from arde.app.project import Project
from arde.app.refusals import RefusedError
from arde.app.store import SUFFIX, Store
from arde.core.errors import ArdeError

_MOST_LOADED = 2  # projects whose vectors stay in memory
_SECONDS_TO_STOP = 5


class Folder:
    """As a context, it keeps other servers out, and continues the runs that were cut short."""

    def __init__(self, path: Path, threads: int | None = None) -> None:
        self.path, self._threads = path.absolute(), threads
        self._projects: dict[str, Project] = {}
        self._loaded: deque[Project] = deque()
        self._lock = threading.Lock()
        self._claim = FileLock(self.path / ".arde.lock", timeout=0, mode=0o600, thread_local=False)

    def __enter__(self) -> "Folder":
        if self.path.exists() and not self.path.is_dir():
            raise ArdeError(f"{self.path} is a file. Give the folder that projects are kept in.")
        self.path.mkdir(0o700, parents=True, exist_ok=True)
        try:
            self._claim.acquire()
        except Timeout:
            raise ArdeError(
                f"Another arde app is using {self.path}. Open the address that it printed, or "
                "stop it first."
            ) from None
        for project in self.projects():
            for unfinished in project.store.work.glob("incoming/*"):
                unfinished.unlink()
            with suppress(ArdeError, sqlite3.Error):  # the list of projects says what is wrong
                project.resume()
        return self

    def __exit__(self, *_: object) -> None:
        for project in list(self._projects.values()):
            project.stop(_SECONDS_TO_STOP)
        self._claim.release()

    def projects(self) -> list[Project]:
        paths = [path for path in self.path.glob(f"[!.]*{SUFFIX}") if path.is_file()]
        with self._lock:
            for path in paths:
                self._projects.setdefault(path.stem, Project(Store(path), self._threads))
            return [self._projects[path.stem] for path in paths]

    def get(self, id: str) -> Project:
        for project in self.projects():
            if project.store.id == id:
                return project
        raise RefusedError("missing", "There is no such project. It may have been deleted.")

    def to_view(self, id: str) -> Project:
        """Return a project, and free the memory of those that were looked at long ago."""
        project = self.get(id)
        with self._lock:
            if project in self._loaded:
                self._loaded.remove(project)
            self._loaded.append(project)
            if len(self._loaded) > _MOST_LOADED:
                self._loaded.popleft().unload()
        return project

    def create(self, name: str) -> Project:
        store = Store(self.path / f"{secrets.token_hex(6)}{SUFFIX}")
        store.create(name)
        return self.get(store.id)
