"""The `arde` command. Heavy libraries are imported inside the commands that need them."""

import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from arde import __version__
from arde.cli.console import MessageHandler, say
from arde.core.errors import ArdeError

# Each is a function in the module of the same name.
_COMMANDS = (
    "analyze",
    "report",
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
        except BrokenPipeError:  # the reader has what it wanted
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except KeyboardInterrupt:
            resumable = "resume" in arguments and (arguments["output"] or arguments["report"])
            say(
                "Interrupted."
                + (" To continue, add --resume to the same command." if resumable else "")
            )
            raise typer.Exit(130) from None
        except ArdeError as error:
            say(f"Error: {error}")
            raise typer.Exit(1) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            say(f"Error: {where}{error.strerror or error}. Check the path, rights and free space.")
            raise typer.Exit(1) from None

    return run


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
    make_app(sys.argv[1:])(prog_name="arde")
