"""Following a job from outside, and stopping it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from threading import Event

from arde.core.errors import ArdeError


class Stage(StrEnum):
    ANALYSING = "Analysing"
    CODING = "Asking the language model"
    EMBEDDING = "Reading the findings"
    GROUPING = "Finding themes and problems"
    WRITING = "Writing"


class CancelledError(ArdeError):
    """The job was stopped on request. What it had analysed can be resumed."""


@dataclass(frozen=True)
class Monitor:
    """`progress` is told the stage, the share of it that is done if that is known, and a note."""

    progress: Callable[[Stage, float | None, str], None] | None = None
    cancel: Event = field(default_factory=Event)

    def tell(self, stage: Stage, done: float | None = None, note: str = "") -> None:
        if self.cancel.is_set():
            raise CancelledError("The run was cancelled.")
        if self.progress:
            self.progress(stage, done, note)
