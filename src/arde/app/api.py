"""What the page and the server say to each other. `edits.py` has the edits.

The page is opened at `/?token=…`, which sets a cookie, and should then drop the token from the
address. It loads `/app.js` and `/app.css`, and may use no inline script, <style> or style="".
Bodies are JSON with these fields' names. Any failure is a `Refusal`: 400 for bad input, 403 with
no token, 404, 409 for a stale `revision` or while a run is going, 413 for a file too large.
"""

from typing import Literal, NamedTuple

from msgspec import Struct

from arde.app.edits import Edit
from arde.core.types import Sentiment

Kind = Literal["complaint", "praise", "request"]
RefusalCode = Literal["invalid", "forbidden", "missing", "stale", "busy", "too_large", "failed"]
ExportKind = Literal["report", "workbook", "codebook", "results", "training"]


class Refusal(Struct):
    message: str  # to be shown as it is
    code: RefusalCode


# Projects, files and runs


class NewProject(Struct, kw_only=True):
    name: str = ""  # if blank, its first file names it
    example: bool = False  # it comes with reviews, and its run starts at once


class ProjectName(Struct):
    name: str


class Layout(Struct, kw_only=True, frozen=True):
    """How files are read. Null leaves it to be found. For a column, "" says that there is none."""

    # These apply to the files that wait.
    text_columns: list[str] | None = None
    sheet: str | None = None
    header_row: int | None = None  # from 1, or 0 for no header
    encoding: str | None = None
    model: str | None = None  # one of Preview.models
    # These apply to the whole project, and can be changed later by a run with no new file.
    date_column: str | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    rating_column: str | None = None
    rating_scale: str | None = None  # the worst and then the best: "1-5", "0-10", "5-1"
    group_column: str | None = None
    keep_personal_data: bool | None = None


class Option(Struct):
    value: str
    label: str


class Question(Struct, kw_only=True):
    """Set the layout's `field` to an option's value, and ask for the preview again."""

    field: str  # for text_columns the value goes in a list, and header_row is a number
    message: str
    options: list[Option]


class Preview(Struct, kw_only=True):
    layout: Layout  # with what was found filled in; send it to start the run
    columns: list[str]
    rows: list[list[str]]  # the first few, with a cell for each column
    sheets: list[str]
    models: list[Option]
    language: str | None  # why layout.model was chosen, if the file needs another than the default
    question: Question | None  # the run cannot start until it is answered
    error: str | None  # the files cannot be read at all: remove one, or change the layout
    notes: list[str]


class File(Struct, kw_only=True):
    id: int
    name: str
    bytes: int
    added: str  # ISO 8601, as all times are
    rows: int | None  # null while it waits for a run


class PlanQuery(Struct):
    afresh: bool = False  # a language model writes a new codebook, where otherwise it only adds


class Progress(Struct, kw_only=True):
    """A cancelled or failed run goes on from where it was when it is started again."""

    state: Literal["running", "cancelled", "failed"]
    stage: str = ""
    done: float | None = None  # the share of this stage
    seconds_left: int | None = None
    note: str = ""  # for a failure, its message
    coding: PlanQuery | None = None  # a stopped coding goes on only from a new Plan


class Project(Struct, kw_only=True):
    id: str
    name: str
    changed: str
    revision: int  # rises with every edit, undo and run
    ready: bool  # it has figures to show
    reviews: int
    files: list[File]
    layout: Layout  # of the last run
    run: Progress | None  # ask again each second while it is running
    error: str | None = None  # its file cannot be opened, so it can only be deleted


# Coding with a language model


class Endpoint(Struct, kw_only=True):
    address: str
    model: str
    budget: int | None = None  # the most reviews to send; null for the default
    context: int | None = None


class NewEndpoint(Endpoint, kw_only=True):
    key: str | None = None  # null keeps the one that was given with this address


class Coder(Struct, kw_only=True):
    endpoint: Endpoint | None
    has_key: bool
    missing: str | None  # what must be installed first


class Plan(Struct, kw_only=True):
    """What would be sent. Send it back to agree to it, which starts the run."""

    revision: int
    afresh: bool
    model: str
    host: str
    reviews: int
    tokens: int
    already_coded: int
    past_budget: int


# Reading and correcting


class Checked(Struct, kw_only=True):
    """The estimated number of reviews, with a 90% interval."""

    count: int
    low: int
    high: int


class Node(Struct, kw_only=True):
    """A theme, a problem or a request. Counts are of reviews."""

    id: str  # the theme "(other)" holds what fits no other, and cannot be edited
    name: str
    kind: Literal["theme", "problem", "request"]
    reviews: int  # that complain of it, or for a request ask for it
    praise: int
    added: int  # of `reviews`, those that the latest files brought
    ignored: bool
    suggested: bool  # new in the latest files: it waits for Accept, Ignore or Merge
    general: bool = False
    definition: str | None = None
    checked: Checked | None = None
    children: list["Node"] = []


class Shift(Struct, kw_only=True):
    """A problem's share of the earlier reviews, and of those that the latest files brought."""

    id: str
    name: str
    before: float
    after: float


class News(Struct, kw_only=True):
    """What the latest files changed."""

    files: list[str]
    reviews: int
    repeated: int  # rows that the project had already, and that count once
    shifts: list[Shift]  # only those that chance does not explain


class Tree(Struct, kw_only=True):
    revision: int
    reviews: int
    unplaced: int  # reviews with a complaint that has no problem
    themes: list[Node]
    news: News | None  # null until files are added to a finished project
    coded_by: list[str]  # the language models whose decisions are counted
    offline: int  # with those, the reviews that none of them has read
    undo: str | None  # what would be undone, in words
    redo: str | None
    created: list[str] = []  # the ids that this edit made


