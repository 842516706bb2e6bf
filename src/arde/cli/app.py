"""`arde app`."""

import gc
import logging
import os
import secrets
import socket
from pathlib import Path
from typing import Annotated
from urllib.parse import urlencode

from typer import Argument, Option

from arde.cli import options
from arde.cli.console import say
from arde.core.errors import ArdeError

_ADDRESS, _USUAL_PORT = "127.0.0.1", 8642


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server((_ADDRESS, _USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        cause = os.strerror(error.errno or 0)
        raise ArdeError(f"Cannot listen on port {port}: {cause}. Try another --port.") from None


def app(
    folder: Annotated[
        Path | None, Argument(help="Where projects are kept. The default is your data folder.")
    ] = None,
    port: Annotated[
        int | None, Option(min=0, max=65535, help=f"The default is {_USUAL_PORT}, if it is free.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    threads: options.Threads = None,
) -> None:
    """Work on reviews in your browser: drop a file, correct its problems, and take the report."""
    import threading
    import webbrowser

    import platformdirs
    import uvicorn
    from threadpoolctl import threadpool_limits

    from arde.app.folder import Folder
    from arde.app.service import Service
    from arde.app.web import create_app

    token = os.environ.get("ARDE_TOKEN", "").strip() or secrets.token_urlsafe(24)
    path = folder or platformdirs.user_data_path("arde", appauthor=False) / "projects"
    # The page says what a run decides, and a customer's words have no place in the terminal.
    logger = logging.getLogger("arde")
    logger.handlers = [logging.StreamHandler()]
    logger.handlers[0].setLevel(logging.ERROR)
    gc.set_threshold(200_000)  # or half of a large project's opening is spent in collections
    os.umask(0o077)
    # The limit is the whole process's, so requests that set and lifted it would disturb a run.
    threadpool_limits(1)
    with Folder(path, threads) as projects, _listen(port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        address = f"http://{_ADDRESS}:{listener.getsockname()[1]}/?{urlencode({'token': token})}"
        say(f"Your projects are in {projects.path}. To stop arde, press Ctrl+C.")
        print(address, flush=True)
        if not no_browser:  # a browser that runs in the terminal would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        config = uvicorn.Config(
            create_app(Service(projects), token),
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,  # the first address holds the token
            timeout_graceful_shutdown=5,
        )
        uvicorn.Server(config).run([listener])
