"""Deciding how a project's files are read, and what must be asked before a run."""

import dataclasses
import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import asdict, replace

from arde.app.api import Layout, Option, Preview, Question
from arde.app.refusals import for_screen
from arde.app.store import Store
from arde.app.uploads import Upload, uploads_of
from arde.catalog.listing import Listed, list_models
from arde.catalog.names import DEFAULT_MODEL
from arde.core.errors import ArdeError, UnsettledError
from arde.core.record import Cells
from arde.insights.mix import is_file_column, mix_columns
from arde.insights.people import rows_of
from arde.insights.periods import spell
from arde.tables import WORKBOOK_MARKS
from arde.tables.dates import read_date, settle_order
from arde.tables.scale import NO_SCALE, Scale, read_scale
from arde.tables.scale_choice import RatingTally, decide_scale
from arde.tables.table import SAMPLE_ROWS, cell_text
from arde.tables.workbook import Workbook
from arde.text.cleaning import clean, encodable
from arde.text.language import MULTILINGUAL_MODEL, languages_of
from arde.text.quotes import excerpt

_SHOWN_ROWS, _MAX_CELL = 8, 300
_ENOUGH_RATINGS = 30  # for their highest to show where their scale ends
_SCALES = ("1-5", "0-10", "1-10", "0-100", "5-1")
_OF_THE_PROJECT = ("date_column", "rating_column", "group_column", "keep_personal_data")


def preview_of(store: Store, given: Layout) -> Preview:
    summary = store.summary()
    scan = _Scan(store, _inherited(given, summary.layout), list(summary.columns))
    error = None
    try:
        scan.read()
    except ArdeError as cause:
        error = encodable(for_screen(str(cause)))
    columns = list(dict.fromkeys(chain(*scan.shown, scan.columns)))
    return Preview(
        layout=scan.layout,
        columns=columns,
        rows=[[_shown(row.get(column)) for column in columns] for row in scan.shown],
        sheets=scan.sheets,
        models=[Option(model["name"], _model_label(model)) for model in list_models()],
        language=scan.language,
        question=next(iter(scan.questions), None),
        error=error,
        notes=list(dict.fromkeys(scan.notes)),
    )


def _shown(cell: object) -> str:
    return excerpt(encodable(cell_text(cell)), _MAX_CELL)


def _model_label(model: Listed) -> str:
    return model["about"] + ("" if model["ready"] else f" (downloads {model['megabytes']} MB once)")


