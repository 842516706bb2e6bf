"""`arde train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.cli import options
from arde.cli.console import progress, say
from arde.design import Architecture, Design, PositionBias, Strategy
from arde.errors import ArdeError, require_extra
from arde.io.benchmarks import load_examples
from arde.io.manifest import Manifest, model_folder
from arde.text.passages import split_examples
from arde.training.settings import DEFAULT_ENCODER, Recipe, Settings, default_learning_rate
from arde.training.splitting import hold_out, without
from arde.types import Example

_MODEL, _RUN = "The model", "The run"


def train(
    data: Annotated[list[str], Argument(help="Labelled files, or names such as mams:train.")],
    output: Annotated[Path, Option("--output", "-o", help="The model folder to write.")],
    dev: Annotated[
        list[str] | None, Option(help="Development data. Repeatable. Default: a tenth of DATA.")
    ] = None,
    data_dir: options.DataDir = None,
    init: Annotated[
        str | None,
        Option(help="Continue from a model folder, or 'default'.", rich_help_panel=_MODEL),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(
            help=f"A Hugging Face name or folder. Default: {DEFAULT_ENCODER}",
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
    if init and any((encoder, strategy, architecture, position_bias, vectors)):
        raise ArdeError(
            "--init keeps that model's design. Drop --encoder, --strategy, --architecture, "
            "--position-bias and --vectors, or drop --init."
        )
    architecture = architecture or Architecture.TRANSFORMER
    if architecture is Architecture.TRANSFORMER:
        strategy = strategy or Strategy.AVERAGED
    design = Design(
        architecture=architecture,
        strategy=strategy,
        position_bias=position_bias or PositionBias.NONE,
    )
    if vectors and not architecture.recurrent:
        raise ArdeError("--vectors is for recurrent models. Add --architecture lstm, or drop it.")
    given, given_dev = (
        load_examples(*data, data_dir=data_dir),
        load_examples(*dev or (), data_dir=data_dir),
    )

    import torch

    from arde.models.building import new_model, open_model
    from arde.scorers.hub import set_up_torch
    from arde.training.run import train_and_save

    place = set_up_torch(device or "auto", threads)
    torch.manual_seed(seed)
    model = (
        open_model(model_folder(init))
        if init
        else new_model(design, encoder or DEFAULT_ENCODER, vectors)
    )
    model.network.to(place)
    design = model.manifest.design
    recurrent = design.architecture.recurrent
    settings = Settings(
        recipe=recipe,
        epochs=epochs or (30 if recurrent else 4),
        patience=patience or (5 if recurrent else 3),
        batch_size=batch_size or (64 if recurrent else 16),
        learning_rate=learning_rate
        or default_learning_rate(design, model.manifest.encoder, bool(init)),
        # With only some aspects marked, a tagger would learn that every word is one.
        tagging=design.one_pass and any(example.exhaustive for example in given),
        seed=seed,
    )
    examples, dev_examples = _separate(given, given_dev, model.window_bytes, seed)
    sources = {
        "data": [Path(source).name for source in data],
        "development_data": [Path(source).name for source in dev or ()],
        "init": init and {"name": Path(init).name, **model.manifest.training},
    }
    with progress("Training") as update:
        manifest = train_and_save(model, examples, dev_examples, settings, output, sources, update)
    _tell(manifest, output)


def _separate(
    given: list[Example], given_dev: list[Example], window: int, seed: int
) -> tuple[list[Example], list[Example]]:
    examples, dev = split_examples(given, window), split_examples(given_dev, window)
    if not dev:
        examples, dev = hold_out(examples, seed)
    elif not any(example.labelled for example in without(examples, dev)):
        say(
            "Warning: --dev repeats the training data, so its figures and λ will flatter the model."
        )
    elif shared := len(examples) - len(without(examples, dev)):
        say(f"Leaving out {shared:,} training sentences that the development data also has.")
        examples = without(examples, dev)
    counts = [sum(len(example.labelled) for example in part) for part in (examples, dev)]
    say(f"Training on {counts[0]:,} labelled aspects, with {counts[1]:,} for development.")
    return examples, dev


def _tell(manifest: Manifest, output: Path) -> None:
    figures = manifest.training["development"]
    say(
        f"Development accuracy on {figures['rows']:,} rows: {figures['pytorch_accuracy']:.1%} in "
        f"PyTorch, {figures['onnx_accuracy']:.1%} as ONNX ({manifest.training['precision']}), "
        f"{figures['onnx_accuracy_with_arde']:.1%} with ARDE at λ = {manifest.lambda_:g}."
    )
    say(f"Wrote {output}. Try: arde analyze --model {output} --text 'Great food, slow service.'")
