"""The themes and problems with their counts. It needs no study, so it follows an edit at once."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.app.api import Checked, News, Node, Shift
from arde.app.view import Latest, View
from arde.codebook.entries import OTHER, Entry, Problem, Theme
from arde.codebook.segments import PRAISE
from arde.insights.significance import ALARM_RATE, LEAST_REVIEWS, far_apart, p_values
from arde.insights.subjects import valid_check


def _node(view: View, id: str, entry: Entry) -> Node:
    members = view.members(id)
    reviews = view.reviews(members, view.counted_kind(id))
    node = Node(
        id=id,
        name=entry.name,
        kind="theme",
        reviews=len(reviews),
        praise=len(view.reviews(members, PRAISE)),
        added=int(view.latest.is_new[reviews].sum()) if view.latest else 0,
        ignored=entry.ignore,
        suggested=id in view.state.suggested,
        general=isinstance(entry, Theme) and entry.general,
    )
    if isinstance(entry, Problem):
        node.kind, node.definition = "request" if entry.request else "problem", entry.definition
        if check := valid_check(view.state.book, id, view.feedback):
            node.checked = Checked(count=check.count, low=check.low, high=check.high)
    return node


def themes_of(view: View) -> list[Node]:
    book = view.state.book
    entries = book.themes | {OTHER: Theme(name=OTHER)}
    themes = {id: _node(view, id, theme) for id, theme in entries.items() if not theme.merged_into}
    for id, problem in book.problems.items():
        if not problem.merged_into:
            themes[book.theme_of(id)].children.append(_node(view, id, problem))
    for theme in themes.values():
        theme.children.sort(key=lambda p: (p.ignored, p.kind == "request", -p.reviews))
    return sorted(
        themes.values(), key=lambda t: (t.ignored, t.general, t.id == OTHER, -t.reviews, -t.praise)
    )


def news_of(latest: Latest, themes: Sequence[Node]) -> News:
    problems = [p for t in themes if not t.ignored for p in t.children if not p.ignored]
    new, total = int(latest.is_new.sum()), len(latest.is_new)
    shifts = _shifts(problems, new, total) if 0 < new < total else ()
    return News(
        files=latest.files,
        reviews=new,
        repeated=latest.repeated,
        shifts=sorted(shifts, key=lambda shift: -abs(shift.after - shift.before)),
    )


def _shifts(problems: Sequence[Node], new: int, total: int) -> Iterator[Shift]:
    tested = [problem for problem in problems if problem.reviews >= LEAST_REVIEWS]
    for node in tested:
        before, after = (node.reviews - node.added) / (total - new), node.added / new
        if far_apart(before, after) and (
            p_values(np.array(node.added), np.array(new), node.reviews, total)
            < ALARM_RATE / len(tested)
        ):
            yield Shift(id=node.id, name=node.name, before=round(before, 4), after=round(after, 4))
