"""A table of reviews that a person has coded, with the columns `text` and `topic`."""

from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from arde.codebook.book import Codebook
from arde.codebook.entries import Options, Theme
from arde.core.errors import ArdeError
from arde.core.files import check_file
from arde.tables import ReadOptions, open_table
from arde.tables.table import cell_text, find_column, group_key

MAX_CODED_ROWS = 20_000
MAX_CODED_TOPICS = 300
TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".parquet"}
_CODED_FORM = "Save coded reviews with the columns 'text' and 'topic', and a row for each pair."


def codebook_of_table(path: Path) -> Codebook:
    """Return a theme for each topic. The table has a row for each pair, and a blank is no topic."""
    reviews: dict[str, dict[str, None]] = {}
    spellings: dict[str, str] = {}
    for count, (text, topic) in enumerate(_coded_pairs(path), 1):
        reviews.setdefault(spellings.setdefault(group_key(topic), topic), {})[text] = None
        if count > MAX_CODED_ROWS or len(reviews) > MAX_CODED_TOPICS:
            raise ArdeError(
                f"{path} has over {MAX_CODED_ROWS:,} rows or {MAX_CODED_TOPICS} topics. Keep "
                "a few hundred rows for each topic, and one topic in each row."
            )
    book = Codebook(options=Options(uncoded=list(reviews.pop("", ()))))
    if not reviews:
        raise ArdeError(f"{path} has no row with a topic. {_CODED_FORM}")
    for name, texts in reviews.items():
        book.themes[book.free_id(name)] = Theme(name=name, reviews=list(texts), keywords=[name])
    return book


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
