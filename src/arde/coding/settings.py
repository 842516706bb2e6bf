"""Which model codes, where it is, and how much it may be sent."""

from dataclasses import dataclass

from arde.catalog.names import Kind, ModelName
from arde.core.errors import ArdeError, require_extra, shorten
from arde.scorers.chat import CONCURRENCY, Server

BUDGET = 2000
LEAST_CONTEXT = 2048
_LOCAL_CONTEXT, _HOSTED_CONTEXT = 4096, 32_000  # the first is Ollama's default


@dataclass(frozen=True, kw_only=True)
class CoderSettings:
    model: ModelName
    server: Server
    budget: int  # the most reviews that one run sends
    context: int  # the most tokens of a prompt and its reply together
    concurrency: int
    timeout: float = 900  # seconds for one reply, which a model on a laptop can need

    @staticmethod
    def of(
        coder: str,
        *,
        budget: int | None = None,
        context: int | None = None,
        concurrency: int | None = None,
        server: Server | None = None,
    ) -> "CoderSettings":
        """Check what a user gave, with no call. The server is by default the environment's."""
        model = ModelName.of(coder) if isinstance(coder, str) else None
        if not (model and model.kind is Kind.ENDPOINT and model.name.strip()):
            raise ArdeError(
                f"The coder is {shorten(coder)}. Write it as openai:MODEL, with the name that "
                "the server has for the model."
            )
        for name, value, least in (("budget", budget, 1), ("context", context, LEAST_CONTEXT)):
            if value is not None and (type(value) is not int or value < least):
                raise ArdeError(
                    f"The coder's {name} is {shorten(value)}. "
                    f"Give a whole number of at least {least:,}."
                )
        require_extra("llm", "A coder")
        server = server or Server.from_environment()
        hosted = server.url.startswith("https:")
        return CoderSettings(
            model=model,
            server=server,
            budget=budget or BUDGET,
            context=context or (_HOSTED_CONTEXT if hosted else _LOCAL_CONTEXT),
            concurrency=concurrency or CONCURRENCY,
        )


def coder_of(
    coder: str | None, budget: int | None, context: int | None, concurrency: int | None = None
) -> CoderSettings | None:
    """Return the settings that a command's or a function's arguments ask for, if any."""
    if coder is not None:
        return CoderSettings.of(coder, budget=budget, context=context, concurrency=concurrency)
    if budget is not None or context is not None:
        raise ArdeError("A coder's budget or context is given, but no coder. Name one too.")
    return None
