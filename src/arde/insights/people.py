"""Which rows are copies of another, and which columns name a row's author."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from arde.core.record import Record
from arde.insights.settings import Settings
from arde.tables.table import FILE_COLUMN, cell_text, name_key, name_words
from arde.text.cleaning import clean
from arde.text.personal import MASK, mask
from arde.text.personal.names import is_alias

# Many people write "Great app". Few share a sentence, and none a paragraph and every other cell.
SENTENCE_WORDS, _PARAGRAPH_WORDS = 5, 15
# Ids that this many rows share with a different review are a product's, or restart in each file.
_CLASHES, _CLASH_SHARE = 5, 0.1
_ROWS_OF_A_THING = 20  # a bare "name" that so many rows share, on average, is a product's

_REVIEW = (
    "(?:review|comment|feedback|response|respondent|submission|rating|recommendation|tweet|post"
    "|message|ticket|case|conversation|survey response|entry|record)s?"
)
_AUTHOR = (
    "(?:author|reviewer|user|customer|client|guest|patient|member|respondent|requester|contact"
    "|buyer|consumer|passenger|sender|profile)"
)
# The more specific come first: a bare "id" may only count the rows of one export.
_IDS = (
    re.compile(rf"(?:.* )?{_REVIEW} ?(?:id|uuid|guid|number|no|ref|reference|url|link)"),
    re.compile(r"(?:data )?(?:id|uuid|guid|id str)|ticket"),
)
_AUTHOR_NAME = re.compile(
    rf"(?:.* )?(?:{_AUTHOR}(?: s)?(?: ?name)?|(?:first|last|full|given|family|sur|fore|nick"
    r"|display|screen|your) ?name)(?: label)?|(?:written|reviewed|submitted) by"
    r"|vorname|nachname|prénom|apellidos?|auteur|autor"
)
_BARE_NAME = re.compile("name|nom|nombre|nome|naam")
_CONTACT = re.compile(rf"(?:.* )?(?:{_AUTHOR} ?id|e ?mail(?: address)?)")
_FILE = re.compile(rf"{FILE_COLUMN}(?: \d+)?")
_OF_THE_EXPORT = re.compile(r"index|unnamed 0|page|(?:scraped|exported|crawled|fetched)(?: \w+)?")
_SECONDS = re.compile(r"\d:(?![03]0:00)\d\d:\d\d")  # a round time may be a shifted midnight
_NO_ID = re.compile(r"\D{0,7}|[\d.,]+E\+\d+")  # the last is a long number that Excel rounded


class People(NamedTuple):
    copies: frozenset[int]  # by place among the rows, from 0
    name_columns: frozenset[str]
    firsts: dict[int, int]  # for a counted row that follows a copy of itself, the first one
    checksum: bytes  # of all that they wrote

    def masked(self, text: str, record: Record) -> str:
        """Return a text cleaned and masked, also of what the record's cells call its author."""
        return mask(clean(text), self.names(record))

    def names(self, record: Record) -> list[str]:
        cells = (cell for column, cell in record.fields.items() if column in self.name_columns)
        return [clean(cell_text(cell)) for cell in cells]

    def masked_cell(self, cell: str, column: str | None) -> str:
        return MASK * len(cell) if column in self.name_columns else mask(cell)


class _Row(NamedTuple):
    id: tuple[int, bytes] | None  # its pattern in _IDS, and its value
    said: bytes  # its text or, with none, its date and rating
    cells: bytes  # its text and all its cells
    file: str
    words: int
    is_dated: bool
    is_singular: bool  # nobody else would have the same cells
    failed: bool


def fingerprint(*parts: object) -> bytes:
    return hashlib.blake2b(ascii(parts).encode(), digest_size=12).digest()


def rows_of(records: Iterable[Record]) -> Iterator[list[Record]]:
    """Yield each row's records, one for each text column."""
    person: list[Record] = []
    for record in records:
        if person and (
            record.row != person[0].row or record.text_column in (r.text_column for r in person)
        ):
            yield person
            person = []
        person.append(record)
    if person:
        yield person


def find_people(records: Iterable[Record], settings: Settings) -> People:
    """Judge from all the rows at once, so that their order changes nothing."""
    rows: list[_Row] = []
    columns: set[str] = set()
    bare_names: dict[str, Counter[int]] = defaultdict(Counter)
    for person in rows_of(records):
        fields = person[0].fields.items()
        filled = {column: text for column, cell in fields if (text := cell_text(cell).strip())}
        rows.append(_row(person, filled, settings))
        columns.update(filled)
        for column, text in filled.items():
            if _role(column).is_bare_name and not is_alias(text):
                bare_names[column][hash(text)] += 1
    named = {column for column in columns if _role(column).is_author_name}
    bare = {c for c, seen in bare_names.items() if seen.total() < _ROWS_OF_A_THING * len(seen)}
    copies, firsts = _copies(rows)
    checksum = hashlib.sha256(b"".join(row.said for row in rows)).digest()
    return People(copies, frozenset(named | bare), firsts, checksum)


