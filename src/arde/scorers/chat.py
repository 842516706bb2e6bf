"""The client of an OpenAI-compatible endpoint: its requests, retries, errors and cache."""

import json
import logging
import os
import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from arde.core.errors import ArdeError, require_extra
from arde.core.files import cache_folder, digest, write_text
from arde.scorers.dialect import THINKING_TOKENS, Dialect
from arde.scorers.replies import is_still_thinking

log = logging.getLogger(__name__)

CONCURRENCY = 4
_NO_CREDIT = re.compile(r"insufficient[_ ](?:quota|credits?|balance|funds)|credit balance", re.I)


class RefusedError(ArdeError):
    """The server will not answer a request of this form."""


class PassingError(ArdeError):
    """The server is busy or failing."""


class FatalError(ArdeError):
    """No other request would fare better."""


class NoCompletionError(ArdeError):
    def __init__(self) -> None:
        super().__init__("The server's reply is no chat completion. Check OPENAI_BASE_URL.")


@dataclass(frozen=True)
class Server:
    url: str = field(repr=False)  # it may hold a password
    key: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not (re.match(r"https?://[^/\s]+(?:/|$)", self.url) and self.host):
            raise ArdeError(
                "An openai: model sends reviews to a server, and there is no default one. "
                "Set OPENAI_BASE_URL, for example to http://127.0.0.1:8080/v1."
            )

    @staticmethod
    def from_environment() -> "Server":
        url, key = (
            os.environ.get(f"OPENAI_{name}", "").strip() for name in ("BASE_URL", "API_KEY")
        )
        return Server(url, key)

    @property
    def host(self) -> str:
        """Return the host and any port, or nothing if the address is malformed."""
        try:
            parts = urlsplit(self.url)
            return parts.netloc.rpartition("@")[2] if parts.hostname and parts.port != 0 else ""
        except ValueError:
            return ""


class Chat:
    """One model on one server. Threads may share it."""

    def __init__(self, model: str, server: Server, timeout: float) -> None:
        require_extra("llm", "An openai: model")
        import openai

        self._client = openai.OpenAI(
            base_url=server.url, api_key=server.key or "none", timeout=timeout, max_retries=3
        )
        self._model, self._server, self._dialect = model, server, Dialect()
        self._cache = cache_folder() / "llm" / digest([server.url.rstrip("/"), model])[:32]

    def complete(self, content: str, answer_tokens: int, **extras: object) -> dict[str, Any]:
        """Return the reply's choice, asking again while its faults show a better way to ask."""
        dialect = self._dialect
        while True:
            try:
                choice = _choice(self._request(content, extras | dialect.options(answer_tokens)))
            except RefusedError as error:
                better = dialect.after_refusal(str(error))
                if better == dialect:
                    raise
            else:
                better = dialect.after_thinking() if is_still_thinking(choice) else dialect
                if better == dialect:
                    return choice
            if better.thinks and not self._dialect.thinks:
                log.warning(
                    "The model reasons before it answers, for up to %s tokens a request.",
                    f"{THINKING_TOKENS:,}",
                )
            dialect = self._dialect = better

    def _request(self, content: str, options: dict[str, Any]) -> str:
        import openai

        try:
            response = self._client.chat.completions.with_raw_response.create(
                model=self._model,
                messages=[{"role": "user", "content": content}],
                extra_body=options,
            )
        except openai.APIStatusError as error:
            raise _failure(error.status_code, self._redact(error.response.text)) from None
        except openai.APITimeoutError:
            raise PassingError(
                "The server did not answer in time. Lower --threads and rerun."
            ) from None
        except openai.APIConnectionError:
            raise FatalError(
                f"The server at {self._server.host} cannot be reached. "
                "Start it, or correct OPENAI_BASE_URL."
            ) from None
        return self._redact(response.text)

    def _redact(self, text: str) -> str:
        """Servers echo keys in their errors. A very short one is a placeholder, not a secret."""
        key = self._server.key
        return text.replace(key, "[key]") if len(key) >= 8 else text

    def recall(self, name: str) -> Any:
        try:
            return json.loads((self._cache / name).read_bytes())
        except (OSError, ValueError):
            return None

    def remember(self, name: str, value: Any) -> None:
        write_text(self._cache / name, json.dumps(value))

    def forget(self, name: str) -> None:
        (self._cache / name).unlink(missing_ok=True)


def _choice(reply: str) -> dict[str, Any]:
    try:
        body = json.loads(reply)
        if body.get("error") or body.get("choices") == []:  # a failure under the status 200
            raise _failure(200, reply)
        choice: dict[str, Any] = body["choices"][0]
        if choice.get("error"):
            raise _failure(200, json.dumps(choice))
        if isinstance(choice["message"].get("content") or "", str):
            return choice
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise NoCompletionError


def _failure(status: int, body: str) -> ArdeError:
    """Return the error for a failed request, with the server's own message."""
    try:
        error = json.loads(body)["error"]
        message = str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, LookupError, TypeError):
        message = body
    said = f"The server answered {status} ({message[:300]})."
    if status == 402 or _NO_CREDIT.search(body):
        return FatalError(f"{said} The account has no credit left: add some.")
    if status in (200, 408, 409, 429) or status >= 500:
        return PassingError(f"{said} Wait for it to recover, or lower --threads.")
    kind = (
        RefusedError
        if status in (400, 403, 422)
        else FatalError
        if status in (401, 404)
        else ArdeError
    )
    return kind(f"{said} Check the model's name, OPENAI_API_KEY and the server's limits.")
