"""The `arde` command. Heavy libraries are imported inside the commands that need them."""

import io
import logging
import os
import sys
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from arde import __version__
from arde.cli.analyze import analyze
from arde.cli.audit import audit
from arde.cli.console import MessageHandler, say
from arde.cli.data import data
from arde.cli.evaluate import evaluate
from arde.cli.explain import explain
from arde.cli.report import report
from arde.cli.reproduce import reproduce
from arde.cli.serve import serve
from arde.cli.train import train
from arde.cli.tune import tune
from arde.errors import ArdeError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"arde {__version__}")
        raise typer.Exit


@app.callback()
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
            resumable = command is analyze and (arguments["output"] or arguments["report"])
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


for _command in (analyze, report, train, evaluate, tune, explain, audit, reproduce, data, serve):
    app.command()(_without_traceback(_command))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that cannot show λ
    app(prog_name="arde")
