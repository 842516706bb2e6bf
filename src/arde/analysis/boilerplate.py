"""Sentences that a form, a template or a company adds to many rows.

Repeating is not enough, as many customers word a complaint alike. The sentence must also stand at
an end of the text, and be in a business's voice, under a signature, or a rule in most rows.
"""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from arde.core.record import LeftOut, Reason
from arde.core.types import Span
from arde.text.own_words import tidied
from arde.text.own_words.pieces import FIRST_PERSON, Piece, sentences_of
from arde.text.own_words.signatures import POSTSCRIPT

_LEAST_TEXTS = 3  # different texts, so that a review which was exported twice counts once
_NEARLY_ALL, _LEAST_OF_ALL = 0.8, 8
_LEAST_WORDS, _LINE_WORDS, _PARAGRAPH_WORDS = 2, 10, 20
_CHARS = 600
_BUSINESS = re.compile(
    r"\bthis (?:review|feedback|message|e-?mail|ticket|form|survey|mailbox|inbox|call|chat|request)"
    r" (?:was|is|has been|may be|will be) (?:\w+ ){0,2}?"
    r"(?:collected|submitted|sent|generated|created|monitored|recorded|translated|posted|closed)"
    r"|\b(?:automated|automatic|auto-generated) (?:message|e-?mail|reply|response|notification)\W*$"
    r"|^\W*(?:(?:feedback|review|complaint|ticket) )?(?:submitted|posted|sent|received|logged)"
    r" (?:via|through|using) (?!.*(?:n't|\b(?:is|are|was|never|not|no|but|and)\b))"
    r"|^\W*(?:originally posted|translated by|powered by|all rights reserved|copyright|©)"
    r"|^\W*(?:please )?do not (?:reply|respond|include|share|send)\b.*\b(?:this|card|password)"
    r"|^\W*thank(?:s| you) for (?:contacting|reaching|choosing|shopping|completing)"
    r"|^\W*we(?:'re| are)? (?:\w+ )?(?:sorry (?:for|to hear|(?:that |if )?you)|apologi[sz]e"
    r"|regret any|aim to|value your|experiencing (?:\w+ ){0,2}high\w* (?:\w+ )?(?:volume|demand))"
    r"|^\W*we (?:\w+ ){0,2}(?:accept no|not (?:responsible|liable)|(?:respond|reply|get back) )"
    r"|\bour (?:team|agents?|(?:phone )?lines|opening hours|privacy|terms|help cent|newsletter)"
    r"(?!.*\b(?:can't|cannot|was|were|lost|your)\b).*\b(?:you|busy|policy|apply|respond|reply)\b"
    r"|^\W*(?:if you (?:are (?:\w+ )?(?:unhappy|dissatisfied|not satisfied)|have any|need)"
    r"|to (?:unsubscribe|report|complain)|for (?:urgent|more|further))\b.*"
    r"\b(?:contact|call|click|visit|reply|email|our|us)\b"
    r"|^\W*your (?:ticket|request|case|feedback|call)\b.{0,20} (?:has been (?:received|logged)"
    r"|is important)|^\W*(?:follow|find|like) us on|^\W*(?:click here|terms and conditions apply)",
    re.IGNORECASE,
)
_PROMPT = re.compile(
    r"(?:what|how|which|(?:please )?(?:describe|tell us|explain))\b.*[?:]$", re.IGNORECASE
)
# A customer who pastes an error message introduces it.
_REPORTS = re.compile(
    r"\b(?:says?|said|shows?|reads|error|message)\b[^.]{0,20}:$|\b(?:says|this error)\W*$",
    re.IGNORECASE,
)
# A notice says what may or must happen, where a complaint says what did.
_RULING = re.compile(
    r"\b(?:may|must|(?:will|can) ?(?:not )?be|please (?:note|allow|keep|be|quote)|note:|notice"
    r"|policy|terms|subject to|customers)(?!\w)",
    re.IGNORECASE,
)


