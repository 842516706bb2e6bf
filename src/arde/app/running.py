"""A run: from the files that wait to a project's new figures, which are committed at once."""

import shutil
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache, partial

from arde.analysis.loading import load
from arde.analysis.run import OnError, Run, name_files
from arde.app.api import Layout
from arde.app.basis import Basis, read_files
from arde.app.coding import coded_state
from arde.app.corrections import correct_feedback
from arde.app.store import Order, Store
from arde.app.uploads import Joining, Upload, uploads_of
from arde.app.view import View
from arde.core.errors import ArdeError
from arde.core.files import digest
from arde.core.record import Record
from arde.insights.wording import counted, row_notes
from arde.results import StoredResults
from arde.workflow.job import Analysis, Job, run_job
from arde.workflow.progress import Monitor, Stage
from arde.workflow.stages import proposal


def run_order(
    store: Store, order: Order, monitor: Monitor, threads: int | None
) -> tuple[Basis, View]:
    """Each stage keeps its work as it goes, so the same order continues after any stop."""
    summary, before, layout = store.summary(), store.state(), order.layout
    uploads = [] if order.keeps_uploads else uploads_of(store)
    columns = list(summary.columns)
    _analyse(store, uploads, layout, columns, monitor, threads)
    plan = order.coding
    given = coded_state(store, before, plan.afresh, monitor, threads) if plan else before

    monitor.tell(Stage.EMBEDDING)
    new = [upload.file.id for upload in uploads]
    files = [f for f in store.files() if (f.batch or f.id in new) and f.id not in order.removed]
    feedback, latest = read_files(store, files, layout, threads, given.book)
    if not len(feedback):
        notes = row_notes(feedback.counts, feedback.languages, feedback.model)
        raise ArdeError(" ".join(["No review could be read.", *notes]))
    basis = Basis.of(store, given.book, feedback, latest)
    vectors = basis.vectors

    def embedded(share: float) -> None:
        vectors.save(whole_blocks=True)
        monitor.tell(Stage.EMBEDDING, share)

    phrases = list(dict.fromkeys(segment.phrase for segment in feedback.corpus.segments))
    vectors.embeddings().add(phrases, embedded)
    vectors.save()

    monitor.tell(Stage.GROUPING)
    corrected = correct_feedback(store, feedback, given.sentiments).feedback
    state = given.with_proposal(proposal(given.book, corrected, vectors.embeddings()))
    view = basis.view(state, summary.revision + 1)

    monitor.tell(Stage.WRITING)
    with store.transaction():
        for id in new:
            store.count_file(id, view.revision)
        if plan:
            words = f"Coded {counted(plan.reviews, 'review')} with {plan.model}"
            store.add_step(words, before, state)
        elif summary.revision and state != before:
            source = name_files([upload.file.name for upload in uploads]) or "the reviews"
            store.add_step(f"Suggested what is new in {source}", before, state)
        vectors.save()
        if order.removed:
            for id in order.removed:
                store.remove_file(id)
            store.clear_cache()  # it holds their clauses too
            vectors.write(phrases)
        basis.save()
        basis.save_matches(state)
        store.set_state(state, summary.revision)
        store.update(reviews=len(feedback), layout=layout, columns=columns, order=None)
    for folder in (*(upload.folder for upload in uploads), store.work / "exports"):
        shutil.rmtree(folder, ignore_errors=True)
    return basis, view


def _analyse(
    store: Store,
    uploads: list[Upload],
    layout: Layout,
    columns: list[str],
    monitor: Monitor,
    threads: int | None,
) -> None:
    files = []
    for upload in uploads:
        monitor.tell(Stage.ANALYSING, None, upload.file.name)
        reading = upload.reading(layout)
        with upload.open(reading) as inputs:
            joining = upload.joining(inputs, layout, columns)
            files.append((upload, reading, joining, sum(1 for _ in inputs.rows())))
    open_model = cache(lambda: load(layout.model, threads=threads))
    total, done = sum(rows for *_, rows in files), 0
    for upload, reading, joining, rows in files:
        results = upload.folder / f"{digest([asdict(reading), layout.model])[:16]}.jsonl"
        if not results.exists():
            run = Run(
                sources=[str(upload.path)],
                reading=reading,
                requests=None,
                on_error=OnError.SKIP,
                resume=False,
            )
            tell = partial(_tell, monitor, done, total)
            analysis = Analysis(run=run, open_model=open_model, on_record=tell)
            with upload.naming():
                run_job(Job(source=analysis, results=results, summarise=False, coded=False))
        store.set_records(upload.file.id, _joined(upload, joining, StoredResults(results)))
        done += rows


def _tell(monitor: Monitor, before: int, total: int, record: Record) -> bool:
    """Go by the rows that are analysed, as a file is read far ahead of them."""
    done = before + record.row
    monitor.tell(Stage.ANALYSING, done / total, f"{done:,} of {total:,} rows")
    return True


def _joined(upload: Upload, joining: Joining, records: StoredResults) -> Iterator[Record]:
    for record in records:
        record.fields = joining.cells(record.fields)
        record.error = record.error and upload.named(record.error)
        yield record
