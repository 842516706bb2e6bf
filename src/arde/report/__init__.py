"""One self-contained HTML page that a manager can read unaided."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import write_text
from arde.core.record import Record
from arde.insights.summary import Summary
from arde.report.axes import Axes
from arde.report.content import report_content
from arde.report.sampling import embed
from arde.tables.dates import DateOrder, find_date_column
from arde.tables.table import SAMPLE_ROWS, find_column

REPORT_SUFFIXES = (".html", ".htm")
_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("figures.js", "charts.js", "page.js")


@dataclass(frozen=True, kw_only=True)
class ReportOptions:
    source: str = ""
    title: str | None = None
    by: str | None = None
    date_column: str | None = None
    date_order: DateOrder | None = None

    def resolved(self, columns: Sequence[str], source: str) -> "ReportOptions":
        """With the columns spelt as the table spells them. An unknown one is refused."""
        by, dated = self.by, self.date_column
        return replace(
            self,
            by=by and find_column(columns, by, source, "--by"),
            date_column=dated and find_column(columns, dated, source, "--date-column"),
        )


def write_report(
    path: Path, records: Iterable[Record], options: ReportOptions, summary: Summary | None = None
) -> None:
    """`records` is read several times, and never held in memory."""
    import jinja2

    sample = list(islice(records, SAMPLE_ROWS))
    if not sample:
        raise ArdeError(f"{options.source} holds no results. Run `arde analyze` again.")
    fields = [record.fields for record in sample]
    options = options.resolved(
        list(dict.fromkeys(k for row in fields for k in row)), options.source
    )
    axes = Axes(
        records, options.by, options.date_column or find_date_column(fields), options.date_order
    )
    summary = summary or Summary.of(records)
    script = "\n".join((_PAGE / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_PAGE), autoescape=True)
    page = environment.get_template("report.html").render(
        options=options,
        summary=summary,
        axes=axes,
        model=sample[0].model,
        lambda_=sample[0].lambda_,
        data=embed(report_content(records, summary, axes) | {"by": options.by}),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_text(path, page)
