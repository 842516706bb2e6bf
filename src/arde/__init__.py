"""Aspect-based sentiment analysis: `arde.load()("Great food, slow service.")`."""

import os

# Reviews stay on the user's machine. These must be set before the libraries are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

from arde.analyzer import Analyzer
from arde.errors import ArdeError
from arde.loading import from_function, load
from arde.types import Aspect, Document, Opinion, Sentiment

__version__ = "0.1.0"
__all__ = [
    "Analyzer",
    "ArdeError",
    "Aspect",
    "Document",
    "Opinion",
    "Sentiment",
    "from_function",
    "load",
]
