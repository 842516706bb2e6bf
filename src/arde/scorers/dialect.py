"""Fitting a request to what an endpoint's model accepts, from its refusals and its replies."""

from dataclasses import dataclass, replace
from typing import Any

THINKING_TOKENS = 4000
# Ollama and the newest OpenAI models know "none". Older reasoning models start further on.
_EFFORTS = ("none", "minimal", "low")


@dataclass(frozen=True)
class Dialect:
    """Each change is for good, so a request is sent again only a few times in a run."""

    limit_name: str = "max_tokens"
    has_temperature: bool = True
    efforts: tuple[str, ...] | None = None  # those not yet refused; None until the model thinks
    thinks: bool = False  # it cannot be kept from reasoning, and needs tokens for that

    def options(self, answer_tokens: int) -> dict[str, Any]:
        options: dict[str, Any] = {self.limit_name: answer_tokens + THINKING_TOKENS * self.thinks}
        if self.has_temperature:
            options["temperature"] = 0
        if self.efforts:
            options["reasoning_effort"] = self.efforts[0]
        return options

    def after_refusal(self, message: str) -> "Dialect":
        """Return what to try after a 400. That is the same dialect if it was not the cause."""
        if self.limit_name == "max_tokens" and "max_completion_tokens" in message:
            return replace(self, limit_name="max_completion_tokens")
        if self.has_temperature and "temperature" in message:
            return replace(self, has_temperature=False)
        if self.efforts and any(word in message for word in ("reasoning", "think")):
            return replace(self, efforts=self.efforts[1:], thinks=True)
        return self.after_thinking() if "output limit was reached" in message else self

    def after_thinking(self) -> "Dialect":
        """Return what to try after reasoning has used up the tokens."""
        if self.efforts is None:
            return replace(self, efforts=_EFFORTS)
        return replace(self, thinks=True)
