"""The `multilingual` model, and topics that cross languages.

Tests download nothing, so those that need its encoder wait for `make fetch`.
"""

import csv

import pytest
from huggingface_hub import try_to_load_from_cache
from msgspec.structs import replace
from planted import CHARGED, LATE, review, studied
from support import ROOT, lacking

import arde
from arde.catalog.folder import ADAPTER, read_manifest
from arde.codebook.bridge import PUBLISHED, bridge_folder, encoder_for
from arde.codebook.encoder import english_encoder
from arde.codebook.english import is_foreign
from arde.codebook.segments import Phrase
from arde.core.files import BUNDLED
from arde.text.clauses import text_clauses
from arde.text.cleaning import clean

TOPICS = {"delivery": ["parcel", "courier"], "food": ["meal", "taste"], "staff": ["waiter", "rude"]}
# Each praises the food and complains of the staff.
MIXED = {
    "en": ("The food was delicious, but the waiter was very unfriendly.", "food", "waiter"),
    "de": ("Das Essen war köstlich, aber der Kellner war sehr unfreundlich.", "Essen", "Kellner"),
    "es": (
        "La comida estaba deliciosa, pero el camarero fue muy antipático.",
        "comida",
        "camarero",
    ),
    "fr": ("Le repas était délicieux, mais le serveur était très désagréable.", "repas", "serveur"),
    "pt": ("A comida estava deliciosa, mas o garçom foi muito antipático.", "comida", "garçom"),
    "nl": ("Het eten was heerlijk, maar de ober was erg onvriendelijk.", "eten", "ober"),
    "ru": ("Еда была очень вкусной, но официант был очень грубым.", "Еда", "официант"),
    "tr": ("Yemekler çok lezzetliydi ama garson çok kabaydı.", "Yemekler", "garson"),
    "ja": ("料理は美味しかったですが、店員はとても無愛想でした。", "料理", "店員"),
    "zh": ("食物很好吃，但是服务员非常不友好。", "食物", "服务员"),
    "ar": ("الطعام كان لذيذا، لكن النادل كان وقحا جدا.", "الطعام", "النادل"),
}


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    if not try_to_load_from_cache(
        PUBLISHED["name"], "model.safetensors", None, PUBLISHED["revision"]
    ):
        lacking("the multilingual encoder is not downloaded; run `make fetch`")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARDE_CACHE", str(cache := tmp_path_factory.mktemp("cache")))
        return cache, arde.load("multilingual", topics=TOPICS)


@pytest.fixture
def multilingual(fetched, monkeypatch):
    monkeypatch.setenv("ARDE_CACHE", str(fetched[0]))
    return fetched[1]


@pytest.mark.weights
def test_the_shipped_adapter_is_pinned_to_the_encoder_that_topics_use():
    manifest = read_manifest(BUNDLED / "multilingual", [ADAPTER])
    assert manifest.languages == tuple(MIXED)
    assert all(manifest.encoder[key] == PUBLISHED[key] for key in ("name", "revision"))


@pytest.mark.weights
@pytest.mark.parametrize("language", MIXED)
def test_each_language_gives_aspects_opinions_and_clauses(multilingual, language):
    text, food, waiter = MIXED[language]
    document = multilingual(text)
    assert (document.language, document.readable) == (language, True)
    found = [(finding.aspect.term, finding.sentiment) for finding in document.findings]
    assert found == [(food, "positive"), (waiter, "negative")]
    first, second = document.findings
    assert first.end <= second.start
    assert all(f.start <= f.aspect.opinions[0].start < f.end for f in document.findings)


MISSED = pytest.param("pt", marks=pytest.mark.xfail(reason="the waiter gets no topic", strict=True))


@pytest.mark.weights
@pytest.mark.parametrize("language", [MISSED if code == "pt" else code for code in MIXED])
def test_english_examples_catch_each_language(multilingual, language):
    assert [f.topic for f in multilingual(MIXED[language][0]).findings] == ["food", "staff"]


@pytest.mark.weights
def test_an_opinion_with_no_aspect_and_a_request_are_found(multilingual):
    broke, asks = multilingual("Nach zwei Tagen kaputt. Bitte bietet Ersatzteile an.").findings
    assert (broke.sentiment, broke.aspect, broke.request) == ("negative", None, False)
    assert asks.request


DOUBTED = pytest.mark.xfail(reason="the bridge doubts that it states a fault", strict=True)


@pytest.mark.weights
@pytest.mark.parametrize(
    "french",
    ["Ma carte a été débitée deux fois", pytest.param("On m'a facturé deux fois", marks=DOUBTED)],
)
def test_one_problem_gathers_its_reviews_from_every_language(multilingual, french):
    late = {"de": "Die Lieferung kam zu spät", "es": "La entrega llegó tarde", "ja": "配達が遅れた"}
    twice = {"fr": french, "ru": "С меня дважды взяли плату"}
    vague = {"de": "Einfach schrecklich", "es": "Muy malo"}
    said = [("en", text) for text in LATE] + [*late.items()]
    said += [("en", text) for text in CHARGED] + [*twice.items(), *vague.items()]
    records = [replace(review(i, f"-{text}"), language=code) for i, (code, text) in enumerate(said)]
    insights = studied(records).answers
    problems = [problem.complaint_rows for theme in insights.themes for problem in theme.problems]
    assert sorted(problems) == [[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]
    assert [theme.complaint_rows for theme in insights.themes if theme.general] == [[11, 12]]
    assert insights.notes == []


def test_only_foreign_phrases_take_the_bridge(multilingual):
    def bridged(text):
        ours, english = (e.encode([Phrase(text)]) for e in (encoder_for(True), english_encoder()))
        return any((a != b).any() for a, b in zip(ours, english, strict=True))

    assert [code for code, (text, *_) in MIXED.items() if not bridged(text)] == ["en"]
    assert not any(map(bridged, (*LATE, "My Kessa 300 won't charge", "wifi is rubbish 👎")))


def test_few_english_clauses_pass_for_foreign():
    with (ROOT / "examples" / "reviews.csv").open(encoding="utf-8") as file:
        texts = [clean(row["review"]) for row in csv.DictReader(file)]
    clauses = {text[slice(*span)] for text in texts for span in text_clauses(text)}
    assert len(clauses) > 300
    assert sum(map(is_foreign, clauses)) <= 0.02 * len(clauses)  # typos and rare words do


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("I don't like the new Sony XM5", False),
        ("5/5 👍", False),
        ("Die Lieferung war spät", True),
        ("1時間待たされた", True),
    ],
)
def test_a_phrase_is_foreign_by_its_words(text, foreign):
    assert is_foreign(text) is foreign


def test_a_damaged_bridge_is_named():
    bridge_folder().mkdir(parents=True)
    with pytest.raises(arde.ArdeError, match=r"bridge-\w+ is damaged.*Delete it"):
        encoder_for(several_languages=True)


def test_a_bridge_that_cannot_be_built_is_an_error_and_not_other_figures(monkeypatch):
    def offline(*_, **__):
        raise OSError("No connection")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(arde.ArdeError, match="Could not download"):
        studied([replace(review(1, "-Livraison en retard"), language="fr")])


def test_the_default_model_names_the_one_that_reads_other_languages(cli, tmp_path):
    (tmp_path / "a.txt").write_text(MIXED["de"][0] + "\n" + MIXED["en"][0], encoding="utf-8")
    outcome = cli("analyze", tmp_path / "a.txt", "-o", tmp_path / "a.jsonl")
    assert "--model multilingual" in outcome.err
    assert "--model multilingual" in arde.find_insights(tmp_path / "a.jsonl").notes[0]
