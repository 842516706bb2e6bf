"""ARDE on any OpenAI-compatible endpoint."""

import logging
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from arde.core.errors import ArdeError
from arde.core.files import digest
from arde.scorers.chat import (
    CONCURRENCY,
    Chat,
    FatalError,
    NoCompletionError,
    PassingError,
    RefusedError,
    Server,
)
from arde.scorers.function import Question
from arde.scorers.prompts import STATED, prompt
from arde.scorers.replies import UnusableReplyError, from_log_probabilities, from_statement

log = logging.getLogger(__name__)

# What to ask for, best first: this many top log-probabilities, or with 0, stated probabilities.
_MODES = (20, 5, 0)
_TIMEOUT_SECONDS = 120
_MOST_FAULTS = 12  # in a row, each after its retries: then the server is down, not the row odd


class Endpoint:
    """The first row that the server answers settles the mode, so that all rows are comparable."""

    def __init__(self, chat: Chat, concurrency: int) -> None:
        self._chat, self._concurrency = chat, concurrency
        self._mode: int | None = None
        self._faults = 0
        if (mode := chat.recall("mode")) in _MODES:
            self._settle(mode)

    @classmethod
    def from_environment(cls, model: str, concurrency: int | None) -> "Endpoint":
        chat = Chat(model, Server.from_environment(), _TIMEOUT_SECONDS)
        return cls(chat, concurrency or CONCURRENCY)

    def __call__(self, questions: list[Question]) -> list[Any]:
        answers: list[Any] = []
        while self._mode is None and len(answers) < len(questions):
            answers.append(self._answer(questions[len(answers)]))
        with ThreadPoolExecutor(self._concurrency) as pool:
            return [*answers, *pool.map(self._answer, questions[len(answers) :])]

    def _answer(self, question: Question) -> list[float] | ArdeError:
        try:
            return self._probe(question) if self._mode is None else self._ask(question, self._mode)
        except FatalError:
            raise
        except PassingError as error:
            self._faults += 1
            if self._faults >= _MOST_FAULTS:
                raise FatalError(f"{self._faults} requests in a row have failed. {error}") from None
            return error
        except ArdeError as error:
            return error

    def _probe(self, question: Question) -> list[float] | ArdeError:
        for mode in _MODES:
            answer: list[float] | ArdeError
            try:
                answer = self._ask(question, mode)
            except UnusableReplyError as error:  # the model's fault, and not the mode's
                answer = error
            except RefusedError as error:
                refusal = error
                continue
            self._settle(mode)
            self._chat.remember("mode", mode)
            return answer
        raise refusal

    def _settle(self, mode: int) -> None:
        self._mode = mode
        if not mode:
            log.warning(
                "The server gives no log-probabilities, so the model is asked to state its "
                "probabilities, which are coarser."
            )

    def _ask(self, question: Question, mode: int) -> list[float]:
        content = prompt(question) if mode else prompt(question, STATED)
        name = digest([content, mode])[:32]
        if isinstance(known := self._chat.recall(name), list):
            return known
        extras = {"logprobs": True, "top_logprobs": mode} if mode else {}
        choice = self._chat.complete(content, 4 if mode else 100, **extras)
        self._faults = 0
        try:
            answer = from_log_probabilities(choice) if mode else from_statement(choice)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise NoCompletionError from None
        if answer is None:
            raise RefusedError(
                "The server left out the answer's log-probabilities. Turn off any speculative "
                "decoding, and run this row again."
            )
        self._chat.remember(name, answer)
        return answer
