"""Saving a newly chosen λ: in a model's folder, in a copy of it, or in a wrapper."""

import shutil
from dataclasses import replace
from pathlib import Path

from arde.calibration import Calibration
from arde.design import ContextView
from arde.errors import ArdeError
from arde.files import replacing
from arde.io.manifest import (
    SHIPPED_MODELS,
    Manifest,
    Wrapper,
    check_destination,
    is_wrapped,
    model_folder,
    read_folder,
    write_manifest,
    write_wrapper,
)


def check_retuning(model: str, output: Path | None) -> None:
    if output:
        check_destination(output)
    elif model in SHIPPED_MODELS or is_wrapped(model):
        raise ArdeError(
            f"The model {model!r} has no folder of yours to keep a λ in. Add -o FOLDER."
        )


def save_lambda(
    model: str,
    output: Path | None,
    lambda_: float,
    calibration: Calibration | None,
    context: ContextView | None,
) -> Path:
    source = model_folder(model)
    saved = Wrapper(model=_absolute(model)) if is_wrapped(model) else read_folder(source)
    saved = replace(saved, lambda_=lambda_, calibration=calibration)
    if context and isinstance(saved, Manifest):
        saved = replace(saved, context=context)

    def write(folder: Path) -> None:
        if isinstance(saved, Wrapper):
            write_wrapper(folder, saved)
        else:
            write_manifest(folder, saved)

    if output is None:
        write(source)
        return source
    with replacing(output) as scratch:
        scratch.mkdir()
        for name in () if isinstance(saved, Wrapper) else saved.files:
            shutil.copyfile(source / name, scratch / name)
        write(scratch)
    return output


def _absolute(model: str) -> str:
    """So that a wrapper of a local folder works from any working folder."""
    kind, _, name = model.partition(":")
    return f"{kind}:{Path(name).resolve()}" if kind != "openai" and Path(name).is_dir() else model
