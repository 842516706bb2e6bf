"""Keeping the tables and figures of a Markdown page true to the result files."""

import re
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import write_text
from arde.evaluation.plots import save_figure
from arde.papers import arde_tables, position_tables
from arde.papers.distances import distance_study
from arde.papers.grids import Paper
from arde.papers.results import read_results


def with_tables(page: str, tables: dict[str, str]) -> str:
    """Replace what stands between each table's markers. A table without markers is appended."""
    for name, table in tables.items():
        block = f"<!-- table: {name} -->\n\n{table}\n\n<!-- end -->"
        if found := re.search(rf"<!-- table: {name} -->.*?<!-- end -->", page, re.DOTALL):
            page = page[: found.start()] + block + page[found.end() :]
        else:
            page += f"\n## {name}\n\n{block}\n"
    return page


def write_document(paper: Paper, folder: Path, path: Path, data_dir: Path | None) -> None:
    results = read_results(folder)
    if not results:
        raise ArdeError(f"{folder} holds no result files. Run `arde reproduce {paper}` first.")
    if path.suffix != ".md":
        raise ArdeError(f"The tables are Markdown, so {path} must end in .md.")
    maker = arde_tables if paper is Paper.ARDE else position_tables
    tables, figures = maker.tables(results), dict(maker.figures(results))
    if paper is Paper.POSITION:
        tables["distances"], figures["distances"] = distance_study(data_dir)
    for name, figure in figures.items():
        save_figure(figure, path.parent / "figures" / f"{paper}-{name}.png")
    page = path.read_text(encoding="utf-8") if path.exists() else f"# Results: {paper}\n"
    write_text(path, with_tables(page, tables))
