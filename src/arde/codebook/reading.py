"""Reading a codebook's file, with a warning for each edit that cannot be honoured."""

import logging
import os
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

import msgspec

from arde.codebook.book import Codebook
from arde.codebook.coded_table import TABLE_SUFFIXES, codebook_of_table
from arde.codebook.decisions import Decisions
from arde.codebook.entries import OTHER, Coding, Entry, Options, Problem, Theme
from arde.codebook.segments import pin_key
from arde.codebook.topic_lists import FORM, codebook_of_lists
from arde.core.errors import ArdeError, shorten
from arde.tables.decoding import decode

log = logging.getLogger(__name__)

FORMAT = 2  # plain lists of topics have no number
_Table = TypeVar("_Table", Theme, Problem, Options, Coding)


def read_codebook(source: object) -> Codebook:
    if not isinstance(source, str | os.PathLike):
        return codebook_of_lists(source, "topics")
    path = Path(source)
    if path.suffix.lower() in TABLE_SUFFIXES:
        return codebook_of_table(path)
    try:
        text = decode(path.read_bytes())
        content = tomllib.loads(text)
    except OSError as error:
        raise ArdeError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise ArdeError(f"{path} is not valid TOML: {error}. Correct that line. {FORM}") from None
    # A topic may itself be called "format".
    numbered = type(content.get("format")) is int
    book = (_checked if numbered else codebook_of_lists)(content, str(path))
    book.source = text
    return book


def _checked(content: Mapping[str, object], where: str) -> Codebook:
    if content["format"] != FORMAT:
        raise ArdeError(
            f"{where} has codebook format {content['format']}, and this version of arde reads "
            f"format {FORMAT}. Upgrade arde."
        )
    _warn_of_unknown(content, ("format", "options", "themes", "problems", "coding"), where)
    book = Codebook(
        themes=_entries(content, "themes", Theme, where),
        problems=_entries(content, "problems", Problem, where),
        options=_converted(content.get("options", {}), Options, f"{where}, [options]"),
        coding=_converted(content.get("coding", {}), Coding, f"{where}, [coding]"),
    )
    Decisions.of(book, where)
    for id in book.themes.keys() & {OTHER, *book.problems}:
        raise ArdeError(f"{where}: the id {id!r} is used twice. Give the newer entry another.")
    _check_merges(book.themes, "theme", where)
    _check_merges(book.problems, "problem", where)
    for theme in book.themes.values():
        if not (theme.is_own or theme.examples):
            theme.keywords = [theme.name]
    for id, problem in book.problems.items():
        _check_problem(book, problem, f"{where}, [problems.{id}]")
    _check_pins(book, where)
    return book


def _entries(
    content: Mapping[str, object], section: str, kind: type[_Table], where: str
) -> dict[str, _Table]:
    tables = content.get(section, {})
    if not isinstance(tables, Mapping):
        raise ArdeError(f"{where}: write each of the {section} under a line [{section}.ID].")
    return {
        id: _converted(
            {"name": id.replace("-", " ")} | table if isinstance(table, dict) else table,
            kind,
            f"{where}, [{section}.{id}]",
        )
        for id, table in tables.items()
    }


def _converted(table: object, kind: type[_Table], where: str) -> _Table:
    try:
        made = msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise ArdeError(f"{where}: {error}. Correct it, or remove that line.") from None
    assert isinstance(table, Mapping)
    _warn_of_unknown(table, kind.__struct_fields__, where)
    return made


def _warn_of_unknown(table: Mapping[str, object], known: tuple[str, ...], where: str) -> None:
    for key in table:
        if key not in known:
            meant = get_close_matches(key, known, 1)
            remedy = f"Write {meant[0]!r}." if meant else f"The keys are: {', '.join(known)}."
            log.warning("%s: the key %s has no effect. %s", where, shorten(key), remedy)


def _check_merges(entries: Mapping[str, Entry], kind: str, where: str) -> None:
    for id, entry in entries.items():
        path, target = [id], entry.merged_into
        while target is not None and target in entries and target not in path:
            path.append(target)
            target = entries[target].merged_into
        if entry.merged_into and (entry.merged_into not in entries or target == id):
            log.warning(
                "%s: %r is not merged, as %r is no %s's id or leads back to it. Correct its "
                "merged_into.",
                *(where, id, entry.merged_into, kind),
            )
            entry.merged_into = None
        elif entry.merged_into and entry.ignore:
            log.warning(
                "%s: %r is not ignored, as it is merged into %r. Remove its merged_into.",
                *(where, id, entry.merged_into),
            )


def _check_problem(book: Codebook, problem: Problem, where: str) -> None:
    named = {theme.name: id for id, theme in book.themes.items()}
    if problem.theme not in (OTHER, *book.themes):
        if problem.theme not in named:
            log.warning(
                "%s: there is no theme %s, so it stands under %s. Give a theme's id.",
                *(where, shorten(problem.theme), OTHER),
            )
        problem.theme = named.get(problem.theme, OTHER)
    if problem.within not in (None, OTHER, *book.themes):
        log.warning(
            "%s: there is no theme %s, so it takes findings of any. Remove its line `within`.",
            *(where, shorten(problem.within)),
        )
        problem.within = None
    if problem.split_from not in (
        None,
        *takewhile(lambda id: book.problems[id] is not problem, book.problems),
    ):
        log.warning(
            "%s: no problem %s stands above it, so it takes findings of any. Remove its line "
            "`split_from`.",
            *(where, shorten(problem.split_from)),
        )
        problem.split_from = None
    if not (problem.prototype or problem.pins):
        problem.examples = [problem.name]


def _check_pins(book: Codebook, where: str) -> None:
    owners: dict[str, str] = {}
    holders: list[tuple[str, Problem | Options]]
    holders = [*book.problems.items(), ("options", book.options)]
    for id, holder in holders:
        for pin in list(holder.pins):
            owner = owners.setdefault(pin_key(pin), id)
            if owner != id:
                log.warning(
                    "%s: %s is pinned under both %r and %r, and stays under the first. Keep one.",
                    *(where, shorten(pin), owner, id),
                )
                holder.pins.remove(pin)
