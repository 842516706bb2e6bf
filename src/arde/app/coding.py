"""A language model's coding of a project: what it would send, and the state that it leaves."""

from collections.abc import Mapping
from dataclasses import asdict

from arde.app import api
from arde.app.basis import records_of, settings_of
from arde.app.corrections import ProjectRecords
from arde.app.endpoint import coder_for
from arde.app.refusals import RefusedError
from arde.app.state import State
from arde.app.store import Store
from arde.codebook.book import Codebook
from arde.codebook.entries import Entry
from arde.insights.settings import Settings
from arde.workflow.coding import coded_study, plan_coding
from arde.workflow.progress import Monitor


def _given(state: State, afresh: bool) -> State:
    return State(options=state.options, sentiments=state.sentiments) if afresh else state


def _inputs(store: Store, given: State, threads: int | None) -> tuple[ProjectRecords, Settings]:
    files, layout = store.counted_files(), store.summary().layout
    records = records_of(store, files, layout, given.sentiments)
    return records, settings_of(files, layout, threads, given.book)


def plan_for(store: Store, afresh: bool) -> api.Plan:
    if not (revision := store.summary().revision):
        raise RefusedError("busy", "There are no reviews to code yet. Start the run.")
    with coder_for(store) as coder:
        plan = plan_coding(*_inputs(store, _given(store.state(), afresh), None), coder)
    return api.Plan(revision=revision, afresh=afresh, **asdict(plan))


def coded_state(
    store: Store, before: State, afresh: bool, monitor: Monitor, threads: int | None
) -> State:
    given = _given(before, afresh)
    with coder_for(store) as coder:
        book = coded_study(*_inputs(store, given, threads), coder, monitor).book
    if afresh:
        _carry_pins(before.book, book)
    return given.with_proposal(book)


def _named(entries: Mapping[str, Entry], like: Entry | None) -> str | None:
    name = like and like.name.casefold()
    return next((id for id, entry in entries.items() if entry.name.casefold() == name), None)


def _carry_pins(old: Codebook, new: Codebook) -> None:
    """Pins outrank the model, so a problem that has any outlives its codebook."""
    for id, problem in old.problems.items():
        if not problem.pins:
            continue
        root = old.problems[old.root(id)]
        if (own := _named(new.problems, root)) is None:
            theme = _named(new.themes, old.themes.get(old.theme_of(id)))
            own = new.add(root.name, theme=theme, definition=root.definition)
            new.problems[own].request, new.problems[own].ignore = root.request, root.ignore
        for pin in problem.pins:
            new.assign(pin, own)
