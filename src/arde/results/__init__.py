"""Writing results in the format that a file's name asks for, and reading them back."""

import os
import traceback
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from arde.core.errors import ArdeError, require_extra
from arde.core.files import check_file, check_replaceable, replacing
from arde.core.record import Record
from arde.insights.schema import Insights
from arde.results.csv_file import read_csv, write_csv
from arde.results.flat import Layout
from arde.results.json_lines import read_json_lines, write_json_lines
from arde.results.ownership import is_own_output
from arde.results.parquet_file import read_parquet, write_parquet
from arde.results.upgrading import upgraded
from arde.results.xlsx_file import read_xlsx, write_xlsx

_FLAT_READERS = {".csv": read_csv, ".xlsx": read_xlsx, ".parquet": read_parquet}
RESULT_SUFFIXES = (".csv", ".xlsx", ".jsonl", ".parquet")


def check_output(path: Path, suffixes: Sequence[str], inputs: Iterable[Path]) -> None:
    """Fail before the work, not after it."""
    if any(given.exists() and path.exists() and path.samefile(given) for given in inputs):
        raise ArdeError(
            f"{path} is an input of this run, and would be replaced. Choose another name."
        )
    if path.suffix.lower() not in suffixes or (path.exists() and not path.is_file()):
        raise ArdeError(
            f"Cannot write {path}. Give a file name that ends in {' or '.join(suffixes)}."
        )
    if path.suffix.lower() == ".parquet":
        require_extra("parquet", "Writing Parquet")
    folder = next(parent for parent in path.resolve().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise ArdeError(f"Cannot write {path}: {folder} is not a writable folder. Choose another.")
    if path.is_file() and os.access(path, os.W_OK):
        try:
            path.open("r+b").close()
        except PermissionError:  # Windows lets nobody replace a file that Excel has open
            raise ArdeError(
                f"Cannot write {path}: another program, such as Excel, has it open. Close it there."
            ) from None


def check_own_output(path: Path) -> None:
    """Refuse to replace anything but results, a report or a picture as arde wrote them."""
    check_replaceable(path, is_own_output, "is not an output of arde, or has been changed")


def write_results(
    path: Path,
    records: Iterable[Record],
    columns: list[str],
    text_column: str,
    insights: Insights | None = None,
) -> None:
    """Write the records, which are read more than once. `path` changes only when all is written.

    A workbook also gets sheets of the `insights`.
    """
    suffix = path.suffix.lower()
    with replacing(path) as scratch:
        if suffix not in _FLAT_READERS:
            write_json_lines(scratch, records)
            return
        every = dict.fromkeys(columns)
        for record in records:  # JSON rows may bring new keys at any point
            every.update(dict.fromkeys(record.fields))
        layout = Layout(list(every), text_column)
        if suffix == ".xlsx":
            from xlsxwriter.exceptions import FileCreateError

            try:
                write_xlsx(scratch, records, layout, insights)
            except FileCreateError as error:  # how the library wraps a full disk
                traceback.clear_frames(error.args[0].__traceback__)  # closes its zip file
                raise error.args[0] from None
        else:
            (write_csv if suffix == ".csv" else write_parquet)(scratch, records, layout)


class StoredResults:
    """The records of a result file, which can be iterated again and again."""

    def __init__(self, path: Path) -> None:
        check_file(path)
        self.path = path

    def __iter__(self) -> Iterator[Record]:
        read = _FLAT_READERS.get(self.path.suffix.lower(), read_json_lines)
        return map(upgraded, read(self.path))
