"""Talking to the person at the terminal. Messages and progress go to standard error."""

import errno
import logging
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import TextIO

from rich.console import Console
from rich.text import Text

# Terminals obey control characters, and direction marks reorder what stands around them.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LOG_EVERY_SECONDS = 30
SENTIMENT_STYLES = {"positive": "blue", "neutral": "dim", "negative": "red"}


def make_console(*, stderr: bool = False) -> Console:
    width = None if (sys.stderr if stderr else sys.stdout).isatty() else 110
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, width=width)


def plain(text: str, style: str = "") -> Text:
    """A user's text, made inert."""
    return Text(_UNSAFE.sub(lambda m: " " if m[0].isspace() else ascii(m[0])[1:-1], text), style)


def is_closed_pipe(error: OSError) -> bool:
    """Return whether a write failed because its reader left. Windows reports that as EINVAL."""
    on_windows = (
        platform.system() == "Windows" and error.errno == errno.EINVAL and not error.filename
    )
    return isinstance(error, BrokenPipeError) or on_windows


def abandon(stream: TextIO) -> None:
    """Discard what a stream still holds, which Python would try to write again at exit."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)


def write_out(data: bytes) -> bool:
    """Write to standard output at once, and return False if its reader has left."""
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        abandon(sys.stdout)
        if error.errno in (errno.EPIPE, errno.EINVAL):
            return False
        error.filename = "Standard output"
        raise
    return True


def say(message: str) -> None:
    try:
        print(plain(message).plain, file=sys.stderr, flush=True)
    except OSError:  # a message that nobody can read must not end the work
        abandon(sys.stderr)


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress(title: str) -> Iterator[Callable[..., None]]:
    """Yields `update(share done or None, note="")`: a bar in a terminal, rare lines in a log."""
    if sys.stderr.isatty():
        from rich import progress as bars

        columns = (
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TimeRemainingColumn(),
        )
        console = make_console(stderr=True)
        with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(title, total=None)

            def draw(done: float | None, note: str = "") -> None:
                total = None if done is None else 1
                bar.update(task, completed=done, total=total, description=f"{title} {note}")

            yield draw
        return
    started = last = time.monotonic()
    first: float | None = None

    def write(done: float | None, note: str = "") -> None:
        nonlocal last, first
        first = done if first is None else first  # a resumed run starts part of the way in
        if (now := time.monotonic()) - last >= _LOG_EVERY_SECONDS:
            last, left = now, ""
            if done and first is not None and done > first:
                seconds = round((now - started) * (1 - done) / (done - first))
                left = f": {done:.0%}, about {timedelta(seconds=seconds)} left"
            say(f"{title} {note}".strip() + left)

    yield write
