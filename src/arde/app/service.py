"""A method for each of `api.ROUTES`. Nothing here knows of HTTP."""

import shutil
import sqlite3
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import msgspec

from arde.app import api, asking
from arde.app.applying import tidy_name
from arde.app.coding import plan_for
from arde.app.endpoint import describe_coder, forget_endpoint, set_endpoint
from arde.app.exports import SUFFIXES, export_name, export_path, write_export
from arde.app.folder import Folder
from arde.app.preview import preview_of
from arde.app.project import Project
from arde.app.quotes import find_quotes, review_of
from arde.app.refusals import RefusedError, refusal_of
from arde.app.store import Order
from arde.app.view import View
from arde.core.errors import ArdeError
from arde.insights.schema import Comparison

EXAMPLE = Path(__file__).parent / "example.csv"


def _listed(project: Project) -> api.Project:
    try:
        return project.describe()
    except (ArdeError, sqlite3.Error, msgspec.DecodeError) as error:
        return api.Project(
            id=project.store.id,
            name=project.store.path.name,
            changed="",
            revision=0,
            ready=False,
            reviews=0,
            files=[],
            layout=api.Layout(),
            run=None,
            error=refusal_of(error).message,
        )


class Service:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    def _view(self, project: str) -> View:
        return self.folder.to_view(project).view()

    def projects(self) -> list[api.Project]:
        return sorted(map(_listed, self.folder.projects()), key=lambda p: p.changed, reverse=True)

    def create(self, body: api.NewProject) -> api.Project:
        name = body.name.strip() or "Example: four invented products" * body.example
        own = self.folder.create(name and tidy_name(name))
        if not body.example:
            return own.describe()
        copy = shutil.copyfile(EXAMPLE, own.store.folder("incoming") / EXAMPLE.name)
        own.add_file(EXAMPLE.name, copy)
        return self.start(own.store.id, api.Layout())

    def project(self, project: str) -> api.Project:
        own = self.folder.get(project)
        own.refresh()
        return own.describe()

    def rename(self, project: str, body: api.ProjectName) -> api.Project:
        self.folder.get(project).store.update(name=tidy_name(body.name))
        return self.project(project)

    def delete(self, project: str) -> None:
        self.folder.get(project).delete()

    def incoming(self, project: str) -> Path:
        """Return the folder that an upload is received in."""
        own = self.folder.get(project)
        own.check_idle()
        return own.store.folder("incoming")

    def upload(self, project: str, name: str, received: Path) -> api.Project:
        own = self.folder.get(project)
        own.add_file(name, received)
        return own.describe()

    def remove_file(self, project: str, file: int) -> api.Project:
        own = self.folder.to_view(project)
        own.remove_file(file)
        return own.describe()

    def preview(self, project: str, body: api.Layout) -> api.Preview:
        return preview_of(self.folder.get(project).store, body)

    def start(self, project: str, body: api.Layout) -> api.Project:
        own = self.folder.to_view(project)
        with own.lock:
            own.check_idle()
            preview = preview_of(own.store, body)
            if cause := preview.error or (preview.question and preview.question.message):
                raise RefusedError("invalid", cause)
            own.start(Order(layout=preview.layout))
        return own.describe()

    def cancel(self, project: str) -> api.Project:
        own = self.folder.get(project)
        own.cancel()
        return own.describe()

    def coder(self, project: str) -> api.Coder:
        return describe_coder(self.folder.get(project).store)

    def set_coder(self, project: str, body: api.NewEndpoint) -> api.Coder:
        own = self.folder.get(project)
        with own.lock:
            own.check_idle()
            set_endpoint(own.store, body)
        return self.coder(project)

    def forget_coder(self, project: str) -> api.Coder:
        own = self.folder.get(project)
        with own.lock:
            own.check_idle()
            forget_endpoint(own.store)
        return self.coder(project)

    def plan(self, project: str, body: api.PlanQuery) -> api.Plan:
        return plan_for(self.folder.get(project).store, body.afresh)

    def code(self, project: str, body: api.Plan) -> api.Project:
        own = self.folder.to_view(project)
        with own.lock:
            own.check_idle()
            if plan_for(own.store, body.afresh) != body:
                raise RefusedError(
                    "stale", "The project or its model has changed, so nothing was sent. Ask again."
                )
            if not body.reviews:
                raise ArdeError(f"No review is left for {body.model} to code.")
            own.start(Order(layout=own.store.summary().layout, keeps_uploads=True, coding=body))
        return own.describe()

    def report(self, project: str) -> msgspec.Raw:
        return self.folder.to_view(project).report()

    def tree(self, project: str) -> api.Tree:
        own = self.folder.to_view(project)
        with own.lock:
            return own.tree(own.view())

    def prepare(self, project: str) -> None:
        with suppress(RefusedError):
            self.folder.get(project).prepare()

    def quotes(self, project: str, body: api.QuoteQuery) -> api.Quotes:
        return find_quotes(self._view(project), body)

    def review(self, project: str, row: int) -> api.Review:
        return review_of(self._view(project), row)

    def edit(self, project: str, body: api.Change) -> api.Tree:
        return self.folder.to_view(project).edit(body.revision, body.edit)

    def undo(self, project: str, body: api.Revision) -> api.Tree:
        return self.folder.to_view(project).travel(body.revision, undo=True)

    def redo(self, project: str, body: api.Revision) -> api.Tree:
        return self.folder.to_view(project).travel(body.revision, undo=False)

    def history(self, project: str) -> list[api.Step]:
        return self.folder.get(project).store.history()

    def suggestions(self, project: str) -> list[api.Suggestion]:
        return asking.suggestions_of(self._view(project))

    def sample(self, project: str, body: api.CheckQuery) -> api.Sample:
        return asking.sample_of(self._view(project), body.id)

    def search(self, project: str, body: api.SearchQuery) -> api.Matches:
        return asking.search(self._view(project), body.query)

    def sides(self, project: str) -> list[api.Sides]:
        return asking.sides_of(self._view(project))

    def compare(self, project: str, body: api.CompareQuery) -> Comparison:
        return asking.compare(self._view(project), body.a, body.b)

    def export(self, project: str, body: api.ExportQuery) -> api.Export:
        own = self.folder.to_view(project)
        with own.lock:  # so that nothing is written after the project is deleted
            view = own.settled_view()
            write_export(own.store, view, body.kind)
        return api.Export(
            url=f"/api/projects/{quote(project)}/exports/{body.kind}",
            name=export_name(own.store.summary().name, body.kind),
            revision=view.revision,
        )

    def download(self, project: str, kind: str) -> tuple[Path, str]:
        """Return an export's file, and the name to save it under."""
        store = self.folder.get(project).store
        for known in SUFFIXES:
            if known == kind and (path := export_path(store, known)).is_file():
                return path, export_name(store.summary().name, known)
        raise RefusedError("missing", "That export is no longer there. Make it again.")
