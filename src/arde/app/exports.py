"""The files that can be taken away. Those that the command line writes too come from its code."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from arde.app.api import ExportKind
from arde.app.basis import records_of
from arde.app.corrections import ProjectRecords, finding_key
from arde.app.store import Store
from arde.app.view import View
from arde.core.files import replacing
from arde.text.cleaning import clean
from arde.workflow.job import Job, write_outputs

SUFFIXES: dict[ExportKind, str] = {
    "report": ".html",
    "workbook": ".xlsx",
    "codebook": ".toml",
    "results": ".jsonl",
    "training": ".csv",
}
_FORMULA = re.compile(r"[\s=+\-@]*")  # what a spreadsheet would calculate from
_MAX_NAME = 60


def export_path(store: Store, kind: ExportKind) -> Path:
    return store.work / "exports" / f"{kind}{SUFFIXES[kind]}"


def export_name(project: str, kind: ExportKind) -> str:
    return "-".join([*re.findall(r"[^\W_]+", project[:_MAX_NAME]), kind]) + SUFFIXES[kind]


def write_export(store: Store, view: View, kind: ExportKind) -> None:
    summary, path = store.summary(), export_path(store, kind)
    records = records_of(store, store.counted_files(), summary.layout, view.state.sentiments)
    if view.state.coding.models:
        records = replace(records, decided=view.uncorrected)
    store.folder(path.parent.name)
    with replacing(path) as scratch:
        if kind == "training":
            with scratch.open("w", encoding="utf-8-sig", newline="") as file:
                csv.writer(file).writerows(_training_rows(view, records))
        else:
            job = Job(
                source=[],
                report=scratch if kind == "report" else None,
                codebook=scratch if kind == "codebook" else None,
                results=scratch if kind in ("workbook", "results") else None,
                title=summary.name or None,
            )
            write_outputs(job, records, view.study)
        scratch.chmod(0o600)


def _plain(text: str, start: int, end: int) -> tuple[int, str]:
    """Return a stretch and its start, less any beginning that would make it a formula."""
    skipped = _FORMULA.match(text, start, max(start, end))
    start = skipped.end() if skipped else start
    return start, text[start:end].rstrip()


def _training_rows(view: View, records: ProjectRecords) -> Iterator[list[object]]:
    feedback, counted = view.feedback, set(view.feedback.rows.tolist())
    yield ["text", "aspect", "start", "clause", "label", "request", "corrected"]
    for record in records:
        if not (record.row in counted and record.readable and record.findings):
            continue
        keep = feedback.settings.keep_personal_data
        whole = clean(record.text) if keep else feedback.people.masked(record.text, record)
        offset, text = _plain(whole, 0, len(whole))
        for finding in record.findings:
            part = finding.aspect or finding
            start, words = _plain(whole, part.start, part.end)
            if words:
                place = [words, start - offset, ""] if finding.aspect else ["", "", words]
                marks = finding.request, finding_key(record, finding) in view.state.sentiments
                yield [text, *place, finding.sentiment, *("yes" if own else "no" for own in marks)]
