"""Loading from Hugging Face, quietly and with errors that a user can act on."""

from typing import Any

from arde.core.errors import ArdeError, require_extra


def from_pretrained(auto_class: str, name: str, **options: Any) -> Any:
    """`transformers.<auto_class>.from_pretrained`, never running code from the model's folder."""
    require_extra("train", f"Loading {name!r} from Hugging Face")
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        loader = getattr(transformers, auto_class)
        return loader.from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # noqa: BLE001  (the hub client and each file format have their own)
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ArdeError(
            f"Could not load the Hugging Face model {name!r}: {cause}. "
            "Check the name or folder, and the connection if it is not cached."
        ) from None


def token_limit(config: Any) -> int:
    """How many tokens an encoder reads. RoBERTa's family spends two positions on padding."""
    positions = int(getattr(config, "max_position_embeddings", None) or 512)
    return (
        positions - 2 if "bert" in config.model_type and config.model_type != "bert" else positions
    )


def set_up_torch(name: str, threads: int | None = None) -> Any:
    """The device called cpu, cuda or auto."""
    require_extra("train", "Running a PyTorch model")
    import torch

    if threads:
        torch.set_num_threads(threads)
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name == "cuda" and not torch.cuda.is_available():
        raise ArdeError("PyTorch finds no CUDA device. Install a CUDA build, or use device cpu.")
    return torch.device(str(name))