class Quote(Struct, kw_only=True):
    finding: int | None  # what edits name it by; null for a search's match in which none was found
    row: int  # opens its review
    text: str
    aspect: str = ""  # the words that the sentiment is about, if the model found any
    sentiment: Sentiment
    request: bool
    theme: str | None  # ids
    problem: str | None
    pinned: bool  # the analyst put it there
    corrected: bool  # the analyst gave its sentiment


class QuoteQuery(Struct, kw_only=True):
    id: str | None = None  # a theme or a problem; null for all
    kind: Kind | None = None  # null for what Node.reviews counts
    unplaced: bool = False  # only those with no problem
    rows: list[int] | None = None  # only from these reviews, such as a side of a comparison
    words: str = ""  # only those that hold these
    order: Literal["typical", "doubtful", "latest"] = "typical"
    offset: int = 0
    limit: int = 50


class Quotes(Struct, kw_only=True):
    total: int  # quotes
    reviews: int
    quotes: list[Quote]


class Part(Struct):
    text: str
    findings: list[int]  # whose clauses hold this stretch
    left_out: bool  # it is not the customer's own words


class ReviewText(Struct):
    column: str | None
    parts: list[Part]  # joined, they are the whole text


class Review(Struct, kw_only=True):
    row: int
    texts: list[ReviewText]
    cells: dict[str, str]  # its date, rating and group, and its file if there are several
    quotes: list[Quote]  # every finding, the neutral ones too


class Revision(Struct):
    """The one that the page shows. If the project has moved on, nothing is done."""

    revision: int


class Change(Revision):
    edit: Edit


class Step(Struct, kw_only=True):
    words: str
    time: str
    undone: bool  # it can be redone


class Suggestion(Struct, kw_only=True):
    """Answered with the edit Decide."""

    key: str
    kind: Literal["merge", "doubtful", "unplaced", "drop"]
    question: str
    problems: list[str]  # ids
    quotes: list[Quote]


class CheckQuery(Struct):
    id: str


class Sample(Struct, kw_only=True):
    """Quotes to judge, which do not say where they are now. Answered with the edit Check."""

    id: str
    seed: int
    quotes: list[Quote]


# Asking and comparing


class SearchQuery(Struct):
    query: str


class Matches(Struct, kw_only=True):
    """To keep them as a problem, send Add with the accepted and the rejected findings."""

    exact: Quotes
    near: Quotes


class Sides(Struct):
    """A family of sides that can be compared, such as "Periods"."""

    name: str
    options: list[Option]


class CompareQuery(Struct):
    a: str  # an option's value, or "rest"
    b: str


# Taking it away


class ExportQuery(Struct):
    kind: ExportKind


class Export(Struct, kw_only=True):
    url: str  # a download
    name: str
    revision: int  # if it rose, problems were found among what the edits left: fetch the tree


class Route(NamedTuple):
    method: str
    path: str
    name: str  # of the method of `Service` that answers
    body: type | None = None


_P = "/api/projects/{project}"
ROUTES = (
    Route("GET", "/api/projects", "projects"),  # → list[Project], the latest first
    Route("POST", "/api/projects", "create", NewProject),  # → Project
    Route("GET", _P, "project"),  # → Project
    Route("PATCH", _P, "rename", ProjectName),  # → Project
    Route("DELETE", _P, "delete"),  # → null
    Route("POST", f"{_P}/files", "upload"),  # ?name=reviews.csv, and the file as body → Project
    Route("DELETE", f"{_P}/files/{{file:int}}", "remove_file"),  # → Project, perhaps with a run
    Route("POST", f"{_P}/preview", "preview", Layout),  # {} at first → Preview
    Route("POST", f"{_P}/run", "start", Layout),  # → Project
    Route("DELETE", f"{_P}/run", "cancel"),  # → Project; it also dismisses a stopped coding
    Route("GET", f"{_P}/coder", "coder"),  # → Coder
    Route("PUT", f"{_P}/coder", "set_coder", NewEndpoint),  # → Coder
    Route("DELETE", f"{_P}/coder", "forget_coder"),  # → Coder
    Route("POST", f"{_P}/coder/plan", "plan", PlanQuery),  # → Plan
    Route("POST", f"{_P}/coder/run", "code", Plan),  # → Project
    Route("GET", f"{_P}/report", "report"),  # → report_content(study)
    Route("GET", f"{_P}/tree", "tree"),  # → Tree
    Route("POST", f"{_P}/quotes", "quotes", QuoteQuery),  # → Quotes
    Route("GET", f"{_P}/reviews/{{row:int}}", "review"),  # → Review
    Route("POST", f"{_P}/edits", "edit", Change),  # → Tree
    Route("POST", f"{_P}/undo", "undo", Revision),  # → Tree
    Route("POST", f"{_P}/redo", "redo", Revision),  # → Tree
    Route("GET", f"{_P}/history", "history"),  # → list[Step], the latest first
    Route("GET", f"{_P}/suggestions", "suggestions"),  # → list[Suggestion], the best first
    Route("POST", f"{_P}/sample", "sample", CheckQuery),  # → Sample
    Route("POST", f"{_P}/search", "search", SearchQuery),  # → Matches
    Route("GET", f"{_P}/sides", "sides"),  # → list[Sides]
    Route("POST", f"{_P}/compare", "compare", CompareQuery),  # → insights.schema.Comparison
    Route("POST", f"{_P}/exports", "export", ExportQuery),  # → Export
    Route("GET", f"{_P}/exports/{{kind}}", "download"),  # Export.url
)
