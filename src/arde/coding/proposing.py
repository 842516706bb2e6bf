"""Having the model add themes and problems for complaints that the codebook lacks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from arde.codebook.book import Codebook
from arde.codebook.entries import OTHER, Problem, Theme
from arde.codebook.segments import MAX_CHARS, pin_key
from arde.coding.asking import Asker, Reply
from arde.coding.listing import listing_of, listing_tokens, written
from arde.coding.prompting import MOST_REPLY_TOKENS, inert, prompt, room, tokens
from arde.coding.reviews import Review
from arde.core.types import Span
from arde.text.personal import mask

SAMPLE = 500  # reviews
MOST_PROMPTS = 6
COMPLAINTS = "the complaints and requests in a review"
UNCOVERED = "what a coder could not place in the codebook"
_CLAUSES = 8  # of one review, so that no long one crowds out the others
_REPEATS = 3  # of one wording: enough to show that it is common
_MOST_ADDED = 40
_LINE_TOKENS = 70  # of one problem in a reply, with its share of a theme
_NAME_TOKENS = 20  # of one problem in the shortest listing, likewise
_NAME_CHARS, _DEFINITION_CHARS, _KEYWORDS = 80, 300, 6


class Addition(NamedTuple):
    kind: str
    theme: str
    name: str
    definition: str
    keywords: list[str]


def sample_lines(complaints: Iterable[tuple[Review, Sequence[Span]]]) -> list[str]:
    """Return a line for each review that adds variety. No likely instruction is among them."""
    lines: list[str] = []
    seen: Counter[str] = Counter()
    for review, spans in complaints:
        clauses = []
        for start, end in spans[:: len(spans) // (_CLAUSES + 1) + 1]:
            clause = inert(review.text[start:end][:MAX_CHARS])
            key = pin_key(clause)
            seen[key] += 1
            clauses += [clause] * (seen[key] <= _REPEATS)
        if clauses and not review.addresses_a_model:
            lines.append(f"- {' / '.join(clauses)[: 2 * MAX_CHARS]}")
        if len(lines) == SAMPLE:
            break
    return lines


def extend(
    book: Codebook,
    given: Codebook,
    lines: Sequence[str],
    source: str,
    asker: Asker,
    progress: Callable[[float], None],
) -> None:
    """Add to the codebook, a prompt at a time. Nothing that it had is changed."""
    context, done = asker.settings.context, 0
    for _ in range(MOST_PROMPTS):
        listing = listing_of(book, context)
        free = room("propose", context) - tokens(listing.text)
        reply_tokens = min(MOST_REPLY_TOKENS, free // 2)
        names_left = (listing_tokens(context) - tokens(written(book).text)) // _NAME_TOKENS
        most = min(_MOST_ADDED, reply_tokens // _LINE_TOKENS, names_left)
        part = _first(lines[done:], free - reply_tokens)
        if not part or most < 1:
            return
        progress(done / len(lines))
        values = {"codebook": listing.text, "complaints": "\n".join(part), "source": source}
        values |= {"most": str(most), "least": "three" if len(part) >= 100 else "two"}
        for again in (False, True):
            reply = asker.ask(prompt("propose", again, **values), reply_tokens)
            if (additions := _additions(reply)) is not None:
                break
            asker.reject(reply)
        else:
            raise asker.give_up("wrote no problems in the form that was asked for")
        _add(book, given, additions, most, context)
        done += len(part)


def _first(lines: Sequence[str], limit: int) -> list[str]:
    part = []
    for line in lines:
        if tokens(line) + 1 <= limit:
            part.append(line)
            limit -= tokens(line) + 1
        elif part:
            break
    return part


def _additions(reply: Reply) -> list[Addition] | None:
    """Return what a reply adds, or None if it is not in the form that was asked for."""
    found = []
    for line in reply.lines:
        kind, *parts = (inert(mask(part)) for part in line.strip("|").split("|"))
        kind = re.sub("[^A-Z]", "", kind.upper())
        if kind == "THEME" and len(parts) in (2, 3):
            words = [word.strip() for word in "".join(parts[2:]).split(",") if word.strip()]
            found.append(Addition(kind, parts[0], parts[0], parts[1], words[:_KEYWORDS]))
        elif kind in ("PROBLEM", "REQUEST") and len(parts) == 3:
            found.append(Addition(kind, parts[0], parts[1], parts[2], []))
    usable = [
        own._replace(definition=own.definition[:_DEFINITION_CHARS])
        for own in found
        if all(re.search(r"\w", text) for text in (own.name, own.definition))
        and max(len(own.name), len(own.theme)) <= _NAME_CHARS
        and own.definition != "definition"  # the form itself, copied
    ]
    if any(own.kind != "THEME" for own in usable):
        return usable
    return [] if any(line.upper().strip(" .:") == "NONE" for line in reply.lines) else None


def _add(
    book: Codebook, given: Codebook, additions: Sequence[Addition], most: int, context: int
) -> None:
    themes = {own.name.casefold(): own for own in additions if own.kind == "THEME"}
    round_ = max((own.round for own in given.problems.values()), default=0) + 1
    for own in [own for own in additions if own.kind != "THEME"][:most]:
        if any(own.name.casefold() == old.name.casefold() for old in book.problems.values()):
            continue
        size = tokens(f"{written(book).text}\nTheme: {own.theme}\nP999 {own.name} (request)")
        if size > listing_tokens(context):
            return
        theme = _theme(book, given, themes.get(own.theme.casefold()), own.theme)
        book.problems[book.free_id(own.name)] = Problem(
            name=own.name,
            theme=theme,
            request=own.kind == "REQUEST",
            round=round_,
            definition=own.definition,
        )


def _theme(book: Codebook, given: Codebook, described: Addition | None, name: str) -> str:
    """Return the id of the theme with this name, which is added if it is new."""
    if name in ("", OTHER):
        return OTHER
    for id, theme in book.themes.items():
        if inert(theme.name).casefold() == name.casefold():
            return id
    taken = {word.casefold() for theme in book.themes.values() for word in theme.keywords}
    words = [w for w in (described.keywords if described else ()) if w.casefold() not in taken]
    book.themes[id := book.free_id(name)] = Theme(
        name=name,
        round=max((own.round for own in given.themes.values()), default=0) + 1,
        keywords=list(dict.fromkeys([*words, name])),
        examples=[described.definition] if described else [],
    )
    return id