@dataclass(frozen=True)
class _Role:
    """What a column's name says of its cells."""

    key: str
    id_rank: int | None
    is_author_name: bool
    is_bare_name: bool
    is_contact: bool
    is_file: bool
    is_of_the_export: bool


@lru_cache(maxsize=4096)
def _role(column: str) -> _Role:
    words = name_words(column)
    return _Role(
        key=name_key(column),
        id_rank=next((rank for rank, id in enumerate(_IDS) if id.fullmatch(words)), None),
        is_author_name=bool(_AUTHOR_NAME.fullmatch(words))
        and (len(words.split()) <= 3 or words.endswith("name")),
        is_bare_name=bool(_BARE_NAME.fullmatch(words)),
        is_contact=bool(_CONTACT.fullmatch(words)),
        is_file=bool(_FILE.fullmatch(words)),
        is_of_the_export=bool(_FILE.fullmatch(words) or _OF_THE_EXPORT.fullmatch(words)),
    )


def _row(person: Sequence[Record], filled: dict[str, str], settings: Settings) -> _Row:
    texts = sorted(record.text.casefold().split() for record in person if record.answered)
    cells = [(_role(column), text) for column, text in filled.items()]
    ids = [
        (role.id_rank, fingerprint(text.removesuffix(".0").lstrip("0")))
        for role, text in cells
        if role.id_rank is not None and not _NO_ID.fullmatch(text)
    ]
    date, rating = (filled.get(c or "", "") for c in (settings.date_column, settings.rating_column))
    words = sum(map(len, texts))
    has_author = any(
        (role.is_contact or (role.is_author_name and (date or not text.isalpha())))
        and not is_alias(text)
        for role, text in cells
    )
    return _Row(
        id=min(ids, default=None),
        said=fingerprint(texts or (date, rating)),
        cells=fingerprint(texts, sorted((r.key, t) for r, t in cells if not r.is_of_the_export)),
        file="\n".join(text for role, text in cells if role.is_file),
        words=words,
        is_dated=bool(date),
        is_singular=words >= _PARAGRAPH_WORDS or has_author or bool(_SECONDS.search(date)),
        failed=any(record.error for record in person),
    )


def _copies(rows: Sequence[_Row]) -> tuple[frozenset[int], dict[int, int]]:
    kept: dict[object, int] = {}
    first: dict[object, int] = {}
    for place, key in enumerate(_identities(rows)):
        first.setdefault(key, place)
        # Copies may differ in a rating or a file, so their content chooses, and not their order.
        kept[key] = min(
            kept.get(key, place), place, key=lambda p: (rows[p].failed, rows[p].file, rows[p].cells)
        )
    firsts = {place: first[key] for key, place in kept.items() if place != first[key]}
    return frozenset(range(len(rows))).difference(kept.values()), firsts


def _identities(rows: Sequence[_Row]) -> Iterator[object]:
    """Yield for each row a key that only its copies share."""
    ids = len({row.id for row in rows if row.id})
    reviews = len({(row.id, row.said) for row in rows if row.id})
    ids_identify = reviews - ids < max(_CLASHES, _CLASH_SHARE * reviews)
    ids_restart = reviews <= ids * len({row.file for row in rows})
    overlapping = _overlapping_files(rows)
    in_file: Counter[tuple[str, bytes]] = Counter()
    for place, row in enumerate(rows):
        if row.id and ids_identify:
            yield row.id[1], row.said
        elif row.is_singular or (row.id and ids_restart):
            yield row.cells
        elif row.file in overlapping and (row.is_dated or row.words >= SENTENCE_WORDS):
            # Two people who wrote "Great app" on one day are in both exports, and stay two.
            in_file[row.file, row.cells] += 1
            yield row.cells, in_file[row.file, row.cells]
        else:
            yield place


def _overlapping_files(rows: Sequence[_Row]) -> set[str]:
    """Return the files that share with another a row which two people would not both write."""
    files: dict[bytes, set[str]] = defaultdict(set)
    for row in rows:
        if row.file and (row.is_singular or (row.is_dated and row.words >= SENTENCE_WORDS)):
            files[row.cells].add(row.file)
    return {file for holders in files.values() if len(holders) > 1 for file in holders}
