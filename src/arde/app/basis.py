"""What a run leaves, from which the view under any state is quickly made."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arde.analysis.run import name_files
from arde.app.api import Layout
from arde.app.corrections import ProjectRecords, Sentiments, correct_feedback
from arde.app.state import State
from arde.app.store import Store, StoredFile, text_key
from arde.app.vectors import KeptVectors
from arde.app.view import Latest, View
from arde.codebook.book import Codebook
from arde.codebook.decisions import Decisions
from arde.codebook.reassign import Assigner, Matches, matching_key
from arde.insights.feedback import Feedback, read_feedback
from arde.insights.people import find_people, rows_of
from arde.insights.settings import Settings
from arde.tables.dates import DateOrder
from arde.tables.scale import NO_SCALE
from arde.tables.table import FILE_COLUMN
from arde.workflow.packing import pack, unpack
from arde.workflow.study_cache import program_key


def is_current(store: Store) -> bool:
    """Return whether the last run was this program's. If not, another must be made."""
    return store.has_cached("feedback", program_key())


def records_of(
    store: Store, files: Sequence[StoredFile], layout: Layout, sentiments: Sentiments
) -> ProjectRecords:
    columns = layout.date_column, layout.rating_column, layout.group_column
    return ProjectRecords(store, [file.id for file in files], columns, sentiments)


def settings_of(
    files: Sequence[StoredFile], layout: Layout, threads: int | None, book: Codebook
) -> Settings:
    return Settings(
        source=name_files([file.name for file in files]),
        by=layout.group_column or None,
        compared=(FILE_COLUMN,),
        date_column=layout.date_column or None,
        date_order=layout.date_order and DateOrder(layout.date_order),
        rating_column=layout.rating_column or None,
        rating_scale=layout.rating_scale if layout.rating_column else NO_SCALE,
        keep_personal_data=bool(layout.keep_personal_data),
        codebook=book,
        threads=threads,
    )


def read_files(
    store: Store, files: Sequence[StoredFile], layout: Layout, threads: int | None, book: Codebook
) -> tuple[Feedback, Latest | None]:
    """Of the codebook, the feedback keeps only a language model's decisions."""
    settings = settings_of(files, layout, threads, book)
    feedback = read_feedback(records_of(store, files, layout, {}), settings)
    dated = feedback.settings.date_column if layout.date_column else None
    settings = replace(feedback.settings, date_column=dated, codebook=None)
    feedback = replace(feedback, settings=settings)
    new = [file for file in files if file.batch == files[-1].batch]
    if len(new) == len(files):
        return feedback, None
    earlier = records_of(store, files[: -len(new)], layout, {})
    return feedback, _latest(store, feedback, earlier, new)


def _latest(
    store: Store, feedback: Feedback, earlier: ProjectRecords, new: Sequence[StoredFile]
) -> Latest:
    """Of a review that two months' files have, either copy may be the one that is counted."""
    copies = find_people(earlier, feedback.settings).copies
    displaced = feedback.people.copies - copies
    texts = Counter(
        text_key(row[0].text) for place, row in enumerate(rows_of(earlier)) if place in displaced
    )
    is_new = feedback.rows >= store.first_row([file.id for file in new])
    places = {row: place for place, row in enumerate(feedback.rows.tolist()) if is_new[place]}
    for record in store.records_with_texts(texts):
        key = text_key(record.text)
        if texts[key] and record.row in places:
            is_new[places.pop(record.row)] = False
            texts[key] -= 1
    repeated = feedback.counts.copies - len(copies)
    return Latest(files=[file.name for file in new], is_new=is_new, repeated=repeated)


@dataclass(frozen=True, kw_only=True)
class Basis:
    store: Store
    feedback: Feedback  # with a language model's decisions, and no correction
    latest: Latest | None
    vectors: KeptVectors
    assigner: Assigner

    @staticmethod
    def of(store: Store, book: Codebook, feedback: Feedback, latest: Latest | None) -> "Basis":
        vectors = KeptVectors(store, feedback, book)
        assigner = Assigner(feedback.corpus.segments, vectors.embeddings)
        return Basis(
            store=store, feedback=feedback, latest=latest, vectors=vectors, assigner=assigner
        )

    @staticmethod
    def load(store: Store, state: State) -> "Basis":
        [stored] = store.cached("feedback", program_key())
        basis = Basis.of(store, state.book, *unpack(stored, tuple[Feedback, Latest | None]))
        for matches in store.cached("matches", program_key() + matching_key(state.book)):
            basis.assigner.restore(state.book, unpack(matches, Matches))
        return basis

    @staticmethod
    def read(store: Store, state: State, threads: int | None) -> "Basis":
        files, layout = store.counted_files(), store.summary().layout
        return Basis.of(store, state.book, *read_files(store, files, layout, threads, state.book))

    def serves(self, state: State) -> bool:
        """Return whether a state has the decisions that the records were read with."""
        old, new = self.feedback.decisions, Decisions.of(state.book)
        changed_kind = (old.requests ^ new.requests).intersection(state.coding.problems)
        return old.readings == new.readings and not changed_kind

    def save(self) -> None:
        self.store.cache("feedback", program_key(), pack((self.feedback, self.latest)))

    def save_matches(self, state: State) -> None:
        """Store the new vectors, and the matches of the last view, which was of this state."""
        self.vectors.save()
        key = program_key() + matching_key(state.book)
        self.store.cache("matches", key, pack(self.assigner.stored()))

    def view(self, state: State, revision: int, earlier: View | None = None) -> View:
        is_own = earlier and earlier.uncorrected is self.feedback
        if earlier and is_own and earlier.state.sentiments == state.sentiments:
            corrected = earlier.corrected
        else:
            corrected = correct_feedback(self.store, self.feedback, state.sentiments)
        return View(
            revision=revision,
            state=state,
            uncorrected=self.feedback,
            corrected=corrected,
            latest=self.latest,
            vectors=self.vectors,
            codes=self.assigner.assign(state.book, corrected.feedback.corpus.segments),
        )
