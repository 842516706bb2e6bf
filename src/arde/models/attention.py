"""The attention study: where each aspect's view, and the context view, look in a sentence."""

from collections.abc import Mapping

from arde.core.types import Array, Span
from arde.models.model import Model

CONTEXT_VIEW = "context view"
Study = tuple[list[str], dict[str, Array]]


def attention_study(model: Model, text: str, aspects: Mapping[str, Span]) -> Study | None:
    """The sentence's tokens and a map over them for each view. None if the model has no attention.

    Paired and marked inputs are other sequences, so for them there is only the context view.
    """
    bare = model.inputs.bare(text)
    views = {name: model.inputs.normal(text, bare, span) for name, span in aspects.items()}
    views = {name: view for name, view in views.items() if view.tokens is bare}
    views[CONTEXT_VIEW] = model.inputs.context(bare)
    content = slice(*bare.content)
    maps = {}
    for name, view in views.items():
        if (weights := model.attention(view)) is None:
            return None
        maps[name] = weights[content]
    return [text[start:end] for start, end in bare.offsets[content]], maps
