"""Putting a prompt to the model. Each reply is kept as it comes, so none is paid for twice."""

import re
from typing import NamedTuple

from arde.coding.prompting import CHECK_WORD
from arde.coding.settings import CoderSettings
from arde.core.errors import ArdeError, shorten
from arde.core.files import digest
from arde.scorers.chat import Chat, RefusedError
from arde.scorers.replies import answer_of

_TOO_LONG = re.compile("context|too (?:long|large|many tokens)", re.IGNORECASE)


class Reply(NamedTuple):
    name: str  # in the cache
    text: str

    @property
    def lines(self) -> list[str]:
        """Return the lines less any Markdown, or none if the model missed the prompt's start."""
        said = re.split(CHECK_WORD, self.text, maxsplit=1, flags=re.IGNORECASE)[1:]
        lines = re.sub("[*`]", "", "".join(said)).splitlines()
        return [line.strip() for line in lines if line.strip()]


class Asker:
    def __init__(self, settings: CoderSettings) -> None:
        self.settings = settings
        self._chat = Chat(settings.model.name, settings.server, settings.timeout)
        self._unusable: list[Reply] = []

    def ask(self, prompt: str, reply_tokens: int) -> Reply:
        name = digest(["coding", prompt])[:32]
        if not isinstance(text := self._chat.recall(name), str):
            self._chat.remember(name, text := self._text(prompt, reply_tokens))
        return Reply(name, text)

    def _text(self, prompt: str, reply_tokens: int) -> str:
        try:
            choice = self._chat.complete(prompt, reply_tokens)
        except RefusedError as error:
            if not _TOO_LONG.search(str(error)):
                raise
            raise ArdeError(f"{error} {self._context_advice}") from None
        try:
            text = answer_of(choice)
        except ArdeError as refusal:  # one review may have caused it, so the others get a retry
            return str(refusal)
        # A reply that ran out of tokens may end in half a number.
        is_cut = choice.get("finish_reason") == "length" and "\n" in text
        return text.rpartition("\n")[0] if is_cut else text

    def reject(self, reply: Reply) -> None:
        self._unusable.append(reply)

    def give_up(self, what: str) -> ArdeError:
        """Return the error for a model that talks nonsense, which a later run will ask afresh."""
        for reply in self._unusable:
            self._chat.forget(reply.name)
        last = self._unusable[-1] if self._unusable else Reply("", CHECK_WORD)
        said = f" It replied {shorten(last.text, 160)}." if last.name else ""
        remedy = "Choose a stronger model."
        if CHECK_WORD not in last.text.upper():
            remedy += f" Or the server cut the prompt's start. {self._context_advice}"
        return ArdeError(f"{self.settings.model} {what}, though asked twice.{said} {remedy}")

    @property
    def _context_advice(self) -> str:
        return (
            f"The coder's context is {self.settings.context:,} tokens: give the model that many "
            "on its server, or lower the setting."
        )
