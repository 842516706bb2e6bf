"""One project at work: its runs and edits, one at a time, and the view that they leave."""

import shutil
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from arde.app import api
from arde.app.applying import Editor
from arde.app.basis import Basis, is_current
from arde.app.edits import Edit
from arde.app.refusals import RefusedError, for_screen
from arde.app.runner import Runner
from arde.app.running import run_order
from arde.app.state import State
from arde.app.store import Order, Store
from arde.app.tree import news_of, themes_of
from arde.app.uploads import Upload, file_name
from arde.app.view import View
from arde.codebook.names import predicates
from arde.codebook.segments import COMPLAINT
from arde.core.errors import ArdeError
from arde.insights.coder import coder_summary
from arde.report.content import report_content
from arde.workflow.progress import Monitor
from arde.workflow.stages import proposal
from arde.workflow.study_cache import program_key


class Project:
    def __init__(self, store: Store, threads: int | None) -> None:
        self.store, self._threads = store, threads
        self.lock = threading.RLock()
        self._runner: Runner | None = None
        self._loaded: tuple[Basis, View] | None = None
        self._settled = -1  # the last revision at which nothing was left to propose

    def describe(self) -> api.Project:
        runner = self._runner
        is_running = runner is not None and runner.is_alive()
        with self.store.transaction(writing=False):
            summary, files = self.store.summary(), self.store.files()
        order, run = summary.order, None
        if runner and is_running:
            run = runner.progress
            if order and order.coding and order.state == "cancelled":
                run = api.Progress(state="running", stage="Waiting for the last replies")
        elif order:
            # A run that says it is going, but is not, could not even write down its failure.
            state = "failed" if order.state == "running" else order.state
            coding = api.PlanQuery(order.coding.afresh) if order.coding else None
            run = api.Progress(state=state, note=order.note, coding=coding)
        return api.Project(
            id=self.store.id,
            name=summary.name or "New project",
            changed=summary.changed,
            revision=summary.revision,
            ready=summary.revision > 0,
            reviews=summary.reviews,
            files=[msgspec.convert(file, api.File, from_attributes=True) for file in files],
            layout=order.layout if order else summary.layout,
            run=run,
        )

    # Files and runs

    def check_idle(self) -> None:
        if self._runner and self._runner.is_alive():
            raise RefusedError("busy", "A run is going on. Wait for it to finish, or cancel it.")

    def add_file(self, name: str, received: Path) -> None:
        with self.lock, self.store.transaction():
            self.check_idle()
            name = file_name(name, [file.name for file in self.store.files()])
            self.store.add_file(name, received.stat().st_size)
            upload = Upload(self.store, self.store.files()[-1])
            self.store.folder(upload.folder.name)
            received.replace(upload.path)
            self.store.update(name=self.store.summary().name or Path(name).stem, order=None)

    def remove_file(self, id: int) -> None:
        with self.lock:
            self.check_idle()
            files = self.store.files()
            file = next((file for file in files if file.id == id), None)
            if file is None:
                raise RefusedError("missing", "That file has been removed already.")
            if file.batch is None:
                self.store.remove_file(id)
                self.store.update(order=None)
                shutil.rmtree(Upload(self.store, file).folder, ignore_errors=True)
            elif sum(file.batch is not None for file in files) == 1:
                raise ArdeError(f"{file.name} holds all the reviews. Delete the project instead.")
            else:
                layout = self.store.summary().layout
                self.start(Order(layout=layout, removed=[id], keeps_uploads=True))

    def start(self, order: Order) -> None:
        def work(monitor: Monitor) -> None:
            self._loaded = run_order(self.store, order, monitor, self._threads)
            self._settled = self._loaded[1].revision

        def failed(note: str) -> None:
            self.store.update(order=msgspec.structs.replace(order, state="failed", note=note))

        with self.lock:
            self.check_idle()
            self.store.update(order=order)
            runner = Runner(work, failed)
            runner.start()
            self._runner = runner

    def resume(self) -> None:
        """Go on with a run that the server's end cut short."""
        order = self.store.summary().order
        if order and order.state == "running":
            if order.coding:  # whoever opens the project now may not be who agreed to send it
                self.cancel()
            else:
                self.start(order)

    def _is_outdated(self) -> bool:
        summary = self.store.summary()
        order = summary.order
        will_count = order and (order.state == "running" or not order.coding)
        return bool(summary.revision) and not (will_count or is_current(self.store))

    def refresh(self) -> None:
        """Count again if another version of arde made the figures."""
        if self._is_outdated():
            with self.lock:
                if self._is_outdated():
                    self.start(Order(layout=self.store.summary().layout, keeps_uploads=True))

    def stop(self, wait: float | None = None) -> None:
        if runner := self._runner:
            runner.monitor.cancel.set()
            runner.join(wait)

    def cancel(self) -> None:
        with self.lock:
            with self.store.transaction():
                order = self.store.summary().order
                if order and order.state == "running":
                    self.store.update(order=msgspec.structs.replace(order, state="cancelled"))
                elif order and order.coding:
                    self.store.update(order=None)
            self.stop(wait=2)

    def delete(self) -> None:
        with self.lock:
            self.stop()
            self._loaded = None
            if self.store.work.exists():
                shutil.rmtree(self.store.work)
            for path in (Path(f"{self.store.path}-journal"), self.store.path):
                path.unlink(missing_ok=True)

    # Views and edits

    def _current(self) -> tuple[Basis, View] | None:
        loaded = self._loaded
        return loaded if loaded and loaded[1].revision == self.store.summary().revision else None

    def _open(self) -> tuple[Basis, View]:
        if loaded := self._current():  # reading waits for no edit or export
            return loaded
        with self.lock:
            if loaded := self._current():
                return loaded
            self.refresh()
            with self.store.transaction(writing=False):
                revision, state = self.store.summary().revision, self.store.state()
                if not (revision and is_current(self.store)):
                    self.check_idle()
                    raise RefusedError("busy", "There are no figures yet. Start the run.")
                basis = Basis.load(self.store, state)
            self._loaded = loaded = basis, basis.view(state, revision)
            return loaded

    def view(self) -> View:
        return self._open()[1]

    def prepare(self) -> None:
        """Do what would slow the first edit. The page has its answer by now."""
        with self.lock, suppress(ArdeError):
            if loaded := self._loaded:
                loaded[0].assigner.prepare()
        predicates()  # for the names of a split's halves

    def unload(self) -> None:
        self._loaded = None

    def _commit(self, basis: Basis, before: View, state: State, note: Callable[[], None]) -> View:
        """Save a state once it is known to work, with its note in the history."""
        is_same = basis.serves(state)
        basis = basis if is_same else Basis.read(self.store, state, self._threads)
        view = basis.view(state, before.revision + 1, before)
        with self.store.transaction():
            self.store.set_state(state, before.revision)
            note()
            if not is_same:
                basis.save()
            basis.save_matches(state)
        self._loaded = basis, view
        return view

    def _step(self, basis: Basis, before: View, state: State, words: str) -> View:
        if state == before.state:
            return before
        return self._commit(
            basis, before, state, lambda: self.store.add_step(words, before.state, state)
        )

    def _to_edit(self, revision: int) -> tuple[Basis, View]:
        self.check_idle()
        self.store.check_revision(revision)
        return self._open()

    def edit(self, revision: int, edit: Edit) -> api.Tree:
        with self.lock:
            basis, before = self._to_edit(revision)
            state = before.state.patched({})
            editor = Editor(self.store, before, state, lambda own: basis.view(own, 0, before))
            tree = self.tree(self._step(basis, before, state, editor.apply(edit)))
        known = {*before.state.themes, *before.state.problems}
        tree.created = [id for id in (*state.themes, *state.problems) if id not in known]
        return tree

    def travel(self, revision: int, undo: bool) -> api.Tree:
        with self.lock:
            basis, before = self._to_edit(revision)
            step = self.store.next_step(undo)
            if step is None:
                raise ArdeError(f"There is nothing to {'undo' if undo else 'redo'}.")
            state = before.state.patched(step.patch)
            return self.tree(
                self._commit(basis, before, state, lambda: self.store.mark_step(step.id, undo))
            )

    def settled_view(self) -> View:
        """Return a view to whose codebook the command line would add nothing."""
        with self.lock:
            self.check_idle()
            basis, view = self._open()
            if self._settled != view.revision:
                book = proposal(view.state.book, view.feedback, view.embeddings)
                words = "Suggested problems among the quotes that the edits left"
                view = self._step(basis, view, view.state.with_proposal(book), words)
                self._settled = view.revision
            return view

    def tree(self, view: View) -> api.Tree:
        themes = themes_of(view)
        undo, redo = self.store.next_step(undo=True), self.store.next_step(undo=False)
        coder = coder_summary(view.state.book, view.uncorrected)
        return api.Tree(
            revision=view.revision,
            reviews=len(view.feedback),
            unplaced=len(view.reviews(view.members(None), COMPLAINT)),
            themes=themes,
            news=news_of(view.latest, themes) if view.latest else None,
            coded_by=view.state.coding.models,
            offline=coder.by_encoder if coder else 0,
            undo=undo and undo.words,
            redo=redo and redo.words,
        )

    def report(self) -> msgspec.Raw:
        for stored in self.store.cached(
            "report", f"{program_key()}{self.store.summary().revision}"
        ):
            return msgspec.Raw(stored)
        view = self.view()
        content = report_content(view.study)
        content["notes"] = list(map(for_screen, content["notes"]))
        encoded = msgspec.json.encode(content)
        with self.store.transaction():
            if self.store.summary().revision == view.revision:
                self.store.cache("report", f"{program_key()}{view.revision}", encoded)
        return msgspec.Raw(encoded)
