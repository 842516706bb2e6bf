"""The state of each model that has a name."""

from collections.abc import Iterator
from typing import TypedDict

from arde.catalog.folder import ADAPTER, read_folder, read_manifest
from arde.catalog.names import SHIPPED_MODELS, Kind, ModelName
from arde.catalog.opening import languages
from arde.core.errors import ArdeError


class Listed(TypedDict):
    name: str
    about: str
    languages: list[str]
    ready: bool  # usable with no download
    megabytes: int  # on disk if it is ready, and otherwise to download


def list_models() -> Iterator[Listed]:
    for name, shipped in SHIPPED_MODELS.items():
        model = ModelName.of(name)
        try:
            saved, ready = read_folder(model.folder), True
            size = round(sum(path.stat().st_size for path in model.folder.iterdir()) / 1e6)
        except ArdeError:
            if model.kind is not Kind.ADAPTER:
                raise
            saved, ready = read_manifest(model.packaged, [ADAPTER]), False
            size = shipped.download_megabytes
        yield Listed(
            name=name,
            about=shipped.about,
            languages=list(languages(model, saved) or ()),
            ready=ready,
            megabytes=size,
        )
