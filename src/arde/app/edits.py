"""The edits that the page can send. Each names its kind in `op`: {"op": "rename", "id": …}."""

from msgspec import Struct

from arde.core.types import Sentiment


class _Edit(Struct, tag_field="op", tag=str.lower):
    pass


class Rename(_Edit):
    id: str
    name: str


class Merge(_Edit):
    """Problems, or themes. The first keeps its id and name."""

    ids: list[str]


class Split(_Edit):
    id: str


class Move(_Edit):
    """A problem to another theme."""

    id: str
    theme: str


class Ignore(_Edit):
    id: str
    ignored: bool = True


class Accept(_Edit):
    """Keep suggested themes or problems."""

    ids: list[str]


class Add(_Edit):
    """A problem, by describing it or from a search."""

    name: str
    theme: str | None = None
    definition: str | None = None
    examples: list[str] = []
    findings: list[int] = []  # pinned to it
    rejected: list[int] = []  # kept where they are


class AddTheme(_Edit):
    name: str


class Assign(_Edit):
    """Move quotes to a problem, or with null reject them from any."""

    findings: list[int]
    problem: str | None


class Correct(_Edit):
    findings: list[int]
    sentiment: Sentiment


class Decide(_Edit):
    """Accept or refuse a suggestion."""

    key: str
    accept: bool
    findings: list[int] | None = None  # where quotes move, only these of them


class Check(_Edit):
    """For each quote of a sample, in order, whether it has the problem."""

    id: str
    seed: int
    answers: list[bool | None]  # null skips one


Edit = (
    Rename
    | Merge
    | Split
    | Move
    | Ignore
    | Accept
    | Add
    | AddTheme
    | Assign
    | Correct
    | Decide
    | Check
)
