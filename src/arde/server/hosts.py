"""Keeping web pages of other sites away from a server on loopback.

A page can point its own domain at 127.0.0.1, and then read the answers as its own. Its requests
still carry that domain in Host. A page that calls 127.0.0.1 outright shows its site in Origin.
"""

import re
from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d*)?")


def host_name(host: str) -> str | None:
    """Return the name or address in a Host header, without its port, or None if it is malformed."""
    found = _HOST.fullmatch(host.lower())
    return found and (found[1] or found[2])


def has_local_host(headers: Headers, allowed: Collection[str] = ()) -> bool:
    """Return whether Host names this machine or an `allowed` name. Browsers never leave it out."""
    names = [host_name(host) for host in headers.getlist("host")]
    return all(name and (_is_loopback(name) or name in map(host_name, allowed)) for name in names)


def has_own_origin(headers: Headers) -> bool:
    """Return whether a request comes from this server's own page, or names no page at all."""
    host = headers.get("host", "").lower()
    own = f"http://{host}", f"https://{host}"
    return all(origin.lower() in own for origin in headers.getlist("origin"))


def _is_loopback(name: str) -> bool:
    try:
        return ip_address(name).is_loopback
    except ValueError:
        return name.rpartition(".")[2] == "localhost"
