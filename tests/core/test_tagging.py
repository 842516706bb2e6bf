import numpy as np
import pytest
from tokenizers import Tokenizer, models, pre_tokenizers

from arde.core.design import Design
from arde.text.inputs import InputBuilder
from arde.text.tagging import CLAUSE_START, decode_aspects, decode_clauses, decode_opinions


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


@pytest.mark.parametrize(
    ("pieces", "tagged", "start", "aspects", "clauses"),
    [
        (
            "▁ 部屋 は 広い が 、 朝食 は 冷たい 。",
            {"部屋", "朝食"},
            "朝食",
            ["部屋", "朝食"],
            ["部屋は広いが", "朝食は冷たい"],
        ),
        (
            "▁L ' hôt el ▁top , serv ice ▁lent",
            {"hôt", "serv"},
            "serv",
            ["hôtel", "service"],
            ["L'hôtel top", "service lent"],
        ),
    ],
)
def test_words_part_without_spaces_where_the_tokenizer_sees_one(
    pieces, tagged, start, aspects, clauses
):
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces.split()], unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    text = pieces.replace(" ", "").replace("▁", " ").strip()
    tokens = InputBuilder(tokenizer, Design(), 64).bare(text)
    written = np.array([text[a:b] for a, b in tokens.offsets])
    # The lone "▁" shares the first character, and is taught that word's tag.
    inside = np.array([any(word.startswith(piece) for word in tagged) for piece in written]) * 0.9
    tags = np.column_stack([1 - inside, 0 * inside, inside])
    assert [text[a:b] for a, b in decode_aspects(text, tokens, tags, 0.6)] == aspects

    logits = np.zeros((len(written), 4))
    logits[written == start, CLAUSE_START] = 1
    found = decode_clauses(text, tokens, logits, (0.5, 0.5, 0.5))
    assert [text[clause.start : clause.end] for clause in found] == clauses
