"""Running a request's work off the event loop, for as long as its client waits."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from starlette.requests import ClientDisconnect, Request

from arde.analysis.analyzer import Analyzer
from arde.core.errors import ArdeError, shorten
from arde.core.types import Document
from arde.server.metrics import Metrics
from arde.server.refusals import RefusalError
from arde.server.settings import ServerSettings
from arde.server.sharing import AbandonedError, SharingScorer, Workers
from arde.text.requests import Request as Wanted

_ONE_STEP_BYTES = 400  # of a body; a single sentence may be as long


class Share:
    """The analyzer as one request has it."""

    def __init__(self, analyzer: Analyzer, scorer: SharingScorer, metrics: Metrics) -> None:
        self._scorer, self._metrics = scorer, metrics
        # Not `copy.copy`, which goes through pickling and would open the model again.
        self._analyzer = object.__new__(type(analyzer))
        vars(self._analyzer).update(vars(analyzer), scorer=scorer)

    def use_lambda(self, lambda_: float) -> None:
        if lambda_ != self._analyzer.lambda_:  # a calibration holds for one λ alone
            vars(self._analyzer).update(lambda_=lambda_, _calibration=None)

    def analyze(
        self, texts: Sequence[object], wanted: list[Wanted] | None = None
    ) -> Iterator[Document | ArdeError]:
        """Yield each text's document, or its error."""
        for result in self._analyzer.run_jobs((text, wanted) for text in texts):
            self._scorer.check()
            self._metrics.texts.labels("error" if isinstance(result, ArdeError) else "ok").inc()
            yield result

    def language_fault(self, code: str | None) -> str | None:
        """Return why the model cannot read a language, such as "pt-BR", or None if it may."""
        known = self._analyzer.languages
        if not known or not code or code.lower().partition("-")[0] in known:
            return None
        return (
            f"The text's language is {shorten(code)}, and this server's model reads only "
            f"{', '.join(known)}. Serve another with --model, such as multilingual."
        )


class Service:
    """A request has a thread that prepares and waits. Only the workers run the model."""

    def __init__(self, analyzer: Analyzer, settings: ServerSettings, metrics: Metrics) -> None:
        self.analyzer, self.settings, self._metrics = analyzer, settings, metrics
        self._requests = ThreadPoolExecutor(settings.queue, "request")
        self._workers = Workers(settings.workers, settings.spare_workers)

    async def run(self, request: Request, work: Callable[[Share], bytes]) -> bytes:
        """Return what `work` makes, or raise `ClientDisconnect` soon after the client has gone."""
        # While the cores are all busy, a short request gains nothing from a thread of its own.
        in_one_step = len(await request.body()) <= _ONE_STEP_BYTES and self._workers.busy
        scorer = SharingScorer(self.analyzer.scorer, None if in_one_step else self._workers)
        share, content = Share(self.analyzer, scorer, self._metrics), b""

        def everything() -> bool:
            nonlocal content
            content = work(share)
            return False  # no further step

        async def watch() -> None:
            await request.receive()  # after the body, the only message is that the client has gone
            scorer.abandoned = True

        running: Future[Any] = (
            self._workers.start(everything) if in_one_step else self._requests.submit(everything)
        )
        watching = asyncio.create_task(watch())
        try:
            # An abandoned request keeps its place in the queue until its work has stopped.
            await asyncio.wrap_future(running)
        except AbandonedError:
            raise ClientDisconnect from None
        except ArdeError as error:
            raise RefusalError(502, str(error)) from None
        finally:
            watching.cancel()
            scorer.abandoned = True  # in case the server itself cancelled this
        return content
