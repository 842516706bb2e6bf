"""`arde data`."""

from typing import Annotated

from typer import Option

from arde.cli import options
from arde.cli.console import make_console, plain, say
from arde.corpora import benchmarks


def data(
    download: Annotated[
        list[str] | None, Option(help="Fetch and verify a benchmark, or 'all'. Repeatable.")
    ] = None,
    data_dir: options.DataDir = None,
    mirror: Annotated[
        str, Option(help="A server with the same /OWNER/REPOSITORY/COMMIT/PATH layout.")
    ] = benchmarks.GITHUB,
) -> None:
    """List the benchmarks with their terms, or download them."""
    folder = benchmarks.data_folder(data_dir)
    if download:
        for name in benchmarks.BENCHMARKS if "all" in download else download:
            benchmarks.download(name, folder, mirror)
            say(f"{name} is in {folder}. Terms: {benchmarks.BENCHMARKS[name].terms}")
        return
    console = make_console()
    for name, benchmark in benchmarks.BENCHMARKS.items():
        present = benchmarks.is_present(name, folder)
        state = "present" if present else f"absent; run `arde data --download {name}`"
        console.print(plain(name, "bold"), f"({state})")
        console.print(f"  {benchmark.about}")
        console.print(f"  Labelled by: {benchmark.credit}")
        console.print(f"  Terms: {benchmark.terms}")
        names = " ".join(f"{name}:{split}" for split in benchmark.splits)
        console.print(f"  Use as: {names}\n" if names else "")
    console.print(plain(f"Folder: {folder}"))
