"""One decision that is offered to the analyst, and the keys under which refusals are kept."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote

from arde.codebook.book import Codebook

Kind = Literal["merge", "doubtful", "unplaced", "drop"]
HANDFUL = 6  # quotes


@dataclass(frozen=True, kw_only=True)
class Suggestion:
    """What accepting does depends on the kind.

    merge: the second problem is counted as the first. doubtful: the findings leave the problem.
    unplaced: they join the problem, or with none they form one. drop: the problem is ignored.
    """

    key: str  # it holds no customer's words, and outlasts a restart
    kind: Kind
    problems: tuple[str, ...]
    findings: tuple[int, ...]  # indices into the study's findings
    worth: float  # the reviews that it is expected to put right
    edit: Callable[[Codebook, Sequence[int]], None] = field(repr=False, compare=False)

    def apply(self, book: Codebook, only: Collection[int] | None = None) -> None:
        """Accept it. Where quotes move, `only` can name the findings that should.

        The others count as refused once the key does, and are then not offered there again.
        """
        if chosen := [finding for finding in self.findings if only is None or finding in only]:
            self.edit(book, chosen)


def text_mark(text: str) -> str:
    """Return a short stand-in for a clause, the same in any letter case or end punctuation."""
    return f"{zlib.crc32(text.casefold().strip(' .,!?').encode(errors='replace')):08x}"


def key_of(kind: Kind, problems: Iterable[str], marks: Iterable[str] = ()) -> str:
    ids = sorted(quote(id, safe="") for id in problems)
    return f"{kind}:{','.join(ids)}:{','.join(sorted(marks))}"


Refusals = dict[tuple[str, frozenset[str]], set[str]]


def read_refusals(keys: Set[str], book: Codebook) -> Refusals:
    """Return the marks of the refused quotes, by kind and problems. A refusal outlasts merges."""
    refusals: Refusals = defaultdict(set)
    for key in keys:
        kind, _, rest = key.partition(":")
        named, _, marks = rest.partition(":")
        ids = [unquote(id) for id in named.split(",") if id]
        if all(id in book.problems for id in ids):
            refusals[kind, frozenset(map(book.root, ids))].update(filter(None, marks.split(",")))
    return dict(refusals)
