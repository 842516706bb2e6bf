"""Writing a codebook as TOML, over the text that it was opened from, so that comments stay."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import Item

from arde.codebook.book import Codebook
from arde.codebook.checksum import Written, how_written, with_checksum, without_checksum
from arde.codebook.reading import FORMAT
from arde.core.files import check_replaceable, write_text
from arde.tables.decoding import decode
from arde.text.personal import mask

_HEADING = """\
# A codebook. Give it as --topics, and every file is coded the same way, so that figures compare.
# Your comments are kept. Leave the ids in [brackets] as they are. Under one, you can write:
#   name = "…"            to rename it
#   theme = "ID"          to move a problem to that theme
#   merged_into = "ID"    to count it as part of that problem or theme
#   ignore = true         to leave it out of the insights
#   pins = ["…"]          to put these clauses in this problem; under [options], in none
"""
_EDITED = "has been edited, or is not a codebook that this version of arde wrote"
_ORDER = ("name", "theme", "merged_into")  # then the other keys, with the long lists last
_CUSTOMERS_WORDS = ("reviews", "uncoded", "pins", "examples", "learnt", "rather_than")


def check_proposal(path: Path) -> None:
    """Refuse to replace anything but a codebook as a run proposed it."""
    check_replaceable(path, lambda own: how_written(own) is Written.PROPOSED, _EDITED)


def write_proposal(path: Path, book: Codebook) -> None:
    write_text(path, with_checksum(codebook_text(book), Written.PROPOSED))


def write_codebook(path: Path, book: Codebook, force: bool) -> None:
    """Write a person's codebook, but not over edits that it has never seen."""

    def is_known(own: Path) -> bool:
        return bool(how_written(own)) or decode(own.read_bytes()).split() == book.source.split()

    if not force:
        check_replaceable(path, is_known, _EDITED)
    text = codebook_text(book)
    is_unchanged = text == without_checksum(book.source)
    write_text(path, book.source if is_unchanged else with_checksum(text, Written.SAVED))


def codebook_text(book: Codebook) -> str:
    document = tomlkit.parse(without_checksum(book.source))
    if not isinstance(document.get("format"), int):
        # Lists of topics take a new form, so their comments go to the top.
        notes = "".join(f"{comment}\n" for comment in dict.fromkeys(_comments(document)))
        document = tomlkit.parse(f"{_HEADING}{notes}\nformat = {FORMAT}\n")
    _update(document.setdefault("options", tomlkit.table()), book.options)
    for section, entries in (("problems", book.problems), ("themes", book.themes)):
        if entries or section in document:
            _update_section(document.setdefault(section, tomlkit.table(True)), entries)
    if book.coding.models or "coding" in document:
        _update(document.setdefault("coding", tomlkit.table()), book.coding)
    return tomlkit.dumps(document)


def _comments(item: Any) -> Iterator[str]:
    """Yield the comments of a document's keys and tables, and those inside its lists."""
    for _, inner in item.body:
        if isinstance(inner, tomlkit.items.Whitespace | tomlkit.items.Null):
            continue
        if inner.trivia.comment:
            yield inner.trivia.comment
        if isinstance(inner, tomlkit.items.Table):
            yield from _comments(inner.value)
        elif isinstance(inner, tomlkit.items.Array):
            rest = inner.as_string()
            for string in inner:
                rest = rest.replace(string.as_string(), "", 1)
            yield from (f"#{line.partition('#')[2]}" for line in rest.splitlines() if "#" in line)


def _update_section(section: Any, entries: Mapping[str, msgspec.Struct]) -> None:
    for id in [id for id in section if id not in entries]:
        del section[id]
    for id, entry in entries.items():
        if id in section:
            _update(section[id], entry)
        else:
            _update(table := tomlkit.table(), entry)
            section[id] = table


def _update(table: Any, values: msgspec.Struct) -> None:
    """Change only the keys whose values differ, and write no default."""
    fields = sorted(
        msgspec.structs.fields(values),
        key=lambda f: (f.name not in _ORDER, f.name in _CUSTOMERS_WORDS),
    )
    for field in fields:
        key, value = field.name, msgspec.to_builtins(getattr(values, field.name))
        if key in _CUSTOMERS_WORDS:
            value = list(map(mask, value))
        if table.get(key) == value:
            continue
        if value in (field.default, []):
            table.pop(key, None)
        elif isinstance(value, list) and key in table:
            _update_list(table[key], value)
        else:
            table[key] = _item(key, value)


def _update_list(written: Any, wanted: list[str]) -> None:
    for index in reversed(range(len(written))):
        if written[index] not in wanted:
            del written[index]
    written.extend([text for text in wanted if text not in written])


def _item(key: str, value: Any) -> Item:
    if key == "decisions":
        return tomlkit.string(f"\n{value}", multiline=True)
    if isinstance(value, dict):  # on one line, so that a key added below it stays the entry's
        table = tomlkit.inline_table()
        table.update(value)
        return table
    item: Item = tomlkit.item(value)
    if isinstance(item, tomlkit.items.Array) and key in ("reviews", "uncoded", "pins"):
        item.multiline(True)
    return item
