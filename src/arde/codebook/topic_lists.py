"""Topics as plain lists of words, in a TOML file or a mapping, read as a codebook."""

from collections.abc import Mapping

import msgspec

from arde.codebook.book import Codebook
from arde.codebook.entries import OTHER, Options, Problem, Theme
from arde.core.errors import ArdeError, shorten
from arde.tables.table import list_names
from arde.text.terms import fold_term

FORM = 'Topics take one line each, such as: staff = ["waiter", "manager"]'


class _Options(msgspec.Struct, forbid_unknown_fields=True):
    general: list[str] = []
    ignore: list[str] = []
    subjects: list[str] = []
    threshold: float | None = None
    names_count: bool = True  # false where arde wrote the lists, and not a person


def codebook_of_lists(content: object, where: str) -> Codebook:
    if not isinstance(content, Mapping):
        raise ArdeError(f"{where} names no topics. {FORM}")
    # Only a table is a section, so a topic may still be called "options".
    sections = {
        name: content[name]
        for name in ("topics", "options", "problems")
        if isinstance(content.get(name), Mapping)
    }
    loose = {name: value for name, value in content.items() if name not in sections}
    topics = _lists({**loose, **sections.get("topics", {})}, where, "topic")
    if not topics:
        raise ArdeError(f"{where} names no topics. {FORM}")
    owners = _owners(topics, where)
    options = _options(sections.get("options", {}), list(topics), where)
    book = Codebook(options=Options(threshold=options.threshold, subjects=options.subjects))
    for name, words in topics.items():
        theme = Theme(name=name, general=name in options.general, ignore=name in options.ignore)
        if options.names_count or not words:
            # A topic's name gives way to the same word listed anywhere.
            theme.keywords = words + [name] * (fold_term(name) not in owners or not words)
        else:
            theme.examples = words
        book.themes[book.free_id(name)] = theme
    for name, examples in _lists(sections.get("problems", {}), where, "problem").items():
        book.problems[book.free_id(name)] = Problem(name=name, examples=examples or [name])
    if book.problems:
        _give_parents(book)
    return book


def _give_parents(book: Codebook) -> None:
    """Put each problem under the theme nearest to its examples, as these files name no parent."""
    from arde.codebook.embeddings import Embeddings
    from arde.codebook.encoder import english_encoder, unit

    embeddings = Embeddings(english_encoder(), book.options.subjects, threads=None)
    centres = {
        id: unit(embeddings.of_texts(theme.keywords + theme.examples).topic.sum(axis=0))
        for id, theme in book.themes.items()
        if not theme.general
    }
    for problem in book.problems.values():
        own = embeddings.of_texts(problem.examples).topic.sum(axis=0)
        problem.theme = max(centres, key=lambda id: centres[id] @ own, default=OTHER)


def _owners(topics: Mapping[str, list[str]], where: str) -> dict[str, str]:
    owners: dict[str, str] = {}
    for name, words in topics.items():
        for word in words:
            owner = owners.setdefault(fold_term(word), name)
            if owner != name:
                raise ArdeError(
                    f"{where}: {word!r} is listed under both {owner!r} and {name!r}. Keep one."
                )
    return owners


def _lists(table: Mapping[object, object], where: str, kind: str) -> dict[str, list[str]]:
    lists = {}
    for name, words in table.items():
        if not (
            isinstance(name, str)
            and name.strip()
            and isinstance(words, list | tuple | set)
            and all(isinstance(word, str) and word.strip() for word in words)
        ):
            raise ArdeError(
                f"{where}: the {kind} {shorten(name)} is not a list of words. {FORM}. A codebook "
                "starts with its line `format = …`."
            )
        lists[name] = sorted(words) if isinstance(words, set) else list(words)
    return lists


def _options(table: object, names: list[str], where: str) -> _Options:
    try:
        options = msgspec.convert(table, _Options)
    except msgspec.ValidationError as error:
        raise ArdeError(
            f"{where}, under [options]: {error}. It takes the lists general, ignore and subjects, "
            "the number threshold, and true or false for names_count. Topics go above it."
        ) from None
    for name in [*options.general, *options.ignore]:
        if name not in names:
            raise ArdeError(
                f"{where}: [options] names {shorten(name)}, which is not a topic. Remove it, or "
                f"change it to one of: {list_names(names)}."
            )
    if options.threshold is not None and not 0 <= options.threshold <= 1:
        raise ArdeError(f"{where}: threshold is {options.threshold}. Give a number from 0 to 1.")
    return options
