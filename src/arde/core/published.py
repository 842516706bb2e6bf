"""The files of a published encoder: downloaded once, and checked against pinned checksums."""

import errno
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from safetensors.numpy import load_file

from arde.core.errors import ArdeError
from arde.core.files import replacing, sha256
from arde.core.manifest import Encoder
from arde.core.types import Array

# What the package keeps of such a model: the network without weights, and the checksums.
GRAPH, PINS = "graph.onnx", "encoder.json"
ENCODER_WEIGHTS, ENCODER_TOKENIZER = "model.safetensors", "tokenizer.json"


def encoder_file(encoder: Encoder, name: str) -> Path:
    """Return a file of a local or a published encoder, downloading it if it is not cached."""
    if Path(encoder["name"]).is_dir():
        return Path(encoder["name"], name)
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(encoder["name"], name, revision=encoder["revision"]))
    except Exception as error:  # noqa: BLE001  (the hub client and its transport have their own)
        raise ArdeError(
            f"Could not download {name} of {encoder['name']}: {_cause(error)}. Or run `arde models "
            "--fetch NAME` on another machine, and copy the `models` folder that it fills into "
            "this machine's cache (ARDE_CACHE)."
        ) from None


def _cause(error: BaseException) -> str:
    """Return why a download failed, and what to do about it."""
    from huggingface_hub.errors import LocalEntryNotFoundError, OfflineModeIsEnabled

    if isinstance(error, LocalEntryNotFoundError):  # which says the same whatever went wrong
        error = error.__cause__ or error
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE forbids downloads. Unset it"
    response = getattr(error, "response", None)
    if response is not None:
        return (
            f"the server answered with status {response.status_code}. Try again later, or check "
            "the mirror (HF_ENDPOINT), the token (HF_TOKEN) and the proxy (HTTPS_PROXY)"
        )
    words = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EACCES, errno.EROFS):
        return f"{words}. Point HF_HOME at a folder with room"
    return (
        f"{words or type(error).__name__}. The first use needs a connection: check it, the proxy "
        "(HTTPS_PROXY) and the mirror (HF_ENDPOINT)"
    )


def write_pins(packaged: Path, encoder: Encoder) -> None:
    names = ENCODER_WEIGHTS, ENCODER_TOKENIZER
    pins = {name: sha256(encoder_file(encoder, name)) for name in names}
    (packaged / PINS).write_text(json.dumps(pins, indent=2) + "\n")


def verified(packaged: Path, encoder: Encoder, name: str) -> Path:
    path = encoder_file(encoder, name)
    if sha256(path) != json.loads((packaged / PINS).read_bytes())[name]:
        raise ArdeError(
            f"{path.resolve()} does not match its pinned checksum. Delete it, and try again."
        )
    return path


def published_weights(packaged: Path, encoder: Encoder) -> dict[str, Array]:
    """Return the encoder's weights, under the names that they have in a network."""
    prefix = f"{encoder['config']['model_type']}."  # of a checkpoint that has a head of its own
    published = load_file(verified(packaged, encoder, ENCODER_WEIGHTS))
    return {f"encoder.{name.removeprefix(prefix)}": value for name, value in published.items()}


@contextmanager
def caching(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, which becomes `folder` if the block succeeds."""
    try:
        with replacing(folder) as scratch:
            scratch.mkdir()
            yield scratch
    except OSError as error:
        raise ArdeError(
            f"Could not write {folder}: {error.strerror}. Point ARDE_CACHE at a folder with room."
        ) from None
