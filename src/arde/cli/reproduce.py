"""`arde reproduce`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from arde.cli import options
from arde.cli.console import progress, say
from arde.core.errors import ArdeError, require_extra
from arde.papers.grids import Paper, Run, grid

_FILTER = "Filters (each repeatable)"


def reproduce(
    paper: Annotated[Paper, Argument(help="Whose grid to run.")],
    model: Annotated[
        list[str] | None, Option(help="A backbone or a recurrent model.", rich_help_panel=_FILTER)
    ] = None,
    variant: Annotated[
        list[str] | None,
        Option(help="A strategy, or a kind of position bias.", rich_help_panel=_FILTER),
    ] = None,
    domain: Annotated[
        list[str] | None, Option(help="laptop or restaurant.", rich_help_panel=_FILTER)
    ] = None,
    seed: Annotated[list[int] | None, Option(help="1 to 5.", rich_help_panel=_FILTER)] = None,
    results: Annotated[Path, Option(help="The folder of result files.")] = Path("results"),
    dry_run: Annotated[
        bool, Option("--dry-run", help="List the runs and estimate the time.")
    ] = False,
    tables: Annotated[
        Path | None,
        Option(
            help="Run nothing; write the tables into this Markdown file, and figures beside it."
        ),
    ] = None,
    vectors: options.Vectors = None,
    data_dir: options.DataDir = None,
    threads: options.Threads = None,
    device: options.TrainDevice = None,
) -> None:
    """Run a paper's experiments. Finished runs are skipped, and a killed one continues."""
    folder = results / paper
    if tables:
        from arde.papers.document import write_document

        write_document(paper, folder, tables, data_dir)
        return say(f"Wrote {tables}")
    runs = _select(
        grid(paper), {"model": model, "variant": variant, "domain": domain, "seed": seed}
    )
    pending = [run for run in runs if not (folder / f"{run.name}.json").exists()]
    hours = sum(run.minutes for run in pending) / 60
    say(
        f"{len(runs) - len(pending)} of {len(runs)} runs are done. "
        f"The rest take about {hours:.1f} hours on two CPU cores."
    )
    if dry_run:
        for run in pending:
            print(f"{run.name}\t{run.minutes:.0f} min")
    if dry_run or not pending:
        return None
    require_extra("train", "arde reproduce")
    from arde.papers.runner import execute
    from arde.scorers.hub import set_up_torch

    place = set_up_torch(device or "auto", threads)
    for number, run in enumerate(pending, 1):
        path = folder / f"{run.name}.json"
        if not path.exists():  # another process may have made it since
            say(f"Run {number} of {len(pending)}: {run.name}")
            with progress(run.name) as update:
                execute(
                    run,
                    path,
                    data_dir=data_dir,
                    vectors=vectors,
                    device=place.type,
                    progress=update,
                )
    return say(
        f"The results are in {folder}. Make tables with: arde reproduce {paper} --tables FILE.md"
    )


def _select(runs: list[Run], filters: dict[str, list[str] | list[int] | None]) -> list[Run]:
    chosen = runs
    for name, wanted in filters.items():
        known = list(dict.fromkeys(getattr(run, name) for run in runs))
        for value in wanted or ():
            if value not in known:
                raise ArdeError(
                    f"--{name} {value} is not in this grid. "
                    f"Choose from {', '.join(map(str, known))}."
                )
        chosen = [run for run in chosen if not wanted or getattr(run, name) in wanted]
    return chosen
