"""A run in the background, and its progress."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable

from arde.app.api import Progress
from arde.app.refusals import refusal_of
from arde.core.errors import ArdeError
from arde.text.cleaning import encodable
from arde.workflow.progress import CancelledError, Monitor, Stage

log = logging.getLogger(__name__)

_TURN = threading.Lock()  # one run at a time, as each takes every core
# Time left goes by the latest seconds alone, as a run that continues starts with a leap.
_WINDOW, _LEAST_SECONDS = 20, 3


class Runner(threading.Thread):
    """`failed` is given the message of an error."""

    def __init__(self, work: Callable[[Monitor], None], failed: Callable[[str], None]) -> None:
        super().__init__(daemon=True)
        self._work, self._failed = work, failed
        self._marks: deque[tuple[float, float]] = deque(maxlen=_WINDOW)
        self.monitor = Monitor(self._note)
        self.progress = Progress(state="running", stage="Waiting for another run")

    def run(self) -> None:
        while not _TURN.acquire(timeout=0.1):
            if self.monitor.cancel.is_set():
                return
        try:
            self.progress = Progress(state="running", stage="Starting")
            self._work(self.monitor)
        except CancelledError:
            pass
        except Exception as error:
            if not isinstance(error, ArdeError):
                log.exception("A run failed.")
            self._failed(encodable(refusal_of(error).message))
        finally:
            _TURN.release()

    def _note(self, stage: Stage, done: float | None, note: str) -> None:
        now, marks, left = time.monotonic(), self._marks, None
        if stage != self.progress.stage:
            marks.clear()
        if done is not None:
            if not marks or now - marks[-1][0] >= 1:
                marks.append((now, done))
            # The first mark may lie before the leap.
            since, before = marks[len(marks) > 1]
            if now - since >= _LEAST_SECONDS and done > before:
                left = round((1 - done) * (now - since) / (done - before))
        self.progress = Progress(
            state="running", stage=stage.value, done=done, seconds_left=left, note=note
        )
