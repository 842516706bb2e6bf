import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings
from support import ROOT, WORDS, Outcome, lacking, toy_examples, write_xml

import arde

os.environ["HF_HUB_OFFLINE"] = "1"  # every model in these tests is made on the spot
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
BENCHMARKS = Path(os.environ.get("ARDE_DATA") or ROOT.parent / "shared" / "data")

# A test takes the marker from any of these fixtures: Chromium, PyTorch, the benchmarks, the
# multilingual encoder, Spark, and what the default model makes of some reviews.
MARKED_BY = {
    "slow": {"browser", "encoder", "data_dir", "fetched", "spark"},
    "weights": {"may_file", "teacher"},
}


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "training":
            item.add_marker("slow")
        for marker, fixtures in MARKED_BY.items():
            if fixtures.intersection(item.fixturenames):
                item.add_marker(marker)
    # Files with slow tests start first, so that no worker is left to finish one alone.
    slow = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: item.path not in slow)


@pytest.fixture(autouse=True)
def private_environment(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("ARDE_CACHE", str(tmp_path_factory.mktemp("cache")))
    for name in ("ARDE_DATA", "OPENAI_BASE_URL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def nlp():
    return arde.load()


@pytest.fixture(scope="session")
def data_dir():
    if not (BENCHMARKS / "mams").is_dir():
        pytest.skip("the public benchmarks are absent; set ARDE_DATA to a copy")
    return BENCHMARKS


@pytest.fixture
def cli(capfd):
    from arde.cli import make_app

    def run(*arguments):
        capfd.readouterr()
        words = list(map(str, arguments))
        with pytest.raises(SystemExit) as stop:
            make_app(words)(words)
        return Outcome(stop.value.code, *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    """A two-layer BERT with random weights, in a Hugging Face folder."""
    import torch
    import transformers

    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]
    transformers.BertTokenizer(vocab={w: i for i, w in enumerate(words)}).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(words),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        initializer_range=0.1,
        hidden_dropout_prob=0.02,
    )
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def toy_file(tmp_path_factory):
    return write_xml(tmp_path_factory.mktemp("toy") / "toy.xml", toy_examples(300))


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory, encoder, toy_file):
    """A one-pass model folder, trained from the command line."""
    from arde.cli import make_app

    folder = tmp_path_factory.mktemp("trained") / "model"
    arguments = f"train {toy_file} -o {folder} --encoder {encoder} --recipe paper --epochs 25"
    words = [*arguments.split(), "--patience", "25", "--learning-rate", "5e-3"]
    make_app(words)(words, standalone_mode=False)
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        lacking("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A browser tab that fails the test on any script error or alert."""
    tab = browser.new_page()
    tab.set_default_timeout(15_000)
    tab.requested, faults = [], []
    tab.on("request", lambda request: tab.requested.append(request.url))
    tab.on("pageerror", faults.append)
    tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    yield tab
    tab.close()
    assert faults == []
