"""`arde models`."""

from typing import Annotated

from typer import Option

from arde.catalog.listing import list_models
from arde.catalog.names import SHIPPED_MODELS, ModelName
from arde.catalog.opening import read_or_build
from arde.cli.console import make_console, say
from arde.cli.summary import new_table
from arde.core.errors import ArdeError, shorten


def models(
    fetch: Annotated[
        list[str] | None, Option(help="Make this model ready for use offline. Repeatable.")
    ] = None,
) -> None:
    """List the models that have a name, or fetch one ahead of time."""
    for name in fetch or ():
        model = ModelName.of(name)
        if not model.shipped:
            raise ArdeError(
                f"There is no model {shorten(name)}. Choose from {', '.join(SHIPPED_MODELS)}."
            )
        read_or_build(model)
        say(f"{name} is ready, in {model.folder}")
    table = new_table("", "name", "languages", "size", "ready", "about")
    for listed in list_models():
        size = f"{listed['megabytes']} MB" + ("" if listed["ready"] else " to download")
        ready = "yes" if listed["ready"] else "no: use --fetch"
        table.add_row(listed["name"], ", ".join(listed["languages"]), size, ready, listed["about"])
    make_console().print(table)
