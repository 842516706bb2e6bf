"""Which column holds the ratings, which scale they are on, and each cell's value."""

import pytest

from arde import ArdeError
from arde.tables import ReadOptions
from arde.tables.inputs import open_inputs
from arde.tables.ratings import find_rating_column
from arde.tables.scale import Scale, read_scale
from arde.tables.scale_choice import RatingTally, decide_scale

TEXTS = {"+": "A wonderful kettle", "~": "An awful lid"}


def decide(name, cells, given=None):
    """Return the scale, and each distinct cell's value. A + marks praise, and a ~ blame."""
    tally, plain = RatingTally(name), [str(cell).rstrip("+~") for cell in cells]
    for cell, bare in zip(cells, plain, strict=True):
        tally.add({name: bare}, [TEXTS.get(str(cell)[-1], "A kettle")])
    scale = decide_scale(tally, given and read_scale(given))
    return f"{scale.worst}-{scale.best}", [scale.value(cell) for cell in dict.fromkeys(plain)]


def test_spellings_of_four_stars():
    cells = ["4", 4, "4.0", "4/5", "4 stars", "★★★★☆", "4.0 out of 5 stars", "4 - Good", "FOUR",
             "Good (4)", "4,0 von 5 Sternen", "4,0 sur 5 étoiles", "4,0 de 5 estrellas", "8/10",
             "5つ星のうち4.0", "80%", "4-May", "05-Apr"]  # fmt: skip
    assert {Scale(1, 5).value(cell) for cell in cells} == {4}
    assert [Scale(1, 5).value(cell) for cell in ("4,5", "44", "1.2.3")] == [4.5, None, None]


SATISFIED = ["Very dissatisfied", "Dissatisfied", "Neither satisfied nor dissatisfied", "Satisfied"]
# The column's name, its cells, the scale, and the value of each distinct cell.
SCALES = {
    "a code among stars": ("stars", [5] * 9 + [9], "1-5", [5, None]),
    "codes among ratings": ("rating", [5, 1] * 20 + [9, 99, -1], "1-5", [5, 1, None, None, None]),
    "a code among scores": ("nps", [0, 9, 10, 99], "0-10", [0, 9, 10, None]),
    "two denominators": ("rating", ["5/5", "3/5", "10/10", "6/10", "5/5"], "1-5", [5, 3, 5, 3]),
    "low marks out of ten": ("rating", ["2/10", "4/10"], "1-10", [2, 4]),
    "half a star": ("rating", [0.5, 4.5], "1-5", [0.5, 4.5]),
    "no stars": ("stars", [0, 5, 4], "1-5", [None, 5, 4]),
    "zeros that praise": ("score", ["0+", "5+", "1~"], "1-5", [None, 5, 1]),
    "out of 100": ("score", [90] * 9 + [10, 0], "0-100", [90, 10, 0]),
    "a question's range": ("Rate us (0-10)", [0, 3, 5], "0-10", [0, 3, 5]),
    "a question's ends": ("Rate us (1 = best, 6 = worst)", [1, 2], "6-1", [1, 2]),
    "a question's top": ("How satisfied are you? (10 is the highest)", [2, 4], "1-10", [2, 4]),
    "seven points": ("satisfaction", [1, 4, 6, 7] * 8, "1-7", [1, 4, 6, 7]),
    "around zero": ("rating", [-2, 0, 2], "-2-2", [-2, 0, 2]),
    "only the worst": ("score", ["1~", "2~"] * 20, "1-5", [1, 2]),
    "reversed by its reviews": ("grade", ["1+", "2+", "4~", "5~"] * 5, "5-1", [1, 2, 4, 5]),
    "reversed by its labels": ("rating", ["1 - Very good", "5 - Very poor"], "5-1", [1, 5]),
    "thumbs": ("recommended", [1, 0], "0-1", [1, 0]),
    "true and false": ("voted_up", ["true", "FALSE"], "0-1", [1, 0]),
    "good and bad": ("score", ["good_with_comment", "Bad", "Not Offered"], "0-1", [1, 0, None]),
    "yes and no": ("Would you recommend us?", ["No", "Yes", "N/A"], "0-1", [0, 1, None]),
    "labels": ("How satisfied are you?", [*SATISFIED, "Very satisfied"], "1-5", [1, 2, 3, 4, 5]),
    "some labels": ("rating", ["Excellent", "Very good", "Good"], "1-5", [5, 4, 3]),
    "labels from poor": (
        "rating", ["Poor", "Fair", "Good", "Very good", "Excellent"], "1-5", [1, 2, 3, 4, 5]
    ),
}  # fmt: skip


