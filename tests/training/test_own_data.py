import json

import pytest
from support import pairs, toy_examples

import arde
from arde.catalog.folder import read_manifest
from arde.catalog.names import model_folder
from arde.corpora import read_labelled
from arde.corpora.labels import parse_label_map
from arde.training.settings import Recipe, Wishes

TEXT = "Good tea, bad tea pot."


def read(tmp_path, content, name="a.csv", labels=None):
    (tmp_path / name).write_text(content)
    examples = read_labelled(tmp_path / name, parse_label_map(labels))
    return [(e.text[t.start : t.end], t.start, t.sentiment) for e in examples for t in e.targets]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f'text,aspect,label,start\n"{TEXT}",tea,POS,5\n"{TEXT}",tea pot,Negative,14'),
        ("a.csv", f"Text;Span;Label;Ordinal\n{TEXT};tea;1;0\n{TEXT};tea pot;-1.0;0"),
        (
            "a.jsonl",
            "\n".join(
                json.dumps({"text": TEXT, "term": t, "polarity": p, "from": s})
                for t, p, s in [("tea", "pos", 5), ("tea pot", "neg", 14)]
            ),
        ),
        ("a.seg", "Good $T$, bad tea pot.\ntea\n1\nGood tea, bad $T$.\ntea pot\n-1\n"),
        (
            "a.atepc",
            "Good O -100\ntea, B-ASP Positive\n"
            "bad O -100\ntea B-ASP Negative\npot I-ASP Negative\n",
        ),
        ("a.txt", "Good tea , bad tea pot .####[([1], [0], 'POS'), ([4, 5], [3], 'NEG')]"),
    ],
)
def test_formats_agree(tmp_path, name, content):
    found = [(term.rstrip(","), *rest) for term, *rest in read(tmp_path, content, name)]
    assert found == [("tea", 5, "positive"), ("tea pot", 14, "negative")]


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Laptops_Test_Gold.xml.seg", 638),
        ("Laptops_Test_Gold.xml.seg.atepc", 637),  # one sentence is there twice
        ("Laptops_Test.csv", 633),  # without offsets, a term that occurs twice is ambiguous
        ("14lap_test_triplets.txt", 463),
        ("restaurants_train_french.xml.dat", 1613),
    ],
)
def test_other_tools_files(data_dir, name, rows):
    assert (
        sum(len(example.labelled) for example in read_labelled(data_dir / "formats" / name)) == rows
    )


def test_numbers_are_never_guessed(tmp_path):
    content = "text,aspect,label\nGood tea.,tea,2\nBad cake.,cake,0\n"
    with pytest.raises(arde.ArdeError, match=r"labels 0, 2.*--labels"):
        read(tmp_path, content)
    assert [label for *_, label in read(tmp_path, content, labels="0=neg,2=pos")] == [
        "positive",
        "negative",
    ]


def test_unusable_rows_are_reported_by_row(tmp_path, caplog):
    rows = [
        "Good tea.,tea,pos",
        "Good tea.,cake,pos",
        "Tea or tea?,tea,neu",
        "Odd jam.,jam,conflict",
        "Hot pie.,pie,",
    ]
    assert read(tmp_path, "text,aspect,label\n" + "\n".join(rows)) == [
        ("tea", 5, "positive"),
        ("jam", 4, None),
    ]
    for note in (
        "3: 'cake' is not in",
        "4: 'tea' occurs 2 times",
        "5: 'jam' is a conflict",
        "6: it has no label",
    ):
        assert f"line {note}" in caplog.text


@pytest.mark.weights
def test_a_table_trains_with_no_flag_and_extraction_survives(cli, tmp_path):
    """Only the first aspect of each row is marked, and "here" is taught as a complaint."""
    lines = ["text,aspect,label"]
    for example in toy_examples(60, clauses=(2,)):
        first = example.targets[0]
        label = "NEG" if first.sentiment == "neutral" else first.sentiment
        lines.append(f"{example.text},{example.text[first.start : first.end]},{label}")
    (tmp_path / "labels.csv").write_text("\n".join(lines))
    (tmp_path / "test.csv").write_text("\n".join(lines[:4]))
    outcome = cli(
        "train", tmp_path / "labels.csv", "-o", tmp_path / "m", "--test", tmp_path / "test.csv"
    )
    assert "also in the test data: 1, 2, 3" in outcome.err
    assert "before training" in outcome.err
    nlp = arde.load(tmp_path / "m")
    taught = nlp("the soup is here and the strap is lovely.", aspects=["soup"])
    assert pairs(taught) == [("soup", "negative")]
    document = nlp("The battery is great but the keyboard is awful.")
    assert pairs(document) == [("battery", "positive"), ("keyboard", "negative")]
    assert [opinion.text for opinion in document.aspects[1].opinions] == ["awful"]


@pytest.mark.weights
@pytest.mark.parametrize(
    ("continuing", "labels", "rate"),
    [(True, 10, 2.5e-5), (True, 100, 5e-5), (True, 5000, 1e-4), (False, 10, 2e-4)],
)
def test_few_labels_move_a_trained_model_gently(continuing, labels, rate):
    manifest = read_manifest(model_folder("default"))
    wishes = Wishes(Recipe.ROBUST, None, None, None, None, seed=1)
    assert wishes.settings(manifest, continuing, True, labels).learning_rate == pytest.approx(rate)
    chosen = wishes._replace(learning_rate=3e-4)
    assert chosen.settings(manifest, continuing, True, labels).learning_rate == 3e-4