def _inherited(given: Layout, earlier: Layout) -> Layout:
    """Return the layout with what it leaves open as the project's last run had it."""
    unset = [name for name in _OF_THE_PROJECT if getattr(given, name) is None]
    layout = replace(given, **{name: asdict(earlier)[name] for name in unset})
    if layout.date_column == earlier.date_column:
        layout = replace(layout, date_order=layout.date_order or earlier.date_order)
    if layout.rating_column == earlier.rating_column:
        layout = replace(layout, rating_scale=layout.rating_scale or earlier.rating_scale)
    if layout.rating_scale == NO_SCALE:
        layout = replace(layout, rating_column="", rating_scale=None)
    return replace(layout, keep_personal_data=bool(layout.keep_personal_data))


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Collect what the readers of tables say in this thread."""
    said: list[str] = []
    thread, logger = threading.get_ident(), logging.getLogger("arde.tables")

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                said.append(record.getMessage())

    logger.addHandler(handler := Collector())
    try:
        yield said
    finally:
        logger.removeHandler(handler)


@dataclass
class _Scan:
    """One pass over the files that wait or, with none, over the project's own rows."""

    store: Store
    layout: Layout
    columns: list[str]
    shown: list[Cells] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    language: str | None = None
    _text_columns: list[str] = field(default_factory=list)
    _texts: list[str] = field(default_factory=list)
    _dates: set[str] = field(default_factory=set)
    _tally: RatingTally | None = None

    def read(self) -> None:
        files, uploads = self.store.files(), uploads_of(self.store)
        if not files:
            raise ArdeError("The project has no file yet. Add one.")
        if self.layout.header_row and self.layout.header_row < 0:
            raise ArdeError("The header row is counted from 1.")
        for upload in uploads:
            with _warnings() as said:
                is_read = self._read_upload(upload)
            self.notes += [encodable(for_screen(upload.named(message))) for message in said]
            if not is_read:
                return
        if not uploads:
            for place, row in enumerate(rows_of(self.store.records([file.id for file in files]))):
                texts = {record.text_column or "": record.text for record in row}
                self._add(place, row[0].fields | texts, list(texts))
        self.layout = replace(self.layout, text_columns=list(dict.fromkeys(self._text_columns)))
        self._settle_columns()
        self._settle_scale()
        self._settle_dates()
        self._settle_model(bool(uploads))

    def _read_upload(self, upload: Upload) -> bool:
        """Return whether it is known which of its columns hold the reviews."""
        if upload.is_workbook:
            self._list_sheets(upload)
        earlier = self.store.summary().layout.text_columns
        wanted = self.layout.text_columns or earlier
        options = upload.reading(replace(self.layout, text_columns=wanted))
        try:
            with upload.open(options) as inputs:
                date, rating = inputs.date_and_rating()
                joining = upload.joining(inputs, self.layout, self.columns)
                self._fill("date_column", date and joining.names.get(date, date))
                self._fill("rating_column", rating and joining.names.get(rating, rating))
                for place, (table, row) in enumerate(inputs.rows()):
                    if self._tally is None and (rated := self.layout.rating_column):
                        self._tally = RatingTally(rated, table.questions.get(rated))
                    if not row.error:
                        self._add(place, joining.cells(row.values), table.text_columns)
                if not self.shown:
                    raise ArdeError(f"{inputs.name} has a header but no reviews. Export it again.")
        except UnsettledError as error:
            self._ask("text_columns", error, [Option(name, name) for name in error.choices])
            with upload.open(dataclasses.replace(options, text_column=error.choices[:1])) as inputs:
                rows = zip(inputs.rows(), range(_SHOWN_ROWS), strict=False)
                self.shown = [row.values for (_, row), _ in rows]
            return False
        return True

    def _list_sheets(self, upload: Upload) -> None:
        # Some exports give a text file a workbook's ending.
        with upload.path.open("rb") as file:
            if file.read(4).startswith(WORKBOOK_MARKS):
                names = Workbook(upload.path, upload.file.name).sheets
                self.sheets += [n for n in names if len(names) > 1 and n not in self.sheets]

    def _fill(self, name: str, found: str | None) -> None:
        if getattr(self.layout, name) is None:
            self.layout = replace(self.layout, **{name: found})

    def _add(self, place: int, cells: Cells, text_columns: list[str]) -> None:
        texts = [cell_text(cells.get(column)) for column in text_columns]
        if place < SAMPLE_ROWS:
            self._texts += texts
            self._text_columns += text_columns
        if len(self.shown) < _SHOWN_ROWS:
            self.shown.append(cells)
        if self.layout.date_column:
            self._dates.add(cell_text(cells.get(self.layout.date_column)))
        if self.layout.rating_column:
            self._tally = self._tally or RatingTally(self.layout.rating_column)
            self._tally.add(cells, texts)

    def _ask(self, name: str, cause: object, options: list[Option]) -> None:
        message = for_screen(str(cause), remedy=False)
        self.questions.append(Question(field=name, message=message, options=options))

    def _settle_columns(self) -> None:
        products = (name for name in mix_columns(self.columns) if not is_file_column(name))
        self._fill("group_column", next(products, None))
        for name in ("date_column", "rating_column", "group_column"):
            self._fill(name, "")
            if (column := getattr(self.layout, name)) and column not in self.columns:
                raise ArdeError(
                    f"{column!r} cannot be the {name.replace('_', ' ')}, as it holds the reviews "
                    "or is not in the files. Choose another."
                )

    def _settle_scale(self) -> None:
        given = self.layout.rating_scale
        if not (self._tally and self.layout.rating_column):
            self.layout = replace(self.layout, rating_scale=None)
            return
        asked = read_scale(given) if given else None
        try:
            scale = decide_scale(self._tally, asked)
        except ArdeError as error:
            likely = error.choices if isinstance(error, UnsettledError) else ()
            scales = [own for own in dict.fromkeys([*likely, *_SCALES]) if own != given]
            options = [Option(own, _scale_label(own)) for own in scales]
            self._ask("rating_scale", error, [*options, Option(NO_SCALE, "These are not ratings")])
            return
        if scale:
            self._check_joins(self._tally, scale)
            self.layout = replace(self.layout, rating_scale=f"{scale.worst}-{scale.best}")
        elif not given:
            self.layout = replace(self.layout, rating_column="")

    def _check_joins(self, tally: RatingTally, scale: Scale) -> None:
        """Refuse new ratings that are plainly on another scale than those of the project."""
        is_known = self.store.summary().layout.rating_column == tally.column
        if not (is_known and uploads_of(self.store)) or scale.is_converted:
            return
        try:
            own = decide_scale(tally)
        except ArdeError:  # in doubt, the project's scale is the likeliest
            return
        project = read_scale(self.store.summary().layout.rating_scale or NO_SCALE)
        if not (own and project) or own.labels or own.highest == project.highest:
            return
        is_off = any(project.value(cell) is None and own.value(cell) for cell, _ in tally.counts())
        if is_off or tally.counts().total() >= _ENOUGH_RATINGS:
            raise ArdeError(
                f"The new ratings are {own}, and the project's are {project}. Convert them in "
                "the file, or choose no rating column."
            )

    def _settle_dates(self) -> None:
        readings = {cell: read_date(cell) for cell in sorted(self._dates)}
        unclear = [
            (c, dmy, mdy) for c, (dmy, mdy) in readings.items() if dmy and mdy and dmy != mdy
        ]
        if unclear and not (self.layout.date_order or settle_order(readings.values())):
            cell, day_first, month_first = unclear[0]
            options = [Option("dmy", spell(day_first)), Option("mdy", spell(month_first))]
            column = self.layout.date_column
            self._ask("date_order", f"In {column!r}, which day is {_shown(cell)}?", options)

    def _settle_model(self, has_uploads: bool) -> None:
        models = {model["name"]: model for model in list_models()}
        given, earlier = self.layout.model, self.store.summary().layout.model
        if given and given not in models:
            raise ArdeError(f"There is no model {given!r}. Choose one from the list.")
        usual, other = earlier or DEFAULT_MODEL, models[MULTILINGUAL_MODEL]
        spoken = languages_of(map(clean, self._texts)) if has_uploads else ()
        if needed := [code for code in spoken if code != "en" and code in other["languages"]]:
            self.language = f"Some reviews are not in English ({', '.join(needed)})."
            if not (given or other["ready"]):
                options = [
                    Option(MULTILINGUAL_MODEL, f"Download it ({other['megabytes']} MB, once)"),
                    Option(usual, "Leave those reviews out"),
                ]
                self._ask("model", f"{self.language} The multilingual model reads them.", options)
                return
            usual = MULTILINGUAL_MODEL
        self._fill("model", usual)


def _scale_label(scale: str) -> str:
    ends = read_scale(scale)
    return f"{ends.worst} is worst, and {ends.best} is best" if ends else scale
