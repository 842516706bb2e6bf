"""Why a request is refused, in words that speak of the screen."""

import re
import sqlite3

from arde.app.api import Refusal, RefusalCode
from arde.core.errors import ArdeError

STATUS: dict[RefusalCode, int] = {
    "invalid": 400,
    "forbidden": 403,
    "missing": 404,
    "stale": 409,
    "busy": 409,
    "too_large": 413,
    "failed": 500,
}
# What takes the place of a sentence that names a flag of the command line.
_REMEDIES = {
    "text-column": "Choose the column that holds the reviews.",
    "header-row": "Check the header row in the settings.",
    "sheet": "Check the sheet in the settings.",
    "encoding": "Choose its encoding in the settings, or save it as UTF-8.",
    "date-column": "Choose the date column in the settings.",
    "date-order": "Choose the order of day and month in the settings.",
    "rating-column": "Choose the rating column in the settings.",
    "rating-scale": "Choose the rating's column and scale in the settings.",
    "by": "Choose the group column in the settings.",
    "model": "Remove their file, and add it again with the multilingual model.",
}
_FLAG = re.compile(rf"(?<![\w-])--({'|'.join(_REMEDIES)})\b")
_ASIDE = re.compile(r" \(see --[a-z-]+\)")
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


class RefusedError(ArdeError):
    def __init__(self, code: RefusalCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def for_screen(message: str, *, remedy: bool = True) -> str:
    """Return a library's message with no flag in it."""
    cause, *rest = _BETWEEN_SENTENCES.split(_ASIDE.sub("", message))
    said = [_FLAG.sub(lambda flag: f"the {flag[1].replace('-', ' ')}", cause)]
    for sentence in rest:
        if flag := _FLAG.search(sentence):
            return " ".join([*said, _REMEDIES[flag[1]]] if remedy else said)
        said.append(sentence)
    return " ".join(said)


def refusal_of(error: Exception) -> Refusal:
    if isinstance(error, RefusedError):
        return Refusal(str(error), error.code)
    if isinstance(error, ArdeError):
        return Refusal(for_screen(str(error)), "invalid")
    if isinstance(error, OSError | sqlite3.Error):
        cause = getattr(error, "strerror", None) or error
        remedy = "Check the free space, and your rights to the projects' folder."
        return Refusal(f"The project could not be read or saved: {cause}. {remedy}", "failed")
    return Refusal("Something went wrong in arde. The window that started it says what.", "failed")
