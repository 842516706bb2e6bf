"""Saving a newly chosen λ: in a model's folder, in a copy of it, or in a wrapper."""

import shutil
from dataclasses import replace
from pathlib import Path

from arde.catalog.folder import (
    Wrapper,
    check_destination,
    read_folder,
    write_manifest,
    write_wrapper,
)
from arde.catalog.names import Kind, ModelName
from arde.core.calibration import Calibration
from arde.core.design import ContextView
from arde.core.errors import ArdeError
from arde.core.files import replacing
from arde.core.manifest import Manifest


def check_retuning(model: str, output: Path | None) -> None:
    if output:
        check_destination(output)
    elif ModelName.of(model).kind is not Kind.FOLDER:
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
    named = ModelName.of(model)
    source = named.folder
    saved = Wrapper(model=str(named.absolute())) if named.wrapped else read_folder(source)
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
