"""Choosing the columns that hold the reviews."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arde.core.errors import ArdeError, UnsettledError
from arde.core.record import Cells
from arde.tables import names
from arde.tables.answers import is_answer
from arde.tables.ratings import read_mark
from arde.tables.table import find_column, list_names, name_key

_PROSE_WORDS = 3
_CLEAR_LEAD = 2.5
_NOT_WRITTEN = re.compile(r"https?://\S+$|[\[{]\s*[\"'{]|\S+@\S+$")
_RATED = re.compile("rating|score|satisf|recommend", re.IGNORECASE)
_REPLY_OPENING = re.compile(
    r"(?:dear|hi|hello|thank(?:s| you)|we(?:['’]re| are)? (?:\w+ )?(?:sorry|glad|apolog|apprec))"
    r".*\b(?:your (?:\w+ )?(?:review|feedback|words)|to hear|we hope|our team|contact us)\b",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True, eq=False)
class _Column:
    name: str
    asks: str  # the survey's question, or else the name
    answers: int
    words: float  # in an average answer
    is_choice: bool  # picked from a list, or written by the form
    is_reply: bool

    @property
    def is_written(self) -> bool:
        return self.words > 0 and not self.is_choice

    @property
    def is_wordy(self) -> bool:
        return self.words >= _PROSE_WORDS and not self.is_choice


def word_count(text: str) -> float:
    """Return the number of words with letters. Chinese and Japanese have two characters a word."""
    text = text[:2000]
    unspaced = len(re.findall("[\u3040-\u30ff\u4e00-\u9fff]", text))
    return sum(any(map(str.isalpha, word)) for word in text.split()) + unspaced / 2


def _is_choice(asks: str, texts: list[str], words: float) -> bool:
    """Return whether the cells are a few values again and again, or lists of such."""
    if len(texts) < 3:
        return False
    distinct = len(set(texts))
    is_asked = "?" in asks or names.hints_at_text(asks) or names.leaning_of(asks)
    if distinct <= min(3, len(texts) / 20 + 1) and not is_asked:
        return True  # such as a form's closing sentence
    if sum(text.endswith((".", "!")) for text in texts) * 2 >= len(texts):
        return False
    ticked = [part.strip() for text in texts for part in re.split("[;,|]", text) if part.strip()]
    is_list = len(ticked) > len(texts) and len(set(ticked)) * 2 <= len(ticked)
    return (distinct * 2 <= len(texts) and words < 8) or is_list


def _profile(name: str, asks: str, cells: Sequence[object]) -> _Column:
    given = [cell for cell in cells if cell is not None]
    answers = [cell for cell in given if not isinstance(cell, str) or is_answer(cell)]
    texts = [a[:2000].strip() for a in answers if isinstance(a, str)]
    texts = [text for text in texts if not _NOT_WRITTEN.match(text)]
    is_rated = _RATED.search(asks) and not names.hints_at_text(_RATED.split(asks)[-1])
    if is_rated and sum(read_mark(text) is not None for text in texts) > 0.7 * len(texts):
        texts = []
    words = sum(map(word_count, texts)) / max(1, len(texts))
    replies = sum(_REPLY_OPENING.match(text[:400]) is not None for text in texts)
    return _Column(
        name=name,
        asks=asks,
        answers=len(answers),
        words=words,
        is_choice=_is_choice(asks, texts, words),
        is_reply=names.is_reply_name(name) or replies * 2 > max(2, len(texts)),
    )


def _candidates(columns: list[_Column]) -> list[_Column]:
    """Return the likeliest columns: by a usual name, then by a telling one, then by length."""
    likely = [c for c in columns if not names.describes_the_text(c.asks)]
    prose = [c for c in likely if c.is_wordy]
    named = [c for c in likely if names.is_text_name(c.name)]
    found = [c for c in named if c.is_wordy] or [c for c in named if c.is_written][:1]
    if found:
        depth = min(c.name.count(".") for c in found)  # `text`, and not `quoted_status.text`
        return [c for c in found if c.name.count(".") == depth]
    hinted = [c for c in likely if names.hints_at_text(c.asks) or names.leaning_of(c.asks)]
    written = [c for c in hinted if c.is_written]
    asked = [c for c in prose if "?" in c.asks or names.hints_at_text(c.asks)]
    if not asked:
        # Short answers, or none yet, under a telling name: only prose elsewhere casts doubt.
        terse = written or [c for c in named if not c.answers or (c.words and not prose)]
        if terse:
            return list(dict.fromkeys([terse[0], *prose]))
    pool = asked or prose or [c for c in columns if c.is_wordy]
    pool = pool or [c for c in columns if c.words and not names.is_familiar(c.asks)]
    return [c for c in pool if c.words * _CLEAR_LEAD > pool[0].words]


def choose_text_columns(
    source: str,
    columns: Sequence[str],
    sample: Sequence[Cells],
    wanted: Sequence[str],
    questions: Mapping[str, str],
) -> tuple[list[str], list[str]]:
    """Return the text columns, and the others that hold prose. A close call is the user's."""
    if wanted:
        by_question = {name_key(question): column for column, question in questions.items()}
        given = (w if w in columns else by_question.get(name_key(w), w) for w in wanted)
        found = (find_column(columns, name, source, "--text-column") for name in given)
        return list(dict.fromkeys(found)), []
    if len(columns) == 1:
        return list(columns), []
    cells: dict[str, list[object]] = {column: [] for column in columns}
    for row in sample:
        for column, cell in row.items():
            cells[column].append(cell)
    every = [_profile(column, questions.get(column, column), cells[column]) for column in columns]
    own = sorted((c for c in every if not c.is_reply), key=lambda c: -c.words)
    chosen = set(_candidates(own))
    sides = {c for c in own if c.is_written and names.leaning_of(c.asks)}
    named = {c for c in chosen if names.is_text_name(c.name) and c.words}
    has_both = len({names.leaning_of(c.asks) for c in sides}) == 2
    if has_both and all(c.answers * 2 < max(side.answers for side in sides) for c in named):
        chosen = sides | named  # pros and cons are two halves of one review
    elif len(chosen) != 1:
        raise _unsettled(source, [c.name for c in every if c in chosen], columns)
    others = [c.name for c in every if c.is_wordy and c not in chosen]
    return [c.name for c in every if c in chosen], others


def _unsettled(source: str, candidates: list[str], columns: Sequence[str]) -> ArdeError:
    if not candidates:
        return UnsettledError(
            f"In {source}, no column seems to hold the reviews: {list_names(columns)}. "
            "Choose one with --text-column.",
            columns,
        )
    flags = " ".join(f"--text-column {shlex.quote(name[:200])}" for name in candidates[:2])
    return UnsettledError(
        f"In {source}, more than one column could hold the reviews: {list_names(candidates)}. "
        f"Choose one with --text-column. To analyse several, repeat it: {flags}",
        candidates,
    )