@pytest.mark.parametrize("kind", SCALES)
def test_the_scale_and_the_values(kind):
    name, cells, scale, values = SCALES[kind]
    assert find_rating_column([{name: str(cell).rstrip("+~")} for cell in cells]) == name
    assert decide(name, cells) == (scale, values)
    assert decide(name, cells[::-1])[0] == scale


@pytest.mark.parametrize(
    ("name", "cells", "given", "values"),
    [
        ("rating", [5, 5, 4, 4, 9], "1-5", [5, 4, None]),
        ("rating", [5, 4, 5, 55], "1-5", [5, 4, None]),
        ("Rating (1-5)", [3, 8, 10], "1-10", [3, 8, 10]),
        ("rating", [1, 2, 6], "6-1", [1, 2, 6]),
        ("rating", [1, 2, 3, 4] * 10, "1-4", [1, 2, 3, 4]),
        ("rating", ["4/5", "8/10", 3], "0-10", [8, 8, 3]),
        ("score", ["0~", "5+"], "0-5", [0, 5]),
        ("score", [12, 15, 18], "0-20", [12, 15, 18]),
        ("grade", [1, 2, 5], "5-1", [1, 2, 5]),
        ("nps", [1, 3, 5], "0-10", [1, 3, 5]),
        ("Would you recommend us?", [1, 2], "2-1", [1, 2]),
    ],
)
def test_a_doubt_stops_until_the_scale_is_given(name, cells, given, values):
    with pytest.raises(ArdeError, match=r"in doubt.*--rating-scale"):
        decide(name, cells)
    assert decide(name, cells, given) == (given, values)


def test_a_scale_that_is_mistyped_or_does_not_fit_is_refused():
    for given in ("5", "1-1", "stars"):
        with pytest.raises(ArdeError, match="worst rating and then the best"):
            read_scale(given)
    with pytest.raises(ArdeError, match="such as '90', are not from 1 to 5"):
        decide("score", [90, 80, 4], "1-5")


def test_which_column_holds_the_ratings():
    others = dict.fromkeys(["id", "Helpful votes", "age", "version", "rating_count"], "3")
    others |= {"What is your grade level?": "9", "verified": "true", "match score": "0.8"}
    assert find_rating_column([others]) is None
    assert find_rating_column([others | {"Food rating": "2", "Rating": "4"}]) == "Rating"
    assert find_rating_column([others | {"q": "★★☆"}]) == "q"
    assert find_rating_column([{"Grade": "9", "How satisfied are you?": "4"}]) != "Grade"
    assert find_rating_column([{"recommended": "yes", "score": "4"}]) == "score"
    assert find_rating_column([{"score": votes} for votes in (1, 2, 2, 3, 14, 60, 412)]) is None


def scale_of(*paths):
    with open_inputs(list(map(str, paths)), ReadOptions()) as inputs:
        scale = decide_scale(inputs.tally_ratings(inputs.date_and_rating()[1]))
        return scale.worst, scale.best, [row.values["score"] for _, row in inputs.rows()]


@pytest.mark.parametrize(("first", "last", "scale"), [("1", "5", (1, 5)), ("", "5", (1, 5)),
                                                      ("0", "10", (0, 10))])  # fmt: skip
def test_a_sorted_file_has_the_scale_of_all_its_rows(tmp_path, first, last, scale):
    cells = [first] * 510 + [last] * 300
    (tmp_path / "a.csv").write_text("score,review\n" + "".join(f"{c},It leaks\n" for c in cells))
    assert scale_of(tmp_path / "a.csv") == (*scale, cells)


def test_a_total_is_no_rating(tmp_path):
    (tmp_path / "a.csv").write_text("id,score,review\n" + "1,5,It leaks\n" * 2 + "Total,10,\n")
    assert scale_of(tmp_path / "a.csv") == (1, 5, ["5", "5"])


def test_files_on_different_scales_are_refused(tmp_path):
    for name, top in (("a.csv", 5), ("b.csv", 10)):
        (tmp_path / name).write_text("score,review\n" + f"{top},A wonderful kettle\n" * 12)
    with pytest.raises(ArdeError, match=r"stop at 5 in 'a\.csv'"):
        scale_of(tmp_path / "a.csv", tmp_path / "b.csv")
