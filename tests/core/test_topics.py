import pytest

import arde
from arde.topics.matching import Topics


def test_related_terms_join_a_topic_and_unrelated_ones_none():
    topics = Topics({"staff": ["waiter"], "drinks": ["wine", "beer"], "power": ["battery"]})
    expected = {
        "The Waiters": "staff",
        "waitress": "staff",
        "hostess": "staff",
        "cocktails": "drinks",
        "spare batteries": "power",
        "zipper": None,
        "parking": None,
        "🙂": None,
    }
    assert {term: topics.assign(term) for term in expected} == expected


@pytest.mark.parametrize("heading", ["", "[topics]\n"])
def test_a_topics_file_reaches_the_aspects(tmp_path, heading):
    path = tmp_path / "topics.toml"
    path.write_text(heading + 'staff = ["waiter"]', encoding="utf-8-sig")
    document = arde.load(topics=path)("The waitress was rude but the pizza was great.")
    assert [aspect.topic for aspect in document.aspects] == ["staff", None]


@pytest.mark.parametrize(
    ("content", "phrase"),
    [
        ("staff = [", "not valid TOML"),
        ("", "names no topics"),
        ('staff = "waiter"', "'staff' is not a list"),
        ('a = ["tea"]\nb = ["Teas"]', "both 'a' and 'b'"),
    ],
)
def test_a_bad_topics_file_is_refused(tmp_path, content, phrase):
    (tmp_path / "topics.toml").write_text(content)
    with pytest.raises(arde.ArdeError, match=phrase):
        arde.load(topics=tmp_path / "topics.toml")
