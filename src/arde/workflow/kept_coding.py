"""The codebook that is kept beside results which a language model has coded."""

import logging
from collections.abc import Sequence
from pathlib import Path

from arde.codebook.book import Codebook
from arde.coding.settings import CoderSettings
from arde.results import StoredResults

log = logging.getLogger(__name__)


def kept_path(results: Path) -> Path:
    return results.with_name(f"{results.name}.codebook.toml")


def kept_codebook(results: Sequence[Path], coder: CoderSettings | None) -> Codebook | None:
    """Return the codebook beside these results if a model coded them, or warn that there is none.

    Of several files the fullest is used, as each month's codebook adds to the one before.
    """
    firsts = ((path, next(iter(StoredResults(path)), None)) for path in results)
    coded = [(kept_path(path), first.coder) for path, first in firsts if first and first.coder]
    if coder:  # naming another model asks for its coding
        model = str(coder.model)
        coded = [(path, own) for path, own in coded if model in own.split(", ") and path.is_file()]
    if not coded:
        return None
    books = {path: Codebook.open(path) for path, _ in coded if path.is_file()}
    if not books:
        log.warning(
            "%s coded these results, but %s is missing, so these figures are the offline "
            "grouping's. Put that file back, or give it as the topics.",
            *reversed(coded[-1]),
        )
        return None
    path = max(books, key=lambda path: len(books[path].coding.decisions))
    log.info("Using the codebook %s.", path)
    return books[path]
