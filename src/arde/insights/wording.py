"""The conclusions in plain words, the same for the terminal, the workbook and the report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeVar

from arde.codebook.entries import OTHER
from arde.core.record import Reason
from arde.insights.schema import (
    Change,
    Difference,
    Effect,
    Insights,
    MixShift,
    Moved,
    Priority,
    Rating,
    RowCounts,
)
from arde.tables.scale import Scale
from arde.text.language import language_remedy

CAUTION = "An effect on the rating is an association, with the other complaints held equal."
_Line = TypeVar("_Line", Change, Difference, Moved)
_MOST_MOVED = 3
_LEFT_OUT = {
    Reason.QUOTED: "quoted messages",
    Reason.SIGNATURE: "signatures",
    Reason.FOOTER: "legal footers",
    Reason.AGENT: "agents' and bots' turns",
    Reason.BOILERPLATE: "repeated boilerplate",
}


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0095 else f"{share:.0%}"


def left_out_note(rows: Mapping[str, int]) -> str:
    """Return what was left out of the texts, given the number of rows for each reason."""
    parts = [f"{name} in {counted(rows[r], 'row')}" for r, name in _LEFT_OUT.items() if r in rows]
    return f"Left out as not the customer's own words: {', '.join(parts)}."


def row_notes(counts: RowCounts, languages: Counter[str], model: str) -> list[str]:
    """Return a sentence for each kind of row that is left out or doubtful."""
    spoken = ", ".join(language for language, _ in languages.most_common(5))
    sentences = {
        "Left out as blank: {}.": counts.blank,
        f"Left out as in a language that the model cannot read ({spoken}): {{}}. "
        f"{language_remedy(model)}": counts.unreadable,
        "Left out as not analysed, because of an error: {}.": counts.failed,
        "Left out as duplicates of another row: {}.": counts.copies,
        "Counted, but with the same text as an earlier row: {}. If these are duplicates, remove "
        "them from the export.": counts.duplicates,
    }
    notes = [text.replace("{}", counted(n, "row")) for text, n in sentences.items() if n]
    return [*notes, left_out_note(counts.partly_left_out)] if counts.partly_left_out else notes


def overview(insights: Insights) -> str:
    sentences = [f"{insights.complaining:,} of {counted(insights.reviews, 'review')} complain."]
    if insights.rating:
        sentences.append(_average(insights.rating))
    if insights.rating and insights.rating.nps:
        nps = insights.rating.nps
        sentences.append(
            f"The NPS is {nps.score:+.0f}: {counted(nps.promoters, 'promoter')}, "
            f"{counted(nps.passives, 'passive')} and {counted(nps.detractors, 'detractor')}."
        )
    return " ".join(sentences)


def _average(rating: Rating) -> str:
    said = f"The average rating is {rating.mean:.1f}"
    if rating.unit == "share":
        said = f"{rating.mean:.0%} of the ratings are good"
    if rating.without_comment:
        said += f", counting {rating.without_comment:,} with no readable comment"
    return f"{said}."


def ratings_used(rating: Rating) -> str:
    return f"Ratings are from the column {rating.column!r}, {Scale(rating.worst, rating.best)}."


def columns_used(insights: Insights) -> str:
    rating, dates = insights.rating, insights.date_column
    rated = ratings_used(rating) if rating else None
    dated = f"Dates are from the column {dates!r}." if dates else None
    return " ".join(
        [
            rated or "No rating column was found (see --rating-column).",
            dated or "No date column was found (see --date-column).",
            *held_equal(insights.held_equal),
        ]
    )


def held_equal(columns: Sequence[str]) -> list[str]:
    """Return a sentence on the mix, if there is one."""
    return [f"The mix of {' and '.join(map(repr, columns))} is held equal."] if columns else []


def ranking(insights: Insights) -> str:
    if insights.ranked_by == "cost":
        return "Ranked by how many complain, and by their ratings where these clearly differ."
    if insights.rating:
        return "Ranked by how many complain, as no complaint clearly costs more than the others."
    return "Ranked by how many complain."


def subject_name(line: Priority | Change | Difference | Moved) -> str:
    return line.problem or line.theme or "any complaint"


def effect_words(effect: Effect | None, rating: Rating | None) -> str:
    """Return such as "1.4 stars lower", or nothing where there is no estimate."""
    if not (effect and rating):
        return ""
    size = f"{abs(effect.points):.1f} {rating.unit}s"
    if rating.unit == "share":
        size = f"{100 * abs(effect.points):.0f} percentage points"
    if not effect.clear and float(size.split()[0]) == 0:
        return "about the same"
    # "Rate 2 points higher" would read as praise where the lowest is best.
    below, above = ("lower", "higher") if rating.higher_is_better else ("better", "worse")
    size += f" {below if effect.points < 0 else above}"
    return size if effect.clear else f"perhaps {size}"


def change_words(change: Change) -> str:
    before, after = percent(change.before), percent(change.after)
    when = f"{'from' if change.until else 'since'} {change.period}"
    ended = ", until it changed again" if change.until else ""
    if change.kind == "appeared":
        return f"new {when}: in {after} of reviews{ended}"
    return f"{change.kind} from {before} to {after} of reviews {when}{ended}"


def shift_words(shift: MixShift, insights: Insights) -> str:
    """Return the shift as a sentence, with the complaints that it moved most."""
    when = f"{'from' if shift.until else 'since'} {shift.period}"
    said = f"{shift.value} went from {percent(shift.before)} to {percent(shift.after)} of reviews"
    moved = ", ".join(
        f"“{subject_name(line)}” from {percent(line.before)} to {percent(line.after)}"
        for line in headline(shift.complaints, insights)[:_MOST_MOVED]
    )
    return f"{said} {when}." + (f" That is mostly what took {moved}." if moved else "")


def mix_line(shift: MixShift, insights: Insights) -> str:
    return f"The mix of {shift.column} shifted: {shift_words(shift, insights)}"


def difference_words(difference: Difference) -> str:
    return (
        f"{difference.complaints:,} of {counted(difference.reviews, 'review')} "
        f"({percent(difference.share)}), against {percent(difference.rest)} of the rest"
    )


def headline(lines: Sequence[_Line], insights: Insights) -> list[_Line]:
    """Return the lines less general opinion, and less a theme that one of its problems explains."""

    def story(line: _Line) -> tuple[object, ...]:
        if isinstance(line, Change | Moved):
            return line.theme, line.after > line.before
        return line.theme, line.value, line.share > line.rest

    explained = {story(line) for line in lines if line.problem}
    vague = {OTHER, *(theme.name for theme in insights.themes if theme.general)}
    return [
        line
        for line in lines
        if line.problem or (line.theme not in vague and story(line) not in explained)
    ]
