"""`arde serve`."""

import ipaddress
import os
import socket
import sys
from dataclasses import replace
from typing import Annotated

from typer import Option

from arde.analysis.loading import load
from arde.catalog.names import DEFAULT_MODEL
from arde.cli import options
from arde.cli.console import say
from arde.core.errors import ArdeError, require_extra
from arde.server.settings import ServerSettings

_DEFAULTS = ServerSettings()
_LIMITS = "Limits"


def exposure_warning(address: str, token: str | None) -> str | None:
    if token or ipaddress.ip_address(address).is_loopback:
        return None
    return f"Warning: {address} is open beyond this machine, with no token. Set ARDE_TOKEN."


def serve(
    model: options.Model = DEFAULT_MODEL,
    lambda_: options.Lambda = None,
    topics: options.Topics = None,
    host: str = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    allow_host: Annotated[
        list[str] | None, Option(help="A further name that Host may hold, such as a proxy's.")
    ] = None,
    max_body: Annotated[
        int, Option(min=1, help="Bytes.", rich_help_panel=_LIMITS)
    ] = _DEFAULTS.max_body,
    max_texts: Annotated[
        int, Option(min=1, help="In a request.", rich_help_panel=_LIMITS)
    ] = _DEFAULTS.max_texts,
    queue: Annotated[
        int, Option(min=1, help="Requests at once.", rich_help_panel=_LIMITS)
    ] = _DEFAULTS.queue,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
) -> None:
    """Serve a model over HTTP, to cloud APIs' clients too. Set ARDE_TOKEN to require a token."""
    require_extra("serve", "arde serve")
    import uvicorn

    from arde.scorers.session import usable_cores
    from arde.server.app import create_app
    from arde.server.hosts import host_name
    from arde.server.protocol import BoundedProtocol

    for name in allow_host or ():
        if not host_name(name):
            raise ArdeError(
                f"--allow-host is {name!r}. Give a bare name, such as arde.example.com."
            )
    settings = ServerSettings(
        max_body=max_body,
        max_texts=max_texts,
        queue=queue,
        workers=threads or usable_cores(),
        spare_workers=0 if threads else 1,
        token=os.environ.get("ARDE_TOKEN", "").strip() or None,
    )
    analyzer = load(model, lambda_=lambda_, topics=topics, threads=threads, device=device)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise ArdeError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
        ) from None
    # Accepted connections inherit this; without it each small answer waits for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    if allow_host or ipaddress.ip_address(address).is_loopback:
        settings = replace(settings, hosts=(host, *(allow_host or ())))
    if warning := exposure_warning(address, settings.token):
        say(warning)
    say(f"Listening on http://{f'[{address}]' if ':' in address else address}:{port}")
    # A short request takes the interpreter's lock often, and waits this long behind a large one.
    sys.setswitchinterval(0.001)
    app = create_app(analyzer, settings)
    # No access log: a caller could put a review in a URL.
    config = uvicorn.Config(app, http=BoundedProtocol, log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])
