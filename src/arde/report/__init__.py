"""One self-contained HTML page that a manager can read unaided."""

import base64
import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from arde.core.files import write_text
from arde.insights import wording

if TYPE_CHECKING:
    from arde.insights.study import Study

REPORT_SUFFIXES = (".html", ".htm")
_PAGE = Path(__file__).parent / "page"  # its script and styles are built from frontend/


def write_report(path: Path, study: "Study", title: str | None = None) -> None:
    import jinja2

    from arde.report.content import report_content
    from arde.report.sampling import embed

    script = (_PAGE / "report.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(_PAGE), autoescape=True)
    page = environment.get_template("report.html").render(
        title=title or "What customers want fixed",
        insights=study.answers,
        wording=wording,
        data=embed(report_content(study)),
        styles=(_PAGE / "report.css").read_text(encoding="utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_text(path, page)
