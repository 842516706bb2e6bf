"""A job: from files of reviews or saved results to results, insights, report and codebook."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from arde.analysis.analyzer import Analyzer
from arde.analysis.journal import journal_path
from arde.analysis.run import Run, name_files
from arde.codebook.book import CODEBOOK_SUFFIXES
from arde.codebook.writing import check_proposal, write_proposal
from arde.coding.settings import CoderSettings
from arde.core.errors import ArdeError
from arde.core.record import Record
from arde.insights.settings import Settings
from arde.report import REPORT_SUFFIXES, write_report
from arde.results import RESULT_SUFFIXES, check_output, check_own_output, write_results
from arde.results.joined import JoinedResults
from arde.tables.inputs import Inputs
from arde.tables.scale import NO_SCALE
from arde.tables.table import PLAIN_COLUMN
from arde.workflow.kept_coding import kept_codebook, kept_path
from arde.workflow.progress import Monitor, Stage

if TYPE_CHECKING:
    from arde.insights.study import Study

log = logging.getLogger(__name__)

MOST_STUDIED = 200_000  # records; past it, a study that nothing needs would take too much memory
_WORKERS_AHEAD = 100  # records, by which a model's workers have a full batch in hand


@dataclass(frozen=True, kw_only=True)
class Analysis:
    run: Run
    open_model: Callable[[], Analyzer]  # called once the files are known to be readable
    # Given each record as it comes, until it returns False.
    on_record: Callable[[Record], bool] | None = None


@dataclass(frozen=True, kw_only=True)
class Job:
    source: Analysis | list[Path]  # reviews to analyse, or saved results
    settings: Settings = field(default_factory=Settings)
    results: Path | None = None
    report: Path | None = None
    title: str | None = None
    codebook: Path | None = None
    summarise: bool = True  # study the records even if no file needs that
    coded: bool = True  # study them to give the results their themes and problems
    keep: Sequence[Path] = ()  # further inputs, which no output may replace
    force: bool = False  # replace files that are edited, read-only or not ours
    coder: CoderSettings | None = None

    @property
    def kept(self) -> Path | None:
        """Return where the codebook is written beside results that a language model has coded."""
        book = self.settings.codebook
        if not (self.results and (self.coder or (book and book.coding.models))):
            return None
        path = kept_path(self.results)
        is_given = any(path.resolve() == given.resolve() for given in self.keep)
        return None if is_given and not self.coder else path

    @property
    def outputs(self) -> list[Path]:
        return [path for path in (self.results, self.report, self.codebook, self.kept) if path]

    @property
    def needs_study(self) -> bool:
        is_workbook = self.results is not None and self.results.suffix.lower() == ".xlsx"
        writes = self.report or self.codebook or self.kept or is_workbook
        return bool(writes or self.coder or isinstance(self.source, list))

    @property
    def wants_study(self) -> bool:
        return self.needs_study or self.summarise or (self.coded and self.results is not None)


class Outcome(NamedTuple):
    records: int  # that were analysed
    study: "Study | None"


def run_job(job: Job, monitor: Monitor | None = None) -> Outcome:
    """Do a job. Each output is checked before the work, and replaced only when it is complete."""
    monitor = monitor or Monitor()
    if not isinstance(job.source, Analysis) and job.settings.codebook is None:
        book = kept_codebook(job.source, job.coder)
        job = replace(job, settings=replace(job.settings, codebook=book))
    if job.settings.rating_column or job.settings.rating_scale:
        job = replace(job, settings=replace(job.settings, is_rating_chosen=True))
    _check_outputs(job)
    if isinstance(job.source, Analysis):
        return _analyse(job, job.source, monitor)
    records = JoinedResults(job.source)
    job = replace(job, settings=replace(job.settings, source=name_files(records.labels)))
    return Outcome(0, _conclude(job, records, None, True, monitor))


def _check_outputs(job: Job) -> None:
    inputs = [
        *job.keep,
        *(job.source.run.paths if isinstance(job.source, Analysis) else job.source),
    ]
    for path, suffixes, check_content in (
        (job.results, RESULT_SUFFIXES, check_own_output),
        (job.report, REPORT_SUFFIXES, check_own_output),
        (job.codebook, CODEBOOK_SUFFIXES, check_proposal),
        (job.kept, CODEBOOK_SUFFIXES, check_proposal),
    ):
        if path:
            check_output(path, suffixes, inputs)
            check_output(journal_path(path), (".partial",), inputs)
            if not job.force:
                check_content(path)


def _analyse(job: Job, analysis: Analysis, monitor: Monitor) -> Outcome:
    run, on_record = analysis.run, None if job.coder else analysis.on_record
    with run.open() as inputs:
        settings = _with_columns(job, run, inputs)
        nlp = analysis.open_model()
        book = settings.codebook or (nlp.coder.prototypes.book if nlp.coder else None)
        job = replace(job, settings=replace(settings, codebook=book))
        with run.journal(nlp, next(iter(job.outputs), None)) as journal:
            count, kept = 0, []
            for record in run.records(nlp, inputs, journal):
                count += 1
                if on_record and not on_record(_with_rating(record, job.settings)):
                    on_record = None
                    if not job.wants_study:
                        break
                if (job.summarise or job.coder) and journal is None:
                    kept.append(record)
                if count == _WORKERS_AHEAD and job.wants_study:
                    import_module("sklearn.cluster")  # a second's work, while they are busy
                monitor.tell(Stage.ANALYSING, inputs.share_read(), f"row {record.row:,}")
            del nlp  # the clause encoder is as large, and can take its memory
            affordable = journal is None or count <= MOST_STUDIED
            studied = job.needs_study or (job.wants_study and affordable)
            study = _conclude(job, journal or kept, inputs, studied, monitor)
            if study and job.coder and analysis.on_record:  # they have their problems only now
                all(map(analysis.on_record, _Finished(journal or kept, job.settings, study)))
            return Outcome(count, study)


def _with_columns(job: Job, run: Run, inputs: Inputs) -> Settings:
    """Return the settings with the date and rating columns filled in, and say what was found."""
    asked = job.settings.resolved(inputs.fields, inputs.name)
    date, rating = inputs.date_and_rating() if job.wants_study else (None, None)
    date = None if asked.date_column else date
    if job.needs_study or job.summarise or asked.is_rating_chosen:
        asked = _rated(asked, rating, inputs)
    else:  # nothing shows a rating, so no doubt matters
        unrated = replace(asked, rating_scale=NO_SCALE)
        try:
            asked = _rated(asked, rating, inputs) if inputs.has_question(rating) else unrated
        except ArdeError:
            asked = unrated
    text = not run.reading.text_column
    inputs.tell(text=text, date=date, rating=asked.rating_column, scale=asked.scale)
    if job.wants_study and not (date or asked.date_column) and (unread := inputs.unread_dates()):
        log.info("No dates could be read in %r. Write them as 2026-03-14.", unread[0])
    return replace(asked, source=run.name, date_column=asked.date_column or date)


def _rated(asked: Settings, found: str | None, inputs: Inputs) -> Settings:
    asked = asked.rated_by(asked.rating_column or found)
    if not asked.rating_column:
        return asked
    asked = asked.scaled(inputs.tally_ratings(asked.rating_column))
    is_chosen = asked.is_rating_chosen or inputs.has_question(asked.rating_column)
    return replace(asked, is_rating_chosen=is_chosen)


def _conclude(
    job: Job, records: Iterable[Record], inputs: Inputs | None, studied: bool, monitor: Monitor
) -> "Study | None":
    study = None
    if job.coder:
        from arde.workflow.coding import coded_study

        study = coded_study(records, job.settings, job.coder, monitor)
    elif studied:
        from arde.workflow.stages import study_of

        study = study_of(records, job.settings, monitor)
    monitor.tell(Stage.WRITING)
    _check_outputs(job)  # again, as a file may have been edited during a long run
    write_outputs(job, records, study, inputs)
    return study


def write_outputs(
    job: Job, records: Iterable[Record], study: "Study | None", inputs: Inputs | None = None
) -> None:
    if job.results:
        columns = inputs.columns if inputs else _columns_of(records)
        text_column = inputs.text_columns[0] if inputs else PLAIN_COLUMN
        coded = _Finished(records, job.settings, study)
        write_results(job.results, coded, columns, text_column, study.answers if study else None)
    if study and job.report:
        write_report(job.report, study, job.title)
    for path in (job.codebook, job.kept):
        if study and path:
            write_proposal(path, study.book)
    for path in job.outputs:
        log.info("Wrote %s", path)


def _columns_of(records: Iterable[Record]) -> list[str]:
    names = (name for r in records for name in (*r.fields, r.text_column or PLAIN_COLUMN))
    return list(dict.fromkeys(names))


def _with_rating(record: Record, settings: Settings) -> Record:
    """Write on a record the rating's column and scale, if its fields would not show them again."""
    if settings.scale and (settings.is_rating_chosen or settings.rating_scale):
        record.rating_column, record.rating_scale = settings.rating_column, settings.scale.ends
    elif settings.is_rating_chosen:
        record.rating_column, record.rating_scale = None, NO_SCALE
    return record


@dataclass(frozen=True)
class _Finished:
    """Records with their themes, problems and scale, which can be iterated again and again."""

    records: Iterable[Record]
    settings: Settings
    study: "Study | None"

    def __iter__(self) -> Iterator[Record]:
        study = self.study
        settings = study.feedback.settings if study else self.settings
        if study and study.ratings:  # the findings may have turned the scale round
            settings = replace(settings, scale=study.ratings.scale)
        for record in self.records:
            yield _with_rating(study.coded(record) if study else record, settings)
