"""Sharing the workers between requests, a sentence at a time."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from threading import Lock

from arde.core.errors import ArdeError
from arde.scorers.base import NO_SCORES, Query, Scorer, Scores

# A finished lane is held back for at most this share of the time that the line takes to go round.
_HELD_SHARE = 1 / 4


class AbandonedError(Exception):
    """Nobody waits for the answer any more."""


class Workers:
    """Lanes of work stand in one line. After each step, a lane goes to the back."""

    def __init__(self, count: int, spare: int = 0) -> None:
        self.count = count
        self._pool = ThreadPoolExecutor(count + spare, "worker")
        self._lock = Lock()
        self._lanes = 0
        self._finished: list[tuple[Future[None], BaseException | None]] = []
        self._steps_held = 0

    @property
    def busy(self) -> bool:
        return self._lanes >= self.count

    def start(self, step: Callable[[], bool]) -> Future[None]:
        """Return a lane that calls `step` until it returns False or raises."""
        lane: Future[None] = Future()
        lane.set_running_or_notify_cancel()  # only its steps can end it
        with self._lock:
            self._lanes += 1
        self._pool.submit(self._take_turn, step, lane)
        return lane

    def _take_turn(self, step: Callable[[], bool], lane: Future[None]) -> None:
        try:
            if step():
                self._pool.submit(self._take_turn, step, lane)
                self._report([])
            else:
                self._report([(lane, None)])
        except BaseException as error:  # noqa: BLE001  (raised where the lane is awaited)
            self._report([(lane, error)])

    def _report(self, finished: list[tuple[Future[None], BaseException | None]]) -> None:
        """Count a step. When the line is long, finished lanes are reported in groups.

        The model's weights flush the processor's caches, so replies cost less when sent together.
        """
        with self._lock:
            self._lanes -= len(finished)
            self._finished += finished
            self._steps_held += 1
            if self._steps_held < _HELD_SHARE * self._lanes:
                return
            finished, self._finished, self._steps_held = self._finished, [], 0
        for lane, error in finished:
            if error:
                lane.set_exception(error)
            else:
                lane.set_result(None)


class SharingScorer(Scorer):
    """One request's use of the model: every worker while it is alone, and turns when it is not.

    `workers` is None for a request that is itself running as one step.
    """

    def __init__(self, scorer: Scorer, workers: Workers | None) -> None:
        self._scorer, self._workers = scorer, workers
        self.finds_aspects = scorer.finds_aspects
        self.sees_aspect = scorer.sees_aspect
        self.window_bytes = scorer.window_bytes
        self.abandoned = False

    def check(self) -> None:
        """Raise `AbandonedError` if the request has been given up."""
        if self.abandoned:
            raise AbandonedError

    def score(self, queries: Sequence[Query]) -> list[Scores | ArdeError]:
        if self._workers is None:
            return [self._score_one(query) for query in queries]
        answers: list[Scores | ArdeError] = [NO_SCORES] * len(queries)
        left = deque(enumerate(queries))

        def step() -> bool:
            try:
                place, query = left.popleft()
            except IndexError:  # another lane took the last
                return False
            answers[place] = self._score_one(query)
            return bool(left)

        lanes = [self._workers.start(step) for _ in queries[: self._workers.count]]
        wait(lanes, return_when=FIRST_EXCEPTION)
        left.clear()
        for lane in lanes:
            lane.result()
        return answers

    def _score_one(self, query: Query) -> Scores | ArdeError:
        self.check()
        [answer] = self._scorer.score([query])
        return answer
