import pytest

import arde
from arde.results import StoredResults


def test_the_function_writes_what_the_command_does(cli, tmp_path, nlp):
    source = tmp_path / "a.csv"
    source.write_text("id,review\n1,Great food.\n2,Bad bed.\n")
    assert arde.analyze_file(source, tmp_path / "ours.csv", nlp=nlp) == 2
    assert cli("analyze", source, "-o", tmp_path / "theirs.csv").code == 0
    assert (tmp_path / "ours.csv").read_bytes() == (tmp_path / "theirs.csv").read_bytes()


def test_a_run_that_broke_off_is_resumed_from_python(tmp_path):
    source, output, asked = tmp_path / "a.txt", tmp_path / "out.jsonl", []
    source.write_text("".join(f"soup {n}\n" for n in range(10)))

    def predict(questions):
        asked.extend(text for text, span in questions if span)
        if len(asked) == 7:
            raise KeyboardInterrupt
        return [(1, 0, 0)] * len(questions)

    options = {"nlp": arde.from_function(predict), "aspects": ["soup"]}
    with pytest.raises(KeyboardInterrupt):
        arde.analyze_file(source, output, **options)
    assert arde.analyze_file(source, output, resume=True, **options) == 10
    assert [r.text for r in StoredResults(output)] == [f"soup {n}" for n in range(10)]
    assert asked.count("soup 0") == 1
