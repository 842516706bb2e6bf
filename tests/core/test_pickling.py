import multiprocessing
import pickle

import pytest
from support import RELEASE

import arde

TEXTS = ["The soup is great.", "The waiter is awful."]


def lukewarm(questions):
    return [(0.2, 0.5, 0.3) for _ in questions]


@pytest.mark.slow
def test_an_analyzer_travels_to_other_processes_with_its_options():
    nlp = arde.load(lambda_=0.3, topics={"food": ["soup"]}, threads=1)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map(nlp, TEXTS) == list(nlp.pipe(TEXTS))


def test_a_folder_is_found_from_another_working_folder_and_opened_once(monkeypatch, tmp_path):
    monkeypatch.chdir(RELEASE)
    nlp = arde.load("model")
    pickled = pickle.dumps(nlp)
    monkeypatch.chdir(tmp_path)
    copy = pickle.loads(pickled)
    assert (copy.model, copy(TEXTS[0])) == ("model", nlp(TEXTS[0]))
    assert pickle.loads(pickled) is copy


def test_a_wrapped_function_is_pickled_too():
    copy = pickle.loads(pickle.dumps(arde.from_function(lukewarm, lambda_=0.25)))
    assert (copy.lambda_, copy("soup", ["soup"]).aspects[0].sentiment) == (0.25, "neutral")