def _key(column: str, text: str) -> bytes:
    """Return what a text shares with itself in another case, or with another date or number."""
    words = " ".join(re.sub(r"\d+", "0", text).casefold().split())
    return hashlib.blake2b(ascii((column, words)).encode(), digest_size=8).digest()


class SentenceCounts:
    """In how many different texts of its column each sentence stands. It is kept on disk."""

    def __init__(self, texts: Iterable[tuple[str, str]]) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE seen (sentence, text)")
        self._db.executemany("INSERT INTO seen VALUES (?, ?)", _sightings(texts))
        self._db.execute("CREATE TABLE repeated (sentence PRIMARY KEY, texts) WITHOUT ROWID")
        self._db.execute(
            "INSERT INTO repeated SELECT sentence, count(DISTINCT text) AS n FROM seen "
            "GROUP BY sentence HAVING n >= ?",
            [_LEAST_TEXTS],
        )

    def count(self, column: str, sentence: str) -> int:
        """Return 0 for a rare sentence. The empty sentence is in every text."""
        query = "SELECT texts FROM repeated WHERE sentence = ?"
        found = self._db.execute(query, [_key(column, sentence)]).fetchone()
        return int(found[0]) if found else 0

    def close(self) -> None:
        self._db.close()


def _sightings(texts: Iterable[tuple[str, str]]) -> Iterator[tuple[bytes, bytes]]:
    for column, text in texts:
        if sentences := {sentence.text for sentence in sentences_of(tidied(text))}:
            whole = _key(column, text)
            long = (sentence for sentence in sentences if sentence.count(" ") >= _LEAST_WORDS - 1)
            yield from ((_key(column, sentence), whole) for sentence in ("", *long))


def boilerplate(
    counts: SentenceCounts, column: str, text: str, left_out: Sequence[LeftOut]
) -> Iterator[Span]:
    """Yield the boilerplate in what remains of a text, given what is left out already."""
    sentences = sentences_of(text)
    nearly_all = max(_LEAST_OF_ALL, _NEARLY_ALL * counts.count(column, ""))

    def is_repeated(sentence: Piece) -> bool:
        return counts.count(column, sentence.text) > 0 and not FIRST_PERSON.search(sentence.text)

    def is_everywhere(sentence: Piece) -> bool:
        return counts.count(column, sentence.text) >= nearly_all

    pasted = next((s.end for s in sentences if _REPORTS.search(s.text[-_CHARS:])), len(text))
    signed = min((p.end for p in left_out if p.reason is Reason.SIGNATURE), default=len(text))
    head = list(takewhile(is_repeated, sentences))
    tail = list(takewhile(is_repeated, reversed(sentences[len(head) :])))[::-1]
    for line in (*_lines(head), *_lines(tail)):
        is_signed = line[0].start > signed and not POSTSCRIPT.match(line[0].text)
        if line[0].start > pasted and not is_signed:
            continue
        said = " ".join(sentence.text for sentence in line)[:_CHARS]
        is_ruling, words = _RULING.search(said) is not None, len(said.split())
        spoken = [
            sentence
            for sentence in line
            if _BUSINESS.search(sentence.text[:_CHARS])
            or (_RULING.search(sentence.text) and is_everywhere(sentence))
        ]
        # Below the customer's words, a line of its own is left out whole.
        is_whole = (line[0].breaks and line[0] is not sentences[0]) and (
            spoken[:1] == line[:1]
            or (words >= _PARAGRAPH_WORDS and is_ruling)
            or (words >= _LINE_WORDS and all(map(is_everywhere, line)))
        )
        yield from (sentence.span for sentence in (line if is_signed or is_whole else spoken))
    for sentence in sentences[:-1]:
        is_prompt = sentence.breaks and _PROMPT.match(sentence.text[:_CHARS])
        if is_prompt and is_repeated(sentence) and is_everywhere(sentence):
            yield sentence.span


def _lines(sentences: Sequence[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for sentence in sentences:
        if sentence.breaks or not lines:
            lines.append([])
        lines[-1].append(sentence)
    return lines
