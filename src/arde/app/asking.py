"""Searching and comparing, and the questions that the app asks in its turn."""

import calendar

import msgspec
import numpy as np

from arde.app.api import Matches, Option, Quote, Quotes, Sample, Sides, Suggestion
from arde.app.quotes import MOST_QUOTES, quotes_from_study
from arde.app.refusals import for_screen
from arde.app.view import View
from arde.codebook.segments import PRAISE
from arde.core.types import Array, Sentiment
from arde.editing import Suggestion as Offer
from arde.editing import check_sample
from arde.insights import schema
from arde.insights.comparison import compare_sides
from arde.insights.groups import Groups
from arde.insights.mix import is_file_column
from arde.insights.search import search_findings
from arde.insights.sides import Band
from arde.tables.table import group_key

_NPS_BANDS, _STAR_BANDS = ("Detractors", "Promoters"), ("Low ratings", "High ratings")


def search(view: View, query: str) -> Matches:
    result, in_exact, in_near = search_findings(view.study, query)
    return Matches(
        exact=_matches(view, result.exact, in_exact), near=_matches(view, result.near, in_near)
    )


def _matches(view: View, matches: schema.Matches, findings: Array) -> Quotes:
    """Return a quote for each review: its complaint if it has one there, as that can be pinned."""
    feedback = view.study.feedback
    findings = findings[np.argsort(feedback.findings.kind[findings] > PRAISE, kind="stable")]
    rows = feedback.rows[feedback.findings.review[findings]]
    by_row = dict(zip(rows.tolist(), findings.tolist(), strict=True))
    quotes = [
        quotes_from_study(view, [by_row[match.row]])[0]
        if match.row in by_row
        else Quote(
            finding=None,
            row=match.row,
            text=match.text,
            sentiment=Sentiment.NEUTRAL,
            request=False,
            theme=None,
            problem=None,
            pinned=False,
            corrected=False,
        )
        for match in matches.quotes[:MOST_QUOTES]
    ]
    return Quotes(total=len(matches.quotes), reviews=matches.reviews, quotes=quotes)


def sides_of(view: View) -> list[Sides]:
    study, feedback = view.study, view.feedback
    months = sorted({(day.year, day.month) for day in study.timeline.dates if day})
    quarters = dict.fromkeys((year, (month + 2) // 3) for year, month in months)
    families = [
        Sides(
            "Months", [Option(f"{y}-{m:02}", f"{calendar.month_name[m]} {y}") for y, m in months]
        ),
        Sides("Quarters", [Option(f"{y}-Q{q}", f"Q{q} {y}") for y, q in quarters]),
        Sides("Years", [Option(str(y), str(y)) for y in dict.fromkeys(y for y, _ in months)]),
    ]
    settings = feedback.settings
    for column in dict.fromkeys(filter(None, (settings.by, *settings.held, *settings.compared))):
        cells = (feedback.columns | feedback.first_files)[column][: len(feedback)]
        values, names = set(map(group_key, set(cells))), Groups(cells).names
        shown = feedback.shown_group if column == settings.by else str
        # A value that is blank, shortened or masked could not be asked for by its name.
        usable = [name for name in names if group_key(name) in values and shown(name) == name]
        if is_file_column(column):  # the earlier file first, as with periods
            order = list(dict.fromkeys(map(group_key, cells)))
            usable.sort(key=lambda name: order.index(group_key(name)))
        families.append(Sides(column, [Option(f"{column}={name}", name) for name in usable]))
    if study.ratings:
        labels = _NPS_BANDS if study.ratings.is_nps else _STAR_BANDS
        bands = map(Option, (Band.DETRACTORS, Band.PROMOTERS), labels)
        families.append(Sides("Ratings", list(bands)))
    return [family for family in families if len(family.options) > 1]


def compare(view: View, a: str, b: str) -> schema.Comparison:
    comparison = compare_sides(view.study, a, b)
    return msgspec.structs.replace(comparison, notes=list(map(for_screen, comparison.notes)))


def sample_of(view: View, id: str) -> Sample:
    drawn = check_sample(view.study, view.embeddings, view.state.root(id), view.revision)
    quotes = [
        msgspec.structs.replace(quote, theme=None, problem=None, pinned=False)
        for quote in quotes_from_study(view, drawn.findings)
    ]
    return Sample(id=drawn.id, seed=view.revision, quotes=quotes)


def question_of(view: View, offer: Offer) -> str:
    names = [f"“{view.state.problems[id].name}”" for id in offer.problems]
    match offer.kind:
        case "merge":
            return f"Are {' and '.join(names)} one problem?"
        case "doubtful":
            return f"Take these quotes out of {names[0]}?"
        case "drop":
            return f"Ignore {names[0]}, as it names no one fault?"
    return f"Add these quotes to {names[0]}?" if names else "Make a new problem of these quotes?"


def suggestions_of(view: View) -> list[Suggestion]:
    return [
        Suggestion(
            key=offer.key,
            kind=offer.kind,
            question=question_of(view, offer),
            problems=list(offer.problems),
            quotes=quotes_from_study(view, offer.findings),
        )
        for offer in view.suggestions
    ]
