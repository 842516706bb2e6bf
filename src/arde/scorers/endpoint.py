"""ARDE on any OpenAI-compatible endpoint."""

import json
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from arde.core.errors import ArdeError, require_extra
from arde.core.files import cache_folder, digest, write_text
from arde.scorers.function import Question
from arde.scorers.prompts import STATED, prompt
from arde.scorers.replies import UnusableReplyError, from_log_probabilities, from_statement

log = logging.getLogger(__name__)

CONCURRENCY = 4
# What to ask for, best first: this many top log-probabilities, or with 0, stated probabilities.
_MODES = (20, 5, 0)
_TIMEOUT_SECONDS = 120


class _RefusedError(ArdeError):
    """The server will not answer in this mode."""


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
        self._token_limit = "max_tokens"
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
        reply = self._request(content, mode)
        try:
            choice = json.loads(reply)["choices"][0]
            answer = from_log_probabilities(choice) if mode else from_statement(choice)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ArdeError(
                "The server's reply is no chat completion. Check OPENAI_BASE_URL."
            ) from None
        if answer is None:
            raise _RefusedError("The server left out the log-probabilities. Run this row again.")
        self._remember(name, answer)
        return answer

    def _request(self, content: str, mode: int) -> str:
        import openai

        limit = self._token_limit
        extras: dict[str, Any] = {"logprobs": True, "top_logprobs": mode} if mode else {}
        extras[limit] = 4 if mode else 100
        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[{"role": "user", "content": content}],
                temperature=0,
                **extras,
            )
        except openai.APIStatusError as error:
            cause = self._redact(error.message)
            if limit == "max_tokens" and "max_completion_tokens" in cause:  # its newer name
                self._token_limit = "max_completion_tokens"
                return self._request(content, mode)
            kinds = dict.fromkeys((400, 403, 422), _RefusedError) | dict.fromkeys(
                (401, 404), _FatalError
            )
            raise kinds.get(error.status_code, ArdeError)(
                f"The server answered {error.status_code} ({cause[:300]}). Check the model's name, "
                "OPENAI_API_KEY and the server's limits."
            ) from None
        except openai.APITimeoutError:
            raise ArdeError(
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
