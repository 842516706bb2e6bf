"""`arde train`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.analysis.analyzer import Analyzer
from arde.analysis.loading import load
from arde.catalog.folder import check_destination
from arde.catalog.names import DEFAULT_MODEL, model_folder
from arde.cli import options
from arde.cli.console import progress, say
from arde.cli.labelled import LabelledReader
from arde.core.design import Architecture, Design, PositionBias, Strategy
from arde.core.errors import ArdeError, require_extra
from arde.core.manifest import Manifest
from arde.core.types import Example
from arde.evaluation.findings import finding_scores
from arde.evaluation.pipeline import score_given
from arde.training.preparing import prepare
from arde.training.settings import DEFAULT_ENCODER, LambdaRule, Recipe, Wishes

_MODEL, _RUN = "The model", "The run"


def train(
    data: Annotated[list[str], Argument(help="Labelled files, or names such as mams:train.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    dev: Annotated[
        list[str] | None, Option(help="Development data. Repeatable. Default: a tenth of DATA.")
    ] = None,
    test: Annotated[
        list[str] | None, Option(help="Data to keep out of training, and to score at the end.")
    ] = None,
    labels: options.Labels = None,
    all_marked: Annotated[
        bool, Option("--all-marked", help="A table marks every aspect of its texts, not only some.")
    ] = False,
    data_dir: options.DataDir = None,
    init: Annotated[
        str | None,
        Option(help="The model to continue. Default: the bundled one.", rich_help_panel=_MODEL),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            help="Start afresh from this Hugging Face name or folder.",
            rich_help_panel=_MODEL,
        ),
    ] = None,
    strategy: Annotated[
        Strategy | None, Option(help="Default: averaged.", rich_help_panel=_MODEL)
    ] = None,
    architecture: Annotated[
        Architecture | None, Option(help="Default: transformer.", rich_help_panel=_MODEL)
    ] = None,
    position_bias: Annotated[
        PositionBias | None, Option(help="Default: none.", rich_help_panel=_MODEL)
    ] = None,
    vectors: options.Vectors = None,
    recipe: Annotated[
        Recipe, Option(help="paper is plain training.", rich_help_panel=_RUN)
    ] = Recipe.ROBUST,
    lambda_rule: options.Rule = LambdaRule.DEVELOPMENT,
    epochs: Annotated[
        int | None, Option(min=1, help="At most. Default: 4; recurrent: 30.", rich_help_panel=_RUN)
    ] = None,
    patience: Annotated[
        int | None,
        Option(min=1, help="Epochs without gain. Default: 3; recurrent: 5.", rich_help_panel=_RUN),
    ] = None,
    batch_size: Annotated[
        int | None, Option(min=1, help="Default: 16; recurrent: 64.", rich_help_panel=_RUN)
    ] = None,
    learning_rate: Annotated[
        float | None, Option(min=0, help="Default: by the encoder's size.", rich_help_panel=_RUN)
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32, rich_help_panel=_RUN)] = 1,
    threads: options.Threads = None,
    device: options.TrainDevice = None,
) -> None:
    """Train a model, and save it as a folder that runs without PyTorch.

    After a kill, the same command continues from the last finished epoch.
    """
    require_extra("train", "arde train")
    fresh = any((encoder, strategy, architecture, position_bias, vectors))
    if init and fresh:
        raise ArdeError(
            "--init keeps that model's design. Drop --encoder, --strategy, --architecture, "
            "--position-bias and --vectors, or drop --init."
        )
    if lambda_rule is LambdaRule.ENLARGED and recipe is Recipe.ROBUST:
        raise ArdeError(
            "--lambda-rule enlarged is for --recipe paper: the robust recipe already trains on "
            "joined and reversed sentences. Add --recipe paper, or drop --lambda-rule."
        )
    if not init and not fresh and recipe is Recipe.ROBUST:
        init = DEFAULT_MODEL
        say("Starting from the bundled English model. For a fresh start, add --encoder.")
    design = _design(architecture, strategy, position_bias, vectors)
    check_destination(output)
    read = LabelledReader(data_dir, labels)
    given, given_dev, given_test = read(data), read(dev), read(test)
    if all_marked:
        given, given_dev = (
            [replace(e, exhaustive=True) for e in part] for part in (given, given_dev)
        )

    import torch

    from arde.models.architectures import new_model, open_model
    from arde.scorers.hub import set_up_torch
    from arde.training.run import train_on_labels

    place = set_up_torch(device or "auto", threads)
    torch.manual_seed(seed)
    before = load(init, threads=threads) if init else None
    if init:
        model = open_model(model_folder(init))
    else:
        model = new_model(design, encoder or DEFAULT_ENCODER, vectors)
    model.network.to(place)
    examples, dev_examples = prepare(given, given_dev, given_test, model.window_bytes, seed)
    wishes = Wishes(recipe, epochs, patience, batch_size, learning_rate, seed)
    sources = {
        "data": [Path(source).name for source in data],
        "development_data": [Path(source).name for source in dev or ()],
        "lambda_rule": lambda_rule,
    }
    with progress("Training") as update:
        manifest = train_on_labels(
            model, before, examples, dev_examples, wishes, output, sources, update
        )
    _tell(manifest)
    after = load(output, threads=threads)
    for name, part in (("Development", dev_examples), ("Test", given_test)):
        if part:
            _compare(name, part, before, after)
    say(f"Wrote {output}. Use it with: arde analyze FILE --model {output}")


def _design(
    architecture: Architecture | None,
    strategy: Strategy | None,
    position_bias: PositionBias | None,
    vectors: Path | None,
) -> Design:
    architecture = architecture or Architecture.TRANSFORMER
    if architecture is Architecture.TRANSFORMER:
        strategy = strategy or Strategy.AVERAGED
    if vectors and not architecture.recurrent:
        raise ArdeError("--vectors is for recurrent models. Add --architecture lstm, or drop it.")
    bias = position_bias or PositionBias.NONE
    return Design(architecture=architecture, strategy=strategy, position_bias=bias)


def _tell(manifest: Manifest) -> None:
    figures = manifest.training["development"]
    accuracy = f": {figures['onnx_accuracy']:.1%} accurate"
    accuracy += f", against {figures['pytorch_accuracy']:.1%} in PyTorch"
    say(
        f"Exported as {manifest.training['precision']}{accuracy if figures['rows'] else ''}. "
        f"λ = {manifest.lambda_:g}."
    )
    if manifest.calibration is None:
        say("There are too few development rows to choose λ or calibrate the confidence.")
    if manifest.extraction_threshold is None:
        say("This model has no tagger: give it aspects, or the bundled English one will find them.")


def _compare(name: str, examples: list[Example], before: Analyzer | None, after: Analyzer) -> None:
    def accuracy(analyzer: Analyzer) -> str:
        return f"{score_given(analyzer, examples)[0].accuracy(analyzer.lambda_):.1%}"

    def complaints(analyzer: Analyzer) -> str:
        documents = list(analyzer.pipe(example.text for example in examples))
        return f"{finding_scores(examples, documents)['complaint']['f1']:.1%}"

    rows = sum(len(example.labelled) for example in examples)
    for measure, title, applies in (
        (accuracy, f"accuracy on {rows:,} rows", rows),
        (complaints, "F1 for complaints", any(c.complaint for e in examples for c in e.clauses)),
    ):
        if applies:
            earlier = f"{measure(before)} before training, " if before else ""
            say(f"{name} {title}: {earlier}{measure(after)} after.")
