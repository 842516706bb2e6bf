"""One self-contained HTML page that a manager can read unaided."""

import base64
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arde.core.files import write_text
from arde.insights import wording
from arde.insights.questions import Questions
from arde.insights.study import study_of
from arde.report.content import report_content
from arde.report.sampling import embed

REPORT_SUFFIXES = (".html", ".htm")
_PAGE = Path(__file__).parent / "page"
_SCRIPTS = ("figures", "view", "elements", "charts", "quotes", "answers", "page")


@dataclass(frozen=True, kw_only=True)
class ReportOptions(Questions):
    """Only until `arde analyze` makes a study itself."""

    title: str | None = None


def write_report(path: Path, study: Any, title: Any = None, summary: object = None) -> None:
    import jinja2

    if isinstance(title, ReportOptions):
        study, title = study_of(study, title), title.title

    script = "\n".join((_PAGE / f"{name}.js").read_text(encoding="utf-8") for name in _SCRIPTS)
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_PAGE), autoescape=True)
    page = environment.get_template("report.html").render(
        title=title or "What customers want fixed",
        study=study,
        insights=study.answers,
        wording=wording,
        data=embed(report_content(study)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_text(path, page)
