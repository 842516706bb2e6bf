"""Reading labelled data for a command, and asking what numeric labels mean."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.prompt import Prompt

from arde.cli.console import make_console
from arde.core.types import LABELS, Example
from arde.corpora.benchmarks import load_examples
from arde.corpora.labels import CONFLICT, AmbiguousLabelsError, parse_label_map, parse_sentiment


class LabelledReader:
    def __init__(self, data_dir: Path | None, labels: str | None) -> None:
        self._data_dir = data_dir
        self._labels = parse_label_map(labels)

    def __call__(self, sources: Sequence[str] | None) -> list[Example]:
        while True:
            try:
                return load_examples(*sources or (), data_dir=self._data_dir, labels=self._labels)
            except AmbiguousLabelsError as error:
                if not (sys.stdin.isatty() and sys.stderr.isatty()):
                    raise
                for number in error.labels:
                    answer = Prompt.ask(
                        f"What does the label {number} mean?",
                        choices=[*LABELS, CONFLICT],
                        console=make_console(stderr=True),
                    )
                    self._labels[number] = parse_sentiment(answer, "The answer")
