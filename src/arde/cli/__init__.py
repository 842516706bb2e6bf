"""The `arde` command. Heavy libraries are imported inside the commands that need them."""

import errno
import gc
import io
import logging
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from arde import __version__
from arde.cli.console import MessageHandler, abandon, is_closed_pipe, say
from arde.core.errors import ArdeError
from arde.core.files import ProtectedFileError

# Each is a function in the module of the same name.
_COMMANDS = (
    "app",
    "analyze",
    "insights",
    "report",
    "compare",
    "search",
    "train",
    "evaluate",
    "tune",
    "explain",
    "audit",
    "reproduce",
    "data",
    "models",
    "serve",
)
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "Free some space, there and in the folder for temporary files.",
    errno.EACCES: "Check your rights to it, and close it if it is open in Excel or elsewhere.",
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"arde {__version__}")
        raise typer.Exit


def _start(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """What people praise and complain about in reviews, offline."""
    logger = logging.getLogger("arde")
    logger.handlers = [MessageHandler()]
    logger.setLevel(logging.INFO)


def _without_traceback(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        try:
            command(**arguments)
            sys.stdout.flush()
        except KeyboardInterrupt:
            resumable = "resume" in arguments and (arguments["output"] or arguments["report"])
            say("Interrupted." + (" To continue, repeat the same command." if resumable else ""))
            raise typer.Exit(130) from None
        except ProtectedFileError as error:
            _fail(error, f"{error} To replace it, add --force.")
        except ArdeError as error:
            _fail(error, str(error))
        except OSError as error:
            try:
                sys.stdout.flush()
            except OSError:
                abandon(sys.stdout)
            # A reader that closed the pipe has what it wanted.
            if not is_closed_pipe(error):
                where = f"{error.filename}: " if error.filename else ""
                remedy = _REMEDIES.get(error.errno, "Check the path, rights and free space.")
                _fail(error, f"{where}{error.strerror or error}. {remedy}")

    return run


def _fail(error: Exception, message: str) -> NoReturn:
    say(" ".join(["Error:", message, *getattr(error, "__notes__", ())]))
    raise typer.Exit(1) from None


def make_app(arguments: Sequence[str]) -> typer.Typer:
    """Only the command that the arguments name, if any: building the others slows every start."""
    app = typer.Typer(
        callback=_start,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in set(arguments[:1]).intersection(_COMMANDS) or _COMMANDS:
        app.command()(_without_traceback(getattr(import_module(f"arde.cli.{name}"), name)))
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that cannot show λ
    app = make_app(sys.argv[1:])
    gc.freeze()  # or every collection, and the exit, would search all that was imported
    gc.set_threshold(50_000)  # a job makes millions of small objects, and few cycles
    app(prog_name="arde")
