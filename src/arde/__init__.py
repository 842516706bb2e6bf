"""Aspect-based sentiment analysis: `arde.load()("Great food, slow service.")`."""

import os

# Reviews stay on the user's machine. These must be set before the libraries are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

from arde.analysis.analyzer import Analyzer
from arde.analysis.loading import from_function, load
from arde.codebook.book import Codebook
from arde.core.errors import ArdeError
from arde.core.types import Aspect, Document, Finding, Opinion, Sentiment
from arde.workflow.api import analyze_file, compare, find_insights, search

__version__ = "0.1.0"
__all__ = [
    "Analyzer",
    "ArdeError",
    "Aspect",
    "Codebook",
    "Document",
    "Finding",
    "Opinion",
    "Sentiment",
    "analyze_file",
    "compare",
    "find_insights",
    "from_function",
    "load",
    "search",
]
