"""Reading the user's topics from a mapping, a TOML file or a table of coded reviews."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

import msgspec

from arde.core.errors import ArdeError, shorten
from arde.core.files import check_file
from arde.tables import ReadOptions, open_table
from arde.tables.decoding import decode
from arde.tables.table import cell_text, find_column, group_key, list_names
from arde.text.terms import fold_term
from arde.topics.topic_set import UNCODED, TopicSet

MAX_CODED_ROWS = 20_000
MAX_CODED_TOPICS = 300
_TABLES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".parquet"}
_FORM = 'Write one line for each topic, such as: staff = ["waiter", "manager"]'
_CODED_FORM = "Save coded reviews with the columns 'text' and 'topic', and a row for each pair."


class _Options(msgspec.Struct, forbid_unknown_fields=True):
    general: list[str] = []
    ignore: list[str] = []
    subjects: list[str] = []
    threshold: float | None = None
    names_count: bool = True


def read_topics(source: object) -> TopicSet:
    """Return the topics of a mapping, a TOML file or a coded table, checked."""
    if isinstance(source, TopicSet):
        return source
    if not isinstance(source, str | os.PathLike):
        return _checked(source, "topics")
    path = Path(source)
    return read_coded(path) if path.suffix.lower() in _TABLES else _checked(_toml(path), str(path))


def _toml(path: Path) -> object:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except OSError as error:
        raise ArdeError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except (ValueError, RecursionError) as error:
        raise ArdeError(f"{path} is not valid TOML: {error}. {_FORM}") from None


def _checked(content: object, where: str) -> TopicSet:
    if not isinstance(content, Mapping):
        raise ArdeError(f"{where} names no topics. {_FORM}")
    # Only a table is a section, so a topic may still be called "options".
    sections = {
        name: content[name]
        for name in ("topics", "options", "problems")
        if isinstance(content.get(name), Mapping)
    }
    loose = {name: value for name, value in content.items() if name not in sections}
    examples = _lists({**loose, **sections.get("topics", {})}, where, "topic")
    if not examples:
        raise ArdeError(f"{where} names no topics. {_FORM}")
    owners: dict[str, str] = {}
    for name, words in examples.items():
        for word in words:
            owner = owners.setdefault(fold_term(word), name)
            if owner != name:
                raise ArdeError(
                    f"{where}: {word!r} is listed under both {owner!r} and {name!r}. Keep one."
                )
    options = _options(sections.get("options", {}), list(examples), where)
    listed = _lists(sections.get("problems", {}), where, "problem")
    problems = {name: texts or [name] for name, texts in listed.items()}
    return TopicSet(examples=examples, problems=problems, **msgspec.structs.asdict(options))


def _lists(table: Mapping[object, object], where: str, kind: str) -> dict[str, list[str]]:
    lists = {}
    for name, words in table.items():
        if not (
            isinstance(name, str)
            and name.strip()
            and isinstance(words, list | tuple | set)
            and all(isinstance(word, str) and word.strip() for word in words)
        ):
            raise ArdeError(f"{where}: the {kind} {shorten(name)} is not a list of words. {_FORM}")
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


def read_coded(path: Path) -> TopicSet:
    """Return a table of `text` and `topic`, with a row for each pair. A blank topic is none."""
    examples: dict[str, dict[str, None]] = {}
    spellings: dict[str, str] = {}
    for count, (text, topic) in enumerate(_coded_pairs(path), 1):
        examples.setdefault(spellings.setdefault(group_key(topic), topic), {})[text] = None
        if count > MAX_CODED_ROWS or len(examples) > MAX_CODED_TOPICS:
            raise ArdeError(
                f"{path} has over {MAX_CODED_ROWS:,} rows or {MAX_CODED_TOPICS} topics. Keep "
                "a few hundred rows for each topic, and one topic in each row."
            )
    if not examples.keys() - {UNCODED}:
        raise ArdeError(f"{path} has no row with a topic. {_CODED_FORM}")
    return TopicSet(examples={name: list(texts) for name, texts in examples.items()}, coded=True)


def _coded_pairs(path: Path) -> Iterator[tuple[str, str]]:
    check_file(path)
    with ExitStack() as stack:
        try:
            table = stack.enter_context(open_table(str(path), ReadOptions(text_column="text")))
            topic_column = find_column(table.columns, "topic", str(path), "")
        except ArdeError as error:  # its remedy is a flag, which would apply to the reviews' file
            cause = str(error).rsplit(". ", 1)[0]
            raise ArdeError(f"{cause}. {_CODED_FORM}") from None
        for row in table.rows:
            if row.error:
                raise ArdeError(f"{path}, {row.place}: {row.error}")
            text = cell_text(row.values.get(table.text_columns[0]))
            topic = cell_text(row.values.get(topic_column)).strip()
            if text.strip():
                yield text, topic
            elif topic:
                raise ArdeError(f"{path}, {row.place} has a topic but no text. {_CODED_FORM}")
