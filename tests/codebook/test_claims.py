"""Names that claim a lack or an excess."""

import numpy as np
import pytest

from arde.codebook.claims import Claims
from arde.codebook.config import DEFAULT
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.codebook.names import stems
from arde.codebook.problem_names import as_request, true_names
from arde.codebook.segments import Phrase


@pytest.mark.parametrize(
    ("name", "clause", "allowed"),
    [
        ("no parking", "There isn't any parking", True),
        ("no dark mode", "Please add a dark mode", True),
        ("not enough towels", "ONLY two towels for four of us", True),
        ("no parking", "The parking is filthy", False),
        ("no card payment", "The card payment at the restaurant is slow", False),
        ("no card payment", "You cant pay by card", True),
        ("no card payment", "They dont take cards", True),
        ("parts missing", "The parts were scratched", False),
        ("room too warm", "The room was stifling", True),
        ("room too warm", "The room wasn't very warm", False),
        ("too loud", "The alarm is never loud enough", False),
        ("too many ads", "Not many songs between the ads", True),
        ("dirty parking", "The parking is filthy", True),
    ],
)
def test_a_name_needs_words_that_leave_room_for_it(name, clause, allowed):
    assert Claims([clause]).allow(name).tolist() == [allowed]


def test_mixed_complaints_about_a_thing_are_not_named_its_absence():
    said = (
        "The lifts are filthy",
        "The lifts smell",
        "Awful lifts",
        "There are no lifts in the annexe",
    )
    found = true_names(
        list(map(Phrase, said)),
        np.ones(len(said)),
        stems(" ".join(said)),
        Embeddings(english_encoder()),
        DEFAULT,
    )
    absent = [chance for name, chance in found.items() if name.startswith("no ")]
    assert absent and max(absent) <= 1 / 4


def test_only_a_catch_all_name_changes_for_a_request():
    assert as_request("other complaints about lifts") == "other requests about lifts"
    assert as_request("no lift") == "no lift"
