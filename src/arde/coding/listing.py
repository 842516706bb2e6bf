"""The codebook as the model is shown it."""

from collections import defaultdict
from typing import NamedTuple

from arde.codebook.book import Codebook
from arde.codebook.entries import OTHER
from arde.coding.prompting import inert, room, tokens
from arde.core.errors import ArdeError
from arde.text.personal import mask

_EXAMPLES = 2  # for a problem with no definition
_DETAIL_CHARS = (400, 160, 80, 0)  # of a definition: the most that fits is shown
_SHARE = 0.5  # of a prompt's room


class Listing(NamedTuple):
    ids: list[str]  # the first is P1
    text: str


def listing_tokens(context: int) -> int:
    return int(_SHARE * room("propose", context))


def listing_of(book: Codebook, context: int) -> Listing:
    """Return the problems by theme. Merged ones stand as one, and ignored ones stand too."""
    for chars in _DETAIL_CHARS:
        if tokens((listing := written(book, chars)).text) <= listing_tokens(context):
            return listing
    raise ArdeError(
        f"The codebook's {len(listing.ids)} problems do not fit the coder's context of "
        f"{context:,} tokens. Give the model a larger one on its server, and raise the coder's "
        "context to match."
    )


def written(book: Codebook, detail_chars: int = 0) -> Listing:
    details = defaultdict(list)
    for id, problem in book.problems.items():
        examples = (f'"{text}"' for text in problem.examples[:_EXAMPLES])
        details[book.root(id)].append(problem.definition or ", ".join(examples))
    themes: dict[str, list[str]] = {
        id: [] for id, theme in book.themes.items() if not (theme.merged_into or theme.general)
    }
    for id in details:
        themes.setdefault(book.theme_of(id), []).append(id)
    ids, lines = [], []
    for theme, problems in themes.items():
        lines.append(f"Theme: {OTHER if theme == OTHER else book.themes[theme].name}")
        for id in problems:
            ids.append(id)
            problem, detail = book.problems[id], mask(" Also: ".join(details[id]))[:detail_chars]
            name = f"P{len(ids)} {problem.name}{' (request)' * problem.request}"
            lines.append(f"{name}: {detail}" if detail else name)
    return Listing(ids, "\n".join(inert(mask(line)) for line in lines) or "(empty)")
