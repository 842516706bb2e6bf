import itertools
import json
import shutil
import subprocess
import sys

import pandas
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import pairs

import arde
from arde.catalog.names import model_folder
from arde.text.cleaning import clean

NOISY_REVIEWS = st.lists(
    st.text(st.characters(), max_size=12)
    | st.sampled_from([" The food was great ", " awful service. ", "<br />", "🙂", "İ", "[SEP]"]),
    max_size=6,
).map("".join)


@pytest.mark.weights
def test_each_aspect_gets_its_own_sentiment(nlp):
    document = nlp("The food was great but the service was dreadful.")
    assert pairs(document) == [("food", "positive"), ("service", "negative")]
    food, service = document.aspects
    assert [opinion.text for opinion in service.opinions] == ["dreadful"]
    assert food.context == service.context != food.normal
    assert sum(food.normal.values()) == pytest.approx(1)
    assert document.calibrated


@pytest.mark.weights
@given(NOISY_REVIEWS, NOISY_REVIEWS)
def test_offsets_spell_the_term(nlp, before, after):
    text = f"{before}\nThe soup was cold.\n{after}"
    document = nlp(text)
    assert document.text == text
    assert ("soup", len(before) + 5) in [(a.term, a.start) for a in document.aspects]
    for aspect in document.aspects:
        assert text[aspect.start : aspect.end] == aspect.term != ""
        for opinion in aspect.opinions:
            assert text[opinion.start : opinion.end] == opinion.text
    for left, right in itertools.pairwise(document.aspects):
        assert left.end <= right.start


@given(NOISY_REVIEWS.filter(len), st.data())
def test_a_span_is_answered_as_given(nlp, text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assume(clean(text)[start:end].strip())
    [aspect] = nlp(text, aspects=[(start, end)]).aspects
    assert (aspect.start, aspect.end, aspect.term) == (start, end, text[start:end])
    assert sum(aspect.normal.values()) == pytest.approx(1)


@pytest.mark.weights
def test_offsets_survive_markup_and_emoji(nlp):
    text = "😀 Très bien!<br />The <b>pizza</b> wasn’t good &amp; the staff were friendly."
    document = nlp(text)
    assert pairs(document) == [("pizza", "negative"), ("staff", "positive")]
    assert document.aspects[0].start == text.index("pizza")


def test_only_requested_aspects_are_answered(nlp):
    document = nlp("Great pizzas, rude staff.", aspects=["wine", "Pizza", "pizza"])
    assert pairs(document) == [("pizzas", "positive")]
    assert document.not_mentioned == ["wine"]
    assert nlp("Great pizza.", aspects=[]).aspects == []


@pytest.mark.weights
def test_nothing_is_cut_from_a_sentence_without_end(nlp):
    filler = "and so we drove along for a while " * 40
    text = f"{filler}and the food was delicious {filler}but the service was terrible"
    assert {("food", "positive"), ("service", "negative")} <= set(pairs(nlp(text)))
    assert len(nlp(text, aspects=["while"]).aspects) == 80
    assert nlp(text, aspects=[(0, len(text))]).aspects[0].term == text


def test_a_result_depends_on_neither_neighbours_nor_threads(nlp):
    texts = ["Great food, slow service.", "", "The screen is dim. " * 9, " \n", "Nice view!"] * 2
    alone = [nlp(text) for text in texts]
    assert alone[1].aspects == alone[3].aspects == []
    for threads in (1, 3):
        assert list(arde.load(threads=threads).pipe(texts)) == alone


def test_pipe_is_lazy(nlp):
    endless = (f"Room {number} was lovely." for number in itertools.count())
    assert next(nlp.pipe(endless)).text == "Room 0 was lovely."


def test_another_lambda_is_not_calibrated(nlp):
    assert not arde.load(lambda_=nlp.lambda_ + 0.33)("Great food.").calibrated


@pytest.mark.parametrize(
    ("call", "phrase"),
    [
        (lambda nlp: nlp(None), "not a string"),
        (lambda nlp: list(nlp.pipe(["fine", 4.5])), r"texts\[1\].*4.5"),
        (lambda nlp: nlp.pipe("one text"), "list of texts"),
        (lambda nlp: nlp.pipe(pandas.DataFrame({"review": ["Fine."]})), "Give one column"),
        (lambda nlp: nlp.pipe({"review": ["Fine."]}), "Give one column"),
        (lambda nlp: nlp("abc", aspects=[(1, 9)]), "outside the text"),
        (lambda nlp: nlp("abc", aspects=[(-1, 2)]), "outside the text"),
        (lambda nlp: nlp("a  c", aspects=[(1, 3)]), "white space"),
        (lambda nlp: nlp("abc", aspects="abc"), "must be a list"),
        (lambda nlp: nlp("abc", aspects=[3]), "neither a term"),
        (lambda nlp: nlp("a" * 2_000_001), "limit is 2,000,000"),
        (lambda nlp: arde.load(lambda_=float("nan")), "from 0 up"),
        (lambda nlp: arde.load(threads=0), "from 1 up"),
        (lambda nlp: arde.load(device="cuda"), "no CUDA support"),
        (lambda nlp: arde.load("no-such-model"), "is not a folder"),
    ],
)
def test_bad_input_is_an_arde_error(nlp, call, phrase):
    with pytest.raises(arde.ArdeError, match=phrase):
        call(nlp)


@pytest.mark.filterwarnings("ignore:Specified provider")
def test_cuda_that_is_listed_but_does_not_start_is_an_error(monkeypatch):
    import onnxruntime

    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    with pytest.raises(arde.ArdeError, match=r"CUDA did not start.*use device cpu"):
        arde.load(device="cuda")


def _edit(**changes):
    return lambda data: json.dumps(json.loads(data) | changes).encode()


@pytest.mark.parametrize(
    ("name", "damage", "phrase"),
    [
        ("model.onnx", lambda data: data[:-9], "model.onnx is damaged"),
        ("tokenizer.json", lambda data: b"{}", "tokenizer.json is damaged"),
        ("arde.json", lambda data: data[:50], "arde.json is damaged"),
        ("arde.json", lambda data: b"[]", "arde.json is damaged"),
        ("arde.json", _edit(strategy="other"), "arde.json is damaged"),
        ("arde.json", _edit(format=99), "format 99.*Upgrade"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused_by_name(tmp_path, name, damage, phrase):
    folder = shutil.copytree(model_folder("default"), tmp_path / "model")
    (folder / name).write_bytes(damage((folder / name).read_bytes()))
    with pytest.raises(arde.ArdeError, match=phrase):
        arde.load(folder)


def test_the_main_job_imports_no_extra_and_turns_telemetry_off():
    program = (
        "import os, sys, arde.cli; arde.cli.make_app([]);"
        "arde.load(topics={'food': []})('Great food.');"
        "print({'torch', 'transformers', 'pyarrow', 'openai', 'matplotlib'} & set(sys.modules),"
        "os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set() 1\n"
