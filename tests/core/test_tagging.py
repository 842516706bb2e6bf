import numpy as np
import pytest

from arde.text.tagging import decode_aspects, decode_opinions


def scored(nlp, text, scores, rest):
    tokens = nlp.scorer.inputs.bare(text)
    return tokens, np.array([scores.get(text[a:b], rest) for a, b in tokens.offsets], dtype=float)


def test_a_sure_word_brings_its_doubtful_neighbour_and_doubt_alone_finds_nothing(nlp):
    text = "the battery life and the box"
    tokens, inside = scored(nlp, text, {"battery": 0.9, "life": 0.45, "box": 0.5}, 0.1)
    tags = np.column_stack([1 - inside, 0 * inside, inside])
    assert [text[a:b] for a, b in decode_aspects(text, tokens, tags, 0.6)] == ["battery life"]


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ({"loud": 3, "so": 0.5, "fit": 2}, ["loud", "fit"]),
        ({"loud": 0.2, "fit": 0.5}, ["fit"]),
        ({"t": 2, "fit": 2}, ["doesn't fit"]),
        ({"doesn": 2, "t": 2, "fit": 2}, ["doesn't fit"]),
        ({}, []),
    ],
)
def test_opinions_drop_doubtful_scraps_and_keep_contractions_whole(nlp, scores, expected):
    text = "it is loud and so it doesn't fit"
    spans = decode_opinions(text, *scored(nlp, text, scores, -5))
    assert [text[a:b] for a, b in spans] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("🍕 pizza 🍕🍕", "pizza"),
        ("**lid**!", "lid"),
        ("] C++ (", "C++"),
        ("$5 (extra)", "$5 (extra)"),
    ],
)
def test_an_aspect_loses_the_emoji_and_markup_at_its_ends(nlp, text, expected):
    tokens, inside = scored(nlp, text, {}, 0.9)
    tags = np.column_stack([1 - inside, 0 * inside, inside])
    assert [text[a:b] for a, b in decode_aspects(text, tokens, tags, 0.6)] == [expected]
