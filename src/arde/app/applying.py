"""What each edit does to the state, and what the history calls it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from arde.app import edits
from arde.app.asking import question_of
from arde.app.corrections import keys_of
from arde.app.refusals import RefusedError
from arde.app.state import State
from arde.app.store import Store
from arde.app.view import View
from arde.codebook.entries import OTHER
from arde.codebook.segments import REQUEST, pin_key
from arde.core.errors import ArdeError
from arde.core.types import Sentiment
from arde.editing import check_sample, record_check, split
from arde.insights.wording import counted

MAX_NAME = 200


def tidy_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME:
        raise ArdeError(f"Give a name of 1 to {MAX_NAME} characters.")
    return name


def _commonest(themes: list[str]) -> str | None:
    return max(sorted(set(themes)), key=themes.count, default=None)


@dataclass(frozen=True)
class Editor:
    store: Store
    view: View  # before the edit
    state: State  # a copy, which is edited
    look: Callable[[State], View]

    def apply(self, edit: edits.Edit) -> str:
        """Make an edit, and return it in words."""
        book, view = self.state.book, self.view
        named = [getattr(edit, name, None) for name in ("id", "problem")]
        for own in filter(None, [*named, *getattr(edit, "ids", ())]):
            self.state.root(own)
        match edit:
            case edits.Rename(id, name):
                before = self._named(id)
                book.rename(id, self._free_name(name, book.root(id)))
                self._keep([id])
                return f"Renamed {before} to {self._named(id)}"
            case edits.Merge(ids):
                if len(names := list(map(self._named, dict.fromkeys(map(book.root, ids))))) < 2:
                    raise ArdeError("Choose two problems, or two themes, to merge.")
                if len({book.root(id) in book.themes for id in ids}) > 1:
                    raise ArdeError("A problem cannot merge with a theme. Move it there instead.")
                self._keep(ids)
                book.merge(ids)
                return f"Merged {', '.join(names[1:])} into {names[0]}"
            case edits.Split(id):
                before = self._named(id)
                self._keep(split(book, view, view.embeddings, id))
                return f"Split {before}"
            case edits.Move(id, theme):
                book.move(id, theme)
                self._keep([id])
                return f"Moved {self._named(id)} to {self._named(book.theme_of(id))}"
            case edits.Ignore(id, ignored):
                book.ignore(id, ignored)
                self._keep([id])
                return f"{'Ignored' if ignored else 'Brought back'} {self._named(id)}"
            case edits.Accept(ids):
                self._keep(ids)
                return f"Accepted {', '.join(map(self._named, ids))}"
            case edits.Add():
                return f"Added {self._named(self._add(edit))}"
            case edits.AddTheme(name):
                last = max((theme.round for theme in book.themes.values()), default=0)
                id = book.add_theme(self._free_name(name, None, theme=True))
                book.themes[id].round = last + 1  # so that it takes nothing from another
                return f"Added the theme {self._named(id)}"
            case edits.Assign(findings, problem):
                self._pin(findings, problem)
                quotes = counted(len(findings), "quote")
                return (
                    f"Moved {quotes} to {self._named(problem)}" if problem else f"Rejected {quotes}"
                )
            case edits.Correct(findings, sentiment):
                self._correct(findings, sentiment)
                return f"Marked {counted(len(findings), 'quote')} as {sentiment}"
            case edits.Decide(key, accept, findings):
                return self._decide(key, accept, findings)
            case edits.Check():
                return self._check(edit)

    def _named(self, id: str) -> str:
        book = self.state.book
        return id if id == OTHER else f"“{(book.themes | book.problems)[book.root(id)].name}”"

    def _free_name(self, name: str, id: str | None, theme: bool = False) -> str:
        """Result files show a problem by its name, so two may not share one."""
        name, state = tidy_name(name), self.state
        entries = state.themes if theme or id in state.themes else state.problems
        others = (e.name for own, e in entries.items() if own != id and not e.merged_into)
        if name.casefold() in map(str.casefold, (OTHER, *others)):
            raise ArdeError(f"“{name}” is there already. Choose another name, or merge the two.")
        return name

    def _keep(self, ids: Iterable[str]) -> None:
        """Note that these are decided on. A problem that is kept keeps its theme."""
        book = self.state.book
        for id in map(book.root, ids):
            self.state.suggested.pop(id, None)
            if id in book.problems and not book.problems[id].ignore:
                self.state.suggested.pop(book.theme_of(id), None)

    def _clause(self, finding: int) -> str:
        self.view.code(finding)
        return self.view.feedback.clause(finding)

    def _pin(self, findings: Iterable[int], problem: str | None) -> None:
        for clause in dict.fromkeys(map(self._clause, findings)):
            self.state.book.assign(clause, problem)

    def _add(self, edit: edits.Add) -> str:
        book, view = self.state.book, self.view
        themes = [view.code(finding).theme for finding in edit.findings]
        id = book.add(
            self._free_name(edit.name, None),
            theme=edit.theme or _commonest(themes),
            definition=(edit.definition or "").strip() or None,
            examples=filter(str.strip, edit.examples),
        )
        self._pin(edit.findings, id)
        if not (edit.theme or themes):  # it goes where most of the quotes that it takes were
            taken = self.look(self.state).members(id).tolist()
            book.move(id, _commonest([view.code(finding).theme for finding in taken]))
        if rejected := {finding: view.code(finding).problem for finding in edit.rejected}:
            after = self.look(self.state)
            for finding, problem in rejected.items():
                if after.code(finding).problem == id:
                    self._pin([finding], problem)
        return id

    def _correct(self, findings: list[int], sentiment: Sentiment) -> None:
        book, view = self.state.book, self.view
        codes = [view.code(finding) for finding in findings]
        keys = keys_of(self.store, view.uncorrected, findings)
        self.state.sentiments.update(dict.fromkeys(keys, sentiment))
        if sentiment is Sentiment.NEGATIVE:
            return
        # A problem makes a complaint of whatever is pinned to it, and of a request that fits it.
        for finding, code in zip(findings, codes, strict=True):
            if not code.problem or book.problems[code.problem].request:
                continue
            if view.feedback.findings.kind[finding] & REQUEST:
                self._pin([finding], None)
            elif code.pinned:
                key = pin_key(self._clause(finding))
                for problem in book.problems.values():
                    problem.pins = [pin for pin in problem.pins if pin_key(pin) != key]

    def _decide(self, key: str, accept: bool, only: list[int] | None) -> str:
        offer = next((offer for offer in self.view.suggestions if offer.key == key), None)
        if offer is None:
            raise RefusedError("stale", "That suggestion no longer applies. Look at the next.")
        if accept:
            self._keep(offer.problems)
            chosen = [f for f in offer.findings if only is None or self.view.from_study[f] in only]
            offer.apply(self.state.book, chosen)
        if not accept or only is not None:
            self.state.refused[key] = True
        return f"Answered {'yes' if accept else 'no'}: {question_of(self.view, offer)}"

    def _check(self, edit: edits.Check) -> str:
        view = self.view
        if edit.seed != view.revision:
            raise RefusedError(
                "stale", "The project has changed since these quotes were drawn. Check it again."
            )
        sample = check_sample(view.study, view.embeddings, edit.id, edit.seed)
        if len(edit.answers) != len(sample.findings):
            raise ArdeError(f"Answer for each of the {len(sample.findings)} quotes.")
        answers = zip(sample.findings, edit.answers, strict=True)
        given = {finding: answer for finding, answer in answers if answer is not None}
        estimate = record_check(self.state.book, view.study, sample, given)
        self._keep([edit.id])
        return f"Checked {self._named(edit.id)}: about {counted(estimate.count, 'review')}"
