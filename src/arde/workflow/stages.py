"""From records to their study: read, embed, propose, assign, measure."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import partial

from threadpoolctl import threadpool_limits

from arde.codebook.assign import Prototypes, assign
from arde.codebook.book import Codebook
from arde.codebook.bridge import encoder_for
from arde.codebook.config import DEFAULT, Config
from arde.codebook.decisions import for_proposing
from arde.codebook.embeddings import Embeddings
from arde.codebook.propose import propose
from arde.codebook.subjects import find_subjects
from arde.core.record import Record
from arde.insights.feedback import Feedback
from arde.insights.settings import Settings
from arde.insights.study import Study, measure
from arde.text.language import MULTILINGUAL_MODEL
from arde.workflow.progress import Monitor, Stage
from arde.workflow.study_cache import Coded, StudyCache, cached_feedback

_FOREIGN_SHARE = 0.05  # fewer may be English reviews that the detector misread


def study_of(
    records: Iterable[Record], settings: Settings, monitor: Monitor | None = None
) -> Study:
    """Return the study of these records."""
    monitor = monitor or Monitor()
    monitor.tell(Stage.EMBEDDING)
    feedback = cached_feedback(records, settings)
    given = settings.codebook or Codebook()
    cache = StudyCache(feedback, given, _needs_bridge(feedback))
    coded = cache.coded()
    embeddings = embeddings_for(feedback, given, coded and coded.book.options.subjects)
    has_vectors = cache.restore(embeddings)
    _add_findings(embeddings, feedback, monitor)
    monitor.tell(Stage.GROUPING)
    if coded is None:
        coded = _coded(given, feedback, embeddings, DEFAULT)
        cache.keep_coded(coded)
    if not has_vectors:
        cache.keep(embeddings)
    return _measured(feedback, coded, embeddings)


def embed(feedback: Feedback, book: Codebook, monitor: Monitor) -> Embeddings:
    """Return the findings' vectors. They serve for any edit of the codebook but its `subjects`."""
    embeddings = embeddings_for(feedback, book)
    _add_findings(embeddings, feedback, monitor)
    return embeddings


def _add_findings(embeddings: Embeddings, feedback: Feedback, monitor: Monitor) -> None:
    phrases = (segment.phrase for segment in feedback.corpus.segments)
    with one_thread():  # each worker multiplies for itself
        embeddings.add(phrases, partial(monitor.tell, Stage.EMBEDDING))


def _needs_bridge(feedback: Feedback) -> bool:
    return feedback.not_english > _FOREIGN_SHARE * len(feedback) * (
        feedback.model != MULTILINGUAL_MODEL
    )


def embeddings_for(
    feedback: Feedback, book: Codebook, subjects: list[str] | None = None
) -> Embeddings:
    """Return the encoder for these findings, with no vector yet."""
    if subjects is None:
        subjects = book.options.subjects
        if not (subjects or book.themes or book.problems):
            subjects = find_subjects([text.own_words for text in feedback.texts])
    return Embeddings(encoder_for(_needs_bridge(feedback)), subjects, feedback.settings.threads)


def proposal(
    given: Codebook, feedback: Feedback, embeddings: Embeddings, config: Config = DEFAULT
) -> Codebook:
    """Return a copy of a codebook, with what it lacks for these findings."""
    with one_thread():
        corpus = for_proposing(feedback.corpus, given, feedback.keys)
        return propose(given, corpus, embeddings, config)


def study_with(
    given: Codebook, feedback: Feedback, embeddings: Embeddings, config: Config = DEFAULT
) -> Study:
    """Return the study under a codebook, to which a copy adds what it lacks."""
    return _measured(feedback, _coded(given, feedback, embeddings, config), embeddings)


def study_under(
    book: Codebook,
    feedback: Feedback,
    embeddings: Embeddings,
    suggested: set[str],
    config: Config = DEFAULT,
) -> Study:
    """Return the study under a codebook as it stands. This is all that an edit costs."""
    return _measured(feedback, _assigned(book, feedback, embeddings, suggested, config), embeddings)


def _coded(given: Codebook, feedback: Feedback, embeddings: Embeddings, config: Config) -> Coded:
    book = proposal(given, feedback, embeddings, config)
    known = {*given.themes, *given.problems, *(id for id, t in book.themes.items() if t.is_own)}
    suggested = {*book.themes, *book.problems} - known if known else set()
    return _assigned(book, feedback, embeddings, suggested, config)


def _assigned(
    book: Codebook, feedback: Feedback, embeddings: Embeddings, suggested: set[str], config: Config
) -> Coded:
    with one_thread():
        prototypes = Prototypes.of(book, embeddings, config)
        codes = assign(prototypes, feedback.corpus.segments, embeddings)
        return Coded(prototypes.book, codes, suggested)


def _measured(feedback: Feedback, coded: Coded, embeddings: Embeddings) -> Study:
    with one_thread():
        return measure(feedback, *coded, embeddings)


def one_thread() -> AbstractContextManager[object]:
    """Sums in another order could give other clusters. It limits only the libraries now loaded."""
    limit: AbstractContextManager[object] = threadpool_limits(1)
    return limit
