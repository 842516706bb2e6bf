"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.core.design import ContextView
from arde.tables.dates import DateOrder
from arde.training.settings import LambdaRule


class Device(StrEnum):
    CPU = "cpu"
    CUDA = "cuda"


Model = Annotated[
    str,
    Option(
        "--model",
        "-m",
        help="A name from `arde models`, a folder, hf:NAME, llm:NAME or openai:NAME.",
    ),
]
Context = Annotated[
    ContextView | None,
    Option(help="What ARDE subtracts: the paper's whole sentence, or the other aspects."),
]
Lambda = Annotated[
    float | None,
    Option(
        "--lambda", help="How much context to subtract; 0 turns ARDE off. Default: the model's."
    ),
]
Rule = Annotated[
    LambdaRule,
    Option(help="enlarged chooses λ on joined and reversed development sentences too."),
]
Topics = Annotated[
    Path | None, Option(help="A codebook, a TOML file of topics, or a table of text and topic.")
]
SaveTopics = Annotated[Path | None, Option(help="Write the codebook, a .toml file for --topics.")]
Results = Annotated[list[Path], Argument(help="One or more files that `arde analyze -o` wrote.")]
Threads = Annotated[int | None, Option(min=1, help="Default: every core that may be used.")]
RunDevice = Annotated[Device, Option(help="Where the model runs.")]
TrainDevice = Annotated[Device | None, Option(help="Default: cuda where there is one.")]
DataDir = Annotated[
    Path | None, Option(help="A local copy of the benchmarks. Default: ARDE_DATA, else the cache.")
]
Vectors = Annotated[
    Path | None,
    Option(help="GloVe, word2vec or fastText text file. Default: the encoder's input embeddings."),
]
Labels = Annotated[
    str | None, Option(help="What other labels mean: 0=negative,1=neutral,2=positive")
]
Force = Annotated[
    bool, Option("--force", help="Replace a file that is edited, read-only or not arde's own.")
]
KeepPersonalData = Annotated[
    bool, Option("--keep-personal-data", help="Show names, emails and long numbers unmasked.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]

_REPORT = "Report"
RatingColumn = Annotated[
    str | None, Option(help="Stars, scores or words. Default: found.", rich_help_panel=_REPORT)
]
RatingScale = Annotated[
    str | None,
    Option(
        help="Worst first: 1-5, 0-10, 0-100, 5-1; or none. Default: found.", rich_help_panel=_REPORT
    ),
]
By = Annotated[
    str | None, Option(help="Compare by this column, such as product.", rich_help_panel=_REPORT)
]
DateColumn = Annotated[
    str | None, Option(help="The trend's column. Default: found.", rich_help_panel=_REPORT)
]
Order = Annotated[
    DateOrder | None, Option(help="How to read dates like 03/04/2026.", rich_help_panel=_REPORT)
]
Title = Annotated[str | None, Option(help="The report's heading.", rich_help_panel=_REPORT)]

_CODER = "Coding by a language model"
Coder = Annotated[
    str | None,
    Option(
        help="openai:MODEL. Sends the masked reviews to OPENAI_BASE_URL.", rich_help_panel=_CODER
    ),
]
CoderBudget = Annotated[
    int | None, Option(help="The most reviews to send. Default: 2000.", rich_help_panel=_CODER)
]
CoderContext = Annotated[
    int | None,
    Option(
        help="The model's window, in tokens. Default: 4096, or 32000 over https.",
        rich_help_panel=_CODER,
    ),
]
