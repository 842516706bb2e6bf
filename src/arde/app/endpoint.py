"""A project's setting for a language model, and its key."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from arde.app import api
from arde.app.store import Store
from arde.coding.settings import CoderSettings
from arde.core.errors import ArdeError, require_extra
from arde.core.files import write_text
from arde.scorers.chat import Server
from arde.workflow.progress import CancelledError

_FOLDER = "endpoint"
_ON_SCREEN = {
    "OPENAI_BASE_URL": "the address",
    "OPENAI_API_KEY": "the key",
    "Lower --threads and rerun": "Try again, or lower the context",
    ", or lower --threads": "",
}


def _key_path(store: Store) -> Path:
    """The key is not in the project's file, which people copy and hand over."""
    return store.work / _FOLDER / "key.json"


def _key(store: Store, address: str) -> str:
    """Return the key only for the address that it was given with."""
    path = _key_path(store)
    keys = msgspec.json.decode(path.read_bytes(), type=dict[str, str]) if path.is_file() else {}
    return keys.get(address, "")


def _missing() -> str | None:
    try:
        require_extra("llm", "Coding with a language model")
    except ArdeError as error:
        return f"{error}, and then start arde again."
    return None


def describe_coder(store: Store) -> api.Coder:
    endpoint = store.summary().endpoint
    return api.Coder(
        endpoint=endpoint,
        has_key=bool(endpoint and _key(store, endpoint.address)),
        missing=_missing(),
    )


def _settings(endpoint: api.Endpoint, key: str) -> CoderSettings:
    if re.search("[@?#]", endpoint.address):  # it is shown and stored, so it may hold no secret
        raise ArdeError("Give the address with no password or query. A key has its own field.")
    try:
        server = Server(endpoint.address, key)
    except ArdeError:
        raise ArdeError("Give the server's address, such as http://127.0.0.1:11434/v1.") from None
    if not endpoint.model:
        raise ArdeError("Give the name that the server has for the model.")
    if not re.fullmatch("[!-~]*", key):
        raise ArdeError("The key holds a space or an unusual character. Copy it again.")
    return CoderSettings.of(
        f"openai:{endpoint.model}", budget=endpoint.budget, context=endpoint.context, server=server
    )


def set_endpoint(store: Store, given: api.NewEndpoint) -> None:
    """Check and store it, with no call."""
    endpoint = api.Endpoint(
        address=given.address.strip().rstrip("/"),
        model=given.model.strip(),
        budget=given.budget,
        context=given.context,
    )
    key = _key(store, endpoint.address) if given.key is None else given.key.strip()
    _settings(endpoint, key)
    store.folder(_FOLDER)
    write_text(path := _key_path(store), msgspec.json.encode({endpoint.address: key}).decode())
    path.chmod(0o600)
    store.update(endpoint=endpoint)


def forget_endpoint(store: Store) -> None:
    _key_path(store).unlink(missing_ok=True)
    store.update(endpoint=None)


@contextmanager
def coder_for(store: Store) -> Iterator[CoderSettings]:
    """Give the project's coder. An error inside is put in the screen's words, with no key."""
    if (endpoint := store.summary().endpoint) is None:
        raise ArdeError("Give the address and the name of a language model first.")
    key = _key(store, endpoint.address)
    try:
        yield _settings(endpoint, key)
    except CancelledError:
        raise
    except ArdeError as error:
        message = str(error)
        if key:
            message = re.sub(rf"(?<!\w){re.escape(key)}(?!\w)", "[key]", message)
        for words, shown in _ON_SCREEN.items():
            message = message.replace(words, shown)
        raise ArdeError(message) from None
