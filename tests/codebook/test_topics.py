import csv

import pytest
from support import record

import arde
from arde.codebook.assign import Prototypes, assign, labels_of
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.codebook.segments import segments_of
from arde.evaluation.topics import score_topics

EMBEDDINGS = Embeddings(english_encoder())
SHOP = {
    "helpdesk": ["support", "refund", "nobody answered my email"],
    "comfort": ["firm", "soft", "back pain"],
    "speed": ["slow", "quick", "waiting time"],
    "sound": ["bass", "speaker"],
    "delivery": ["shipping", "parcel"],
}
CODED = {
    "The parcel came late.": ["delivery"],
    "Shipping took weeks, and it cost far too much.": ["delivery", "price"],
    "The courier lost my box.": ["delivery"],
    "Too expensive for what it is.": ["price"],
    "A real bargain.": ["price"],
    "Cheap, and it arrived the next day.": ["price", "delivery"],
    "My sister has the blue one.": [""],
}


def topics_of(topics, text, *terms):
    """Return the topic of each of these aspects, or of the text as a finding with none."""
    found = record(1, text, [(term, "negative") for term in terms or [text]]).findings
    for finding in found:
        finding.text, finding.start, finding.end = text, 0, len(text)
        finding.aspect = finding.aspect if terms else None
    codes = assign(topics, segments_of(found, text), EMBEDDINGS)
    return [labels_of(topics.book, code).topic for code in codes]


def prototypes(source):
    return Prototypes.of(arde.Codebook.open(source), EMBEDDINGS)


def write_coded(path, coded):
    with path.open("w", newline="") as file:
        rows = ((text, topic) for text, topics in coded.items() for topic in topics)
        csv.writer(file).writerows([("Text", "Topic"), *rows])
    return path


@pytest.fixture(scope="module")
def shop():
    return prototypes(SHOP)


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("The mattress gives great support for my lower back", ["support"], ["comfort"]),
        ("Support never replied to my ticket", ["Support"], ["helpdesk"]),
        ("We waited an hour", [], ["speed"]),
        ("Great speakers and packaging", ["speakers", "packaging"], ["sound", "delivery"]),
        ("The courier dropped the speaker", ["courier", "speaker"], ["delivery", "sound"]),
        ("I love Bose", ["Bose"], [None]),
        ("Amazon is the worst", ["Amazon"], [None]),
        ("Amazon lost my package", ["Amazon"], ["delivery"]),
        ("The zipper broke", ["zipper"], [None]),
        ("Awful", [], [None]),
        ("🙂", [], [None]),
        ("well " * 5000 + "the parcel never came", ["parcel"], ["delivery"]),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_the_clause_decides_the_topic(shop, text, terms, expected):
    assert topics_of(shop, text, *terms) == expected


@pytest.mark.weights
@pytest.mark.parametrize("heading", ["", "[topics]\n"])
def test_a_topics_file_reaches_findings_and_aspects(tmp_path, heading):
    path = tmp_path / "topics.toml"
    path.write_text(heading + 'staff = ["waiter"]\noptions = ["choice"]', encoding="utf-8-sig")
    document = arde.load(topics=path)("The waitress was rude but the pizza was great.")
    assert [aspect.topic for aspect in document.aspects] == ["staff", None]
    assert [finding.topic for finding in document.findings] == ["staff", None]


def test_topics_are_learnt_from_coded_reviews(tmp_path):
    topics = prototypes(write_coded(tmp_path / "coded.csv", CODED))
    texts = "My package was delayed", "Way overpriced", "The volcano erupted"
    assert [topics_of(topics, text)[0] for text in texts] == ["delivery", "price", None]


def test_a_coded_table_of_one_topic(tmp_path):
    topics = prototypes(write_coded(tmp_path / "a.csv", {"It came late.": ["delivery"]}))
    assert topics_of(topics, "Shipping was slow") + topics_of(topics, "Nice colour") == [
        *("delivery", None)
    ]


@pytest.mark.weights
def test_topics_are_scored_on_reviews_that_they_were_not_learnt_from(tmp_path):
    topics = arde.Codebook.open(write_coded(tmp_path / "coded.csv", CODED))
    new = {"The delivery was slow.": ["Delivery"], "The price is great.": ["price", "delivery"]}
    nlp = arde.load(topics=topics, threads=1)
    scores = score_topics(
        nlp, topics, arde.Codebook.open(write_coded(tmp_path / "b.csv", CODED | new))
    )
    assert (scores["reviews"], scores["learnt_from"], scores["f1"]) == (2, 7, 0.8)
    assert scores["per_topic"]["delivery"]["recall"] == 0.5
    with pytest.raises(arde.ArdeError, match="learnt from every one"):
        score_topics(nlp, topics, topics)


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("t.toml", "staff = [", "not valid TOML"),
        ("t.toml", "", "names no topics"),
        ("t.toml", 'staff = "waiter"', "'staff' is not a list"),
        ("t.toml", 'a = ["tea"]\nb = ["Teas"]', "both 'a' and 'b'"),
        ("t.toml", 'a = []\n[options]\nignore = ["b"]', "'b', which is not a topic"),
        ("t.toml", 'a = []\n[options]\nb = ["tea"]', "Topics go above it"),
        ("t.toml", "a = []\n[options]\nthreshold = 35", "from 0 to 1"),
        ("t.csv", "text,code\nIt came very late,delivery\n", "'topic'"),
        ("t.csv", "text,topic\nIt came very late,delivery\n,price\n", "line 3 has a topic but no"),
        ("t.csv", "text,topic\nIt came very late,\n", "no row with a topic"),
    ],
)
def test_bad_topics_are_refused(tmp_path, name, content, phrase):
    (tmp_path / name).write_text(content)
    with pytest.raises(arde.ArdeError, match=phrase):
        arde.load(topics=tmp_path / name)
