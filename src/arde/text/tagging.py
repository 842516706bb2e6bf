"""Between character spans and the per-token tags that a model learns."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from arde.core.types import Array, Clause, Span, Target
from arde.text.clauses import cut_at
from arde.text.inputs import Tokens
from arde.text.scripts import OPENERS, PAUSES, STOPS, parts_words

OUTSIDE, BEGIN, INSIDE = range(3)
IGNORED = -100
# The columns of the clause head: the first three are pooled over a clause, as in `Clause`.
JUDGEMENTS, CLAUSE_START = slice(0, 3), 3
# Both were chosen on MAMS's and DMASTE's development data.
_NEIGHBOUR = 0.4  # a probability
_SURE_OPINION = 1.0  # a logit
_STRAY = f",.;:：-/!?*_~\ufe0f{STOPS}{PAUSES}{OPENERS}"
_NEGATED = re.compile(r"\b\w+n['’]t\b", re.IGNORECASE)


class _Run(NamedTuple):
    span: Span
    peak: float


def encode_tags(tokens: Tokens, targets: Iterable[Target], exhaustive: bool) -> Array:
    """BIO tags. Where only some aspects are marked, the other tokens teach nothing."""
    tags = np.full(len(tokens.ids), IGNORED)
    if exhaustive:
        tags[slice(*tokens.content)] = OUTSIDE
    for target in targets:
        start, end = tokens.covering(target.span)
        if target.tagged:
            tags[start:end] = INSIDE
            tags[start] = BEGIN
        elif target.tagged is None:
            tags[start:end] = IGNORED
    return tags


def encode_clause_starts(tokens: Tokens, clauses: Iterable[Clause]) -> Array:
    """Return 1 for each token that starts a clause, and 0 for those that are known not to."""
    starts = np.full(len(tokens.ids), IGNORED)
    for clause in clauses:
        if clause.exact:
            first, last = tokens.covering(clause.span)
            starts[first:last] = 0
            starts[first] = 1
    return starts


def judge(tokens: Tokens, logits: Array, span: Span) -> Array:
    """Return a span's three chances. Odds are summed, so one sure token speaks for its clause."""
    odds = np.exp(logits[slice(*tokens.covering(span)), JUDGEMENTS], dtype=np.float64).sum(axis=0)
    return np.array(list(map(_chance, odds)))


def _chance(odds: float) -> float:
    return odds / (1 + odds)


def decode_clauses(
    text: str, tokens: Tokens, logits: Array, thresholds: Sequence[float]
) -> list[Clause]:
    """Return a sentence's clauses from (tokens, 4) logits. A chance under its threshold is 0."""
    starts = _word_starts(text, tokens, logits[:, CLAUSE_START] > 0)
    odds, clauses = np.exp(logits[:, JUDGEMENTS], dtype=np.float64).T.tolist(), []
    for span in cut_at(text, (tokens.offsets[token][0] for token in starts)):
        own = slice(*tokens.covering(span))
        chances = zip((_chance(sum(kind[own])) for kind in odds), thresholds, strict=True)
        praise, complaint, request = (chance * (chance > least) for chance, least in chances)
        clauses.append(Clause(*span, praise, complaint, request))
    return clauses


def words(text: str, tokens: Tokens) -> list[tuple[int, Span]]:
    """Return each word's first token and character span."""
    starts = _word_starts(text, tokens, np.ones(len(tokens.ids), dtype=bool))
    ends = (tokens.offsets[token - 1][1] for token in (*starts[1:], tokens.content[1]))
    return [(a, (tokens.offsets[a][0], end)) for a, end in zip(starts, ends, strict=True)]


def _word_starts(text: str, tokens: Tokens, chosen: Array) -> list[int]:
    """Return those of the chosen tokens that start a word."""
    first, stop = tokens.content
    return [
        token
        for token in chosen.nonzero()[0].tolist()
        if token == first or (first < token < stop and _starts_word(text, tokens, token))
    ]


def _starts_word(text: str, tokens: Tokens, index: int) -> bool:
    """SentencePiece parts words only at spaces, so "l'hôtel" or a Japanese sentence is one."""
    if tokens.words[index] != tokens.words[index - 1]:
        return True
    (before, end), (start, _) = tokens.offsets[index - 1 : index + 1]
    return before < end <= start and any(map(parts_words, text[end - 1 : start + 1]))


def _runs(text: str, tokens: Tokens, scores: Array, floor: float, begins: Array) -> list[_Run]:
    """Runs of whole words whose first token scores above `floor`; `begins` starts a new run."""
    runs: list[_Run] = []
    after = None  # the token that follows the last run
    for token in _word_starts(text, tokens, scores > floor):
        stop = token + 1
        while stop < tokens.content[1] and not _starts_word(text, tokens, stop):
            stop += 1
        start, end = tokens.offsets[token][0], tokens.offsets[stop - 1][1]
        if token == after and not begins[token]:
            runs[-1] = _Run((runs[-1].span[0], end), max(runs[-1].peak, scores[token]))
        else:
            runs.append(_Run((start, end), scores[token]))
        after = stop
    tidied = (_Run(_tidy(text, *span), peak) for span, peak in runs)
    return [run for run in tidied if any(map(str.isalnum, text[slice(*run.span)]))]


def decode_aspects(text: str, tokens: Tokens, tags: Array, threshold: float) -> list[Span]:
    """The aspect spans, from (tokens, 3) tag probabilities.

    One word must pass the threshold. Its neighbours need less, or a compound would lose a part.
    """
    floor, begins = min(threshold, _NEIGHBOUR), tags[:, BEGIN] > tags[:, INSIDE]
    runs = _runs(text, tokens, 1 - tags[:, OUTSIDE], floor, begins)
    return [span for span, peak in runs if peak > threshold]


def decode_opinions(text: str, tokens: Tokens, logits: Array) -> list[Span]:
    """One aspect's opinion spans: the likeliest, and any others that are sure."""
    runs = _runs(text, tokens, logits, 0, np.zeros(len(logits), dtype=bool))
    least = min(_SURE_OPINION, max((run.peak for run in runs), default=0))
    spans = [span for span, peak in runs if peak >= least]
    # Tokenizers cut "doesn't" in three, and a piece of it would turn the quote's meaning.
    for left, right in (word.span() for word in _NEGATED.finditer(text)):
        if touching := [span for span in spans if span[0] < right and span[1] > left]:
            whole = min(left, touching[0][0]), max(right, touching[-1][1])
            spans = sorted({*spans, whole} - (set(touching) - {whole}))
    return spans


def _tidy(text: str, start: int, end: int) -> Span:
    """Return the span without the punctuation, markup and emoji at its ends."""
    while start < end and _is_stray(text[start], ")]"):
        start += 1
    while start < end and _is_stray(text[end - 1], "(["):
        end -= 1
    return start, end


def _is_stray(char: str, brackets: str) -> bool:
    return (
        char.isspace() or char in _STRAY or char in brackets or unicodedata.category(char) == "So"
    )
