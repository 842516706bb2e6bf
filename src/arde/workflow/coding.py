"""The study of records that a language model codes."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from arde.codebook.book import Codebook
from arde.codebook.decisions import file_key, for_proposing
from arde.codebook.propose import propose
from arde.coding.editing import edited
from arde.coding.learning import agreement, lessons_of, teach
from arde.coding.plan import Plan, plan_of, to_send
from arde.coding.reviews import reviews_of
from arde.coding.settings import CoderSettings
from arde.core.record import Record
from arde.insights.feedback import Feedback, read_feedback
from arde.insights.settings import Settings
from arde.insights.study import Study
from arde.workflow.progress import Monitor, Stage
from arde.workflow.stages import embed, one_thread, study_of, study_under

log = logging.getLogger(__name__)


def plan_coding(records: Iterable[Record], settings: Settings, coder: CoderSettings) -> Plan:
    """Return which host `coded_study` would send how many reviews and tokens. It makes no call."""
    reviews = reviews_of(_masked_feedback(records, settings))
    return plan_of(reviews, settings.codebook or Codebook(), coder)


def coded_study(
    records: Iterable[Record],
    settings: Settings,
    coder: CoderSettings,
    monitor: Monitor | None = None,
) -> Study:
    """Return the study under the codebook as the model edits it.

    The records are read several times. The study's codebook holds the model's decisions, so
    `study_of` gives the same figures from it, with no call.
    """
    monitor, given = monitor or Monitor(), settings.codebook or Codebook()
    monitor.tell(Stage.CODING)
    plain = _masked_feedback(records, settings)
    reviews = reviews_of(plain)
    plan = plan_of(reviews, given, coder)
    log.warning("%s", plan)  # not as information, which Python would not show unasked
    if not plan.reviews:
        return study_of(records, settings, monitor)
    book = edited(
        given,
        to_send(reviews, given, coder.budget),
        coder,
        lambda step, done: monitor.tell(Stage.CODING, done, f"({step})"),
    )
    book.coding.files = list(dict.fromkeys([*book.coding.files, file_key(plain.keys)]))
    feedback = read_feedback(records, replace(settings, codebook=book))
    embeddings = embed(feedback, given, monitor)
    monitor.tell(Stage.GROUPING)
    # The analyst's problems stay as they are, unless the encoder has reviews to code with them.
    taught = [id for id in book.problems if plan.past_budget or id not in given.problems]
    lessons = lessons_of(book, plain)
    with one_thread():
        if taught and (measured := agreement(book, taught, lessons, embeddings)) is not None:
            book.coding.agreement = measured
        teach(book, taught, lessons, embeddings)
        # What is only praised, and general opinion, still need their themes.
        book = propose(book, for_proposing(feedback.corpus, book, feedback.keys), embeddings)
    known = {*given.themes, *given.problems}
    suggested = {*book.themes, *book.problems} - known if known else set()
    return study_under(book, feedback, embeddings, suggested)


def _masked_feedback(records: Iterable[Record], settings: Settings) -> Feedback:
    """Whatever the reader may see, the model gets no personal data."""
    return read_feedback(records, replace(settings, codebook=None, keep_personal_data=False))
