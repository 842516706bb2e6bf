"""ARDE on any OpenAI-compatible endpoint."""

import json
import logging
import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from arde.core.errors import ArdeError, require_extra
from arde.core.files import cache_folder, digest, write_text
from arde.scorers.dialect import THINKING_TOKENS, Dialect
from arde.scorers.function import Question
from arde.scorers.prompts import STATED, prompt
from arde.scorers.replies import (
    UnusableReplyError,
    from_log_probabilities,
    from_statement,
    is_still_thinking,
)

log = logging.getLogger(__name__)

CONCURRENCY = 4
# What to ask for, best first: this many top log-probabilities, or with 0, stated probabilities.
_MODES = (20, 5, 0)
_TIMEOUT_SECONDS = 120
_MOST_FAULTS = 12  # in a row, each after its retries: then the server is down, not the row odd
_NO_CREDIT = re.compile(r"insufficient[_ ](?:quota|credits?|balance|funds)|credit balance", re.I)


class _RefusedError(ArdeError):
    """The server will not answer in this mode."""


class _PassingError(ArdeError):
    """The server is busy or failing."""


class _FatalError(ArdeError):
    """No other row would fare better."""


class Endpoint:
    """The first row that the server answers settles the mode, so that all rows are comparable."""

    def __init__(self, model: str, url: str, key: str, cache: Path, concurrency: int) -> None:
        require_extra("llm", "An openai: model")
        import openai

        self._client = openai.OpenAI(
            base_url=url, api_key=key or "none", timeout=_TIMEOUT_SECONDS, max_retries=3
        )
        self._model, self._key, self._concurrency = model, key, concurrency
        self._cache = cache / digest([url.rstrip("/"), model])[:32]
        self._mode: int | None = None
        self._dialect, self._faults = Dialect(), 0
        if (mode := self._recall("mode")) in _MODES:
            self._settle(mode)

    @classmethod
    def from_environment(cls, model: str, concurrency: int | None) -> "Endpoint":
        url = os.environ.get("OPENAI_BASE_URL", "")
        if not url.startswith(("http://", "https://")):
            raise ArdeError(
                "An openai: model sends reviews to a server, and there is no default one. "
                "Set OPENAI_BASE_URL, for example to http://127.0.0.1:8080/v1."
            )
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        return cls(model, url, key, cache_folder() / "llm", concurrency or CONCURRENCY)

    def __call__(self, questions: list[Question]) -> list[Any]:
        answers: list[Any] = []
        while self._mode is None and len(answers) < len(questions):
            answers.append(self._answer(questions[len(answers)]))
        with ThreadPoolExecutor(self._concurrency) as pool:
            return [*answers, *pool.map(self._answer, questions[len(answers) :])]

    def _answer(self, question: Question) -> list[float] | ArdeError:
        try:
            return self._probe(question) if self._mode is None else self._ask(question, self._mode)
        except _FatalError:
            raise
        except _PassingError as error:
            self._faults += 1
            if self._faults >= _MOST_FAULTS:
                raise _FatalError(
                    f"{self._faults} requests in a row have failed. {error}"
                ) from None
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
            except _RefusedError as error:
                refusal = error
                continue
            self._settle(mode)
            self._remember("mode", mode)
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
        if isinstance(known := self._recall(name), list):
            return known
        try:
            choice = self._complete(content, mode)
            answer = from_log_probabilities(choice) if mode else from_statement(choice)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ArdeError(
                "The server's reply is no chat completion. Check OPENAI_BASE_URL."
            ) from None
        if answer is None:
            raise _RefusedError(
                "The server left out the answer's log-probabilities. Turn off any speculative "
                "decoding, and run this row again."
            )
        self._remember(name, answer)
        return answer

    def _complete(self, content: str, mode: int) -> dict[str, Any]:
        """Return the reply's choice, asking again while its faults show a better way to ask."""
        dialect = self._dialect
        while True:
            try:
                choice = _choice(self._request(content, mode, dialect))
            except _RefusedError as error:
                better = dialect.after_refusal(str(error))
                if better == dialect:
                    raise
            else:
                self._faults = 0
                better = dialect.after_thinking() if is_still_thinking(choice) else dialect
                if better == dialect:
                    return choice
            if better.thinks and not self._dialect.thinks:
                log.warning(
                    "The model reasons before it answers, for up to %s tokens a request.",
                    f"{THINKING_TOKENS:,}",
                )
            dialect = self._dialect = better

    def _request(self, content: str, mode: int, dialect: Dialect) -> str:
        import openai

        extras: dict[str, Any] = {"logprobs": True, "top_logprobs": mode} if mode else {}
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[{"role": "user", "content": content}],
                extra_body=extras | dialect.options(4 if mode else 100),
            )
        except openai.APIStatusError as error:
            raise _failure(error.status_code, self._redact(error.response.text)) from None
        except openai.APITimeoutError:
            raise _PassingError(
                "The server did not answer in time. Lower --threads and rerun."
            ) from None
        except openai.APIConnectionError:
            raise _FatalError(
                "The server at OPENAI_BASE_URL cannot be reached. Start it."
            ) from None
        return self._redact(response.text)

    def _redact(self, text: str) -> str:
        """Servers echo keys in their errors. A very short one is a placeholder, not a secret."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text

    def _recall(self, name: str) -> Any:
        try:
            return json.loads((self._cache / name).read_bytes())
        except (OSError, ValueError):
            return None

    def _remember(self, name: str, value: Any) -> None:
        write_text(self._cache / name, json.dumps(value))


def _choice(reply: str) -> dict[str, Any]:
    body = json.loads(reply)
    if body.get("error") or body.get("choices") == []:  # a failure under the status 200
        raise _failure(200, reply)
    choice: dict[str, Any] = body["choices"][0]
    if choice.get("error"):
        raise _failure(200, json.dumps(choice))
    return choice


def _failure(status: int, body: str) -> ArdeError:
    """Return the error for a failed request, with the server's own message."""
    try:
        error = json.loads(body)["error"]
        message = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        message = body
    said = f"The server answered {status} ({message[:300]})."
    if status == 402 or _NO_CREDIT.search(body):
        return _FatalError(f"{said} The account has no credit left: add some.")
    if status in (200, 408, 409, 429) or status >= 500:
        return _PassingError(f"{said} Wait for it to recover, or lower --threads.")
    kind = (
        _RefusedError
        if status in (400, 403, 422)
        else _FatalError
        if status in (401, 404)
        else ArdeError
    )
    return kind(f"{said} Check the model's name, OPENAI_API_KEY and the server's limits.")
