"""Servers on loopback, and the vendors' clients kept from reaching anything else."""

import os
import re
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
import uvicorn

from arde.analysis.analyzer import Analyzer
from arde.core.errors import ArdeError
from arde.core.types import Clause
from arde.scorers.base import Scorer, Scores
from arde.server.app import create_app
from arde.server.protocol import BoundedProtocol
from arde.server.settings import ServerSettings
from arde.text.clauses import rule_clauses

_THING = re.compile(r"\S{0,2}(?:soup|waiter|wine(?: +list)?)[^\s.,]*", re.IGNORECASE)
_OPINION = re.compile(r"(?:not |isn't very )?(?:great|awful)[^\s.,]*")
_ROWS = {"positive": [0.8, 0.15, 0.05], "neutral": [0.3, 0.4, 0.3], "negative": [0.02, 0.08, 0.9]}


class WordScorer(Scorer):
    """A model whose answers are known. `before` is called with each sentence that it reads."""

    finds_aspects = True

    def __init__(self, before):
        self.before = before

    def score(self, queries):
        return [self._answer(*query) for query in queries]

    def _answer(self, text, spans):
        self.before(text)
        if "unscorable" in text:
            return ArdeError("The model gave no answer.")
        spans = [found.span() for found in _THING.finditer(text)] if spans is None else spans
        opinions = [_OPINION.search(text, end) for _, end in spans]
        normal = np.reshape([_ROWS[self._label(text, found)] for found in opinions], (-1, 3))
        praised = [span[0] for span, row in zip(spans, normal, strict=True) if row.argmax() == 0]
        clauses = [
            Clause(
                a,
                b,
                0.9 if any(a <= start < b for start in praised) else 0.7 * ("love" in text[a:b]),
                0.4 * ("crash" in text[a:b]),
                0.9 * ("Please" in text[a:b]),
            )
            for a, b in rule_clauses(text, spans)
        ]
        return Scores(spans, normal, normal, [[o.span()] if o else [] for o in opinions], clauses)

    @staticmethod
    def _label(text, opinion):
        if not opinion:
            return "neutral"
        negated = re.search("not|n't|never", text[max(0, opinion.start() - 6) : opinion.end()])
        return "positive" if ("great" in opinion[0]) != bool(negated) else "negative"


@contextmanager
def _in_thread(*, before=len, languages=("en",), analyzer=None, extend=id, **settings):
    analyzer = analyzer or Analyzer(
        WordScorer(before), model="words", lambda_=0.25, languages=languages
    )
    app = create_app(analyzer, ServerSettings(**settings))
    extend(app)
    server = uvicorn.Server(
        uvicorn.Config(app, http=BoundedProtocol, log_config=None, timeout_graceful_shutdown=5)
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def serve():
    """Start a server with the stand-in model and these settings, and return its address."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(_in_thread(**options))


@pytest.fixture(scope="session")
def stand_in():
    """The address of a server with the stand-in model and the token "sesame"."""
    with _in_thread(token="sesame", workers=2) as url:
        yield url


@pytest.fixture(scope="session")
def serving():
    """A context manager for a real `arde serve` process, with the bundled model."""

    @contextmanager
    def start(*options, token=""):
        command = [sys.executable, "-m", "arde", "serve", "--port", "0", *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(command, env=os.environ | {"ARDE_TOKEN": token}, **pipes) as process:
            try:
                [url] = re.findall(r"http://127\.0\.0\.1:\d+", process.stdout.readline())
                yield url, process
            finally:
                process.kill()

    return start


@pytest.fixture(autouse=True)
def loopback_only(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith(("AWS_", "AZURE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NO_PROXY", "*")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG", "NETRC"):
        monkeypatch.setenv(name, os.devnull)
