import hashlib
import json
import threading
from collections import Counter
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from arde import ArdeError
from arde.core.types import LABELS
from arde.corpora import benchmarks, read_labelled
from arde.corpora.dmaste import detokenise
from arde.text.passages import split_examples

COUNTS = {
    "laptop:full-train": (987, 460, 866),
    "laptop:train": (930, 433, 800),
    "laptop:dev": (57, 27, 66),
    "laptop:test": (341, 169, 128),
    "laptop:arts": (883, 407, 587),
    "restaurant:full-train": (2164, 633, 805),
    "restaurant:train": (2094, 579, 779),
    "restaurant:dev": (70, 54, 26),
    "restaurant:test": (728, 196, 196),
    "restaurant:arts": (1953, 473, 1104),
    "mams:test": (400, 607, 329),
}


def count(source, data_dir, keep=lambda target: True):
    examples = benchmarks.load_examples(source, data_dir=data_dir)
    counts = Counter(t.sentiment for example in examples for t in example.targets if keep(t))
    return tuple(counts[label] for label in LABELS)


@pytest.mark.parametrize("source", COUNTS)
def test_published_counts(source, data_dir):
    assert count(source, data_dir) == COUNTS[source]


def test_published_implicit_counts(data_dir):
    assert count("laptop:test", data_dir, lambda t: t.implicit) == (36, 111, 28)
    assert count("restaurant:test", data_dir, lambda t: t.implicit) == (76, 137, 54)


@pytest.mark.parametrize(
    ("source", "repairs"), [("laptop:arts", 3), ("restaurant:arts", 3), ("laptop:dev", 1)]
)
def test_repairs_are_counted(source, repairs, data_dir, caplog):
    caplog.set_level("INFO", "arde")
    benchmarks.load_examples(source, data_dir=data_dir)
    assert f"repaired {repairs} offsets" in caplog.text


def test_wrong_offsets_move_to_the_nearest_occurrence(tmp_path):
    row = {
        "sentence": "Tea, then more tea.",
        "term": "tea",
        "polarity": "neutral",
        "from": 13,
        "to": 16,
    }
    (tmp_path / "a.json").write_text(json.dumps({"1": row}))
    assert read_labelled(tmp_path / "a.json")[0].targets[0].span == (15, 18)


def test_dmaste_is_spelt_as_people_type():
    tokens = 'It didn \'t fit ( at all ) , a " semi -soft " case for $ 5 !'
    assert detokenise(tokens.split(" "))[0] == 'It didn\'t fit (at all), a "semi-soft" case for $5!'


def test_dmaste_triplets_become_targets_in_their_sentences(tmp_path):
    (tmp_path / "a.txt").write_text(
        "Love it . The lid isn 't tight , but looks nice . The pull cord is long .####"
        "[([-1], [0], 'POS'), ([4], [5, 7], 'NEG'), ([4], [10, 11], 'POS'), "
        "([14, 15], [17], 'NEU')]####X\n"
    )
    none, lid, cord = split_examples(read_labelled(tmp_path / "a.txt"))
    assert none.targets == ()
    assert lid.targets[0].sentiment is None  # praised and blamed
    assert [lid.text[a:b] for a, b in lid.targets[0].opinions] == ["isn't tight", "looks nice"]
    assert (cord.text[slice(*cord.targets[0].span)], cord.targets[0].sentiment) == (
        "pull cord",
        "neutral",
    )


@pytest.mark.parametrize(
    ("name", "content", "phrase"),
    [
        ("a.txt", "ok####[print('x')]", "line 1 is not in DMASTE's form"),
        ("a.txt", "ok####[([3], [0], 'POS')]", "outside its 1 tokens"),
        ("a.xml", "<sentences>", "not usable XML"),
        ("a.xml", '<!DOCTYPE s [<!ENTITY a "b">]><s>&a;</s>', "not usable XML"),
        ("a.xml", "<sentences/>", "no labelled aspect"),
        ("a.json", '{"7": {"sentence": "x"}}', "row '7' needs"),
        (
            "a.json",
            '{"7": {"sentence": "x", "term": "y", "polarity": "neutral", "from": 0, "to": 1}}',
            "'y' is not in",
        ),
        (
            "a.json",
            '{"7": {"sentence": "x", "term": "x", "polarity": "ok", "from": 0, "to": 1}}',
            "label 'ok'",
        ),
    ],
)
def test_bad_labelled_files(tmp_path, name, content, phrase):
    (tmp_path / name).write_text(content)
    with pytest.raises(ArdeError, match=phrase):
        read_labelled(tmp_path / name)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A loopback server that holds one pinned file."""
    served = tmp_path / "mirror" / "owner" / "repo" / "abc" / "x.xml"
    served.parent.mkdir(parents=True)
    served.write_bytes(b"data")
    source = {
        "file": "mams/x.xml",
        "github_repository": "owner/repo",
        "commit": "abc",
        "path": "x.xml",
    }
    source["sha256"] = hashlib.sha256(b"data").hexdigest()
    monkeypatch.setattr(benchmarks, "_sources", lambda *patterns: [source])
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", served
        server.shutdown()


def test_download_verifies_the_checksum(cli, tmp_path, mirror):
    url, served = mirror
    command = ("data", "--download", "mams", "--mirror", url, "--data-dir")
    assert "Apache-2.0" in cli(*command, tmp_path / "good").err
    assert (tmp_path / "good/mams/x.xml").read_bytes() == b"data"
    served.write_bytes(b"tampered")
    cli(*command, tmp_path / "bad").refused("pinned checksum")
    assert list((tmp_path / "bad/mams").iterdir()) == []
    served.unlink()
    cli(*command, tmp_path / "bad").refused("404")
    assert cli(*command, tmp_path / "good").code == 0  # nothing is fetched twice


def test_absent_data_is_listed_and_never_fetched_unasked(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("ARDE_DATA", str(tmp_path))
    listing = cli("data").out
    assert "non-commercial" in listing
    assert "present" not in listing
    cli("evaluate", "mams:test").refused(str(tmp_path), "arde data --download mams")
