"""Sentences share calls and workers, and none may change another's result."""

import csv
import random
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

import arde
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.codebook.segments import Phrase
from arde.scorers.session import equal_lengths

with (ROOT / "examples" / "reviews.csv").open(encoding="utf-8") as file:
    TEXTS = [row["review"] for row in islice(csv.DictReader(file), 40)]


@given(st.lists(st.integers(1, 12), max_size=60), st.integers(1, 40))
def test_each_input_is_in_one_call_of_its_own_length(lengths, most):
    calls = list(equal_lengths(enumerate(lengths), most))
    assert sorted(place for call in calls for place in call) == list(range(len(lengths)))
    for call in calls:
        [length] = {lengths[place] for place in call}
        assert (len(call) - 1) * length < most


def test_a_text_gets_the_same_result_alone_in_any_order_and_on_any_threads(monkeypatch):
    nlp, sizes = arde.load("fast", threads=1), []
    alone, run = list(map(nlp, TEXTS)), nlp.scorer.run
    monkeypatch.setattr(nlp.scorer, "run", lambda *own: sizes.append(len(own)) or run(*own))
    assert list(nlp.pipe(TEXTS)) == alone
    assert max(sizes) > 1
    order = random.Random(1).sample(range(len(TEXTS)), len(TEXTS))
    shuffled = arde.load("fast", threads=3).pipe(TEXTS[place] for place in order)
    assert list(shuffled) == [alone[place] for place in order]


@pytest.mark.slow
def test_workers_read_ahead_only_so_far_and_keep_the_order():
    taken = count()
    endless = (f"Order {next(taken)}" for _ in count())
    for place, document in enumerate(islice(arde.load("fast", threads=2).pipe(endless), 600)):
        assert document.text == f"Order {place}"
    assert 600 + 256 < next(taken) <= 600 + 512


def test_a_clause_gets_the_same_vectors_alone_and_among_others():
    phrases = [Phrase(text[:40], (0, end)) for text in TEXTS[:20] for end in (0, 12)]
    encoder = english_encoder()
    alone = np.vstack([np.hstack(encoder.encode([phrase])) for phrase in phrases])
    assert np.array_equal(np.hstack(encoder.encode(phrases)), alone)
    shared = Embeddings(encoder, threads=2).of(phrases[::-1])
    assert np.array_equal(np.hstack(shared)[::-1], alone.astype(np.float16))
    assert not np.array_equal(alone[0], alone[1])  # the aspect counts
