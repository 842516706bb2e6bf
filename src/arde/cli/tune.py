"""`arde tune`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.analysis.loading import load_with_context
from arde.catalog.names import DEFAULT_MODEL
from arde.catalog.retuning import check_retuning, save_lambda
from arde.cli import options
from arde.cli.console import make_console, progress, say
from arde.cli.labelled import LabelledReader
from arde.core.debias import LAMBDA_GRID
from arde.core.errors import ArdeError, require_extra
from arde.evaluation.pipeline import score_given
from arde.evaluation.plots import PLOT_SUFFIXES, plot_tuning
from arde.results import check_output, check_own_output
from arde.training.augment import enlarge
from arde.training.settings import LambdaRule


def tune(
    data: Annotated[list[str], Argument(help="Development files, or names such as laptop:dev.")],
    model: options.Model = DEFAULT_MODEL,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Save to this folder. Default: the model's own.")
    ] = None,
    plot: Annotated[
        Path | None, Option(help="Draw accuracy against λ: .png, .svg or .pdf.")
    ] = None,
    lambda_rule: options.Rule = LambdaRule.DEVELOPMENT,
    context: options.Context = None,
    labels: options.Labels = None,
    data_dir: options.DataDir = None,
    threads: options.Threads = None,
    device: options.RunDevice = options.Device.CPU,
    force: options.Force = False,
) -> None:
    """Choose λ on development data, calibrate the confidence for it, and save both."""
    check_retuning(model, output)
    if plot:
        check_output(plot, PLOT_SUFFIXES, [])
        if not force:
            check_own_output(plot)
        require_extra("train", "Drawing a picture")
    given = [example for example in LabelledReader(data_dir, labels)(data) if example.labelled]
    if not given:
        raise ArdeError("λ is chosen on labelled aspects, and this data names none. Add some.")
    examples = enlarge(given) if lambda_rule is LambdaRule.ENLARGED else given
    analyzer = load_with_context(model, context, threads, device)
    with progress("Scoring") as update:
        scored, _ = score_given(analyzer, examples, update)
    chosen = scored.best_lambda()
    curve = [scored.accuracy(lambda_) for lambda_ in LAMBDA_GRID]
    console = make_console()
    for lambda_, accuracy in zip(LAMBDA_GRID, curve, strict=True):
        length = 1 + round(39 * (accuracy - min(curve)) / max(max(curve) - min(curve), 1e-9))
        mark = "  chosen" if lambda_ == chosen else ""
        console.print(f"λ {lambda_:.2f}  {accuracy:7.2%}  {'█' * length}{mark}")
    real = scored.first(len(given))  # made-up sentences are harder, and would skew the confidence
    if len(examples) > len(given):
        say(
            f"On the {len(real.gold):,} rows as given, accuracy is {real.accuracy(chosen):.1%} "
            f"at this λ and {real.accuracy(0):.1%} at 0."
        )
    folder = save_lambda(model, output, chosen, real.calibration(chosen), context)
    say(f"Saved λ = {chosen:g}, chosen on {len(scored.gold):,} rows, in {folder}")
    if plot:
        plot_tuning(plot, ", ".join(Path(source).name for source in data), curve, chosen)
        say(f"Wrote {plot}")
