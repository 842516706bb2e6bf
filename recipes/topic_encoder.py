"""Rebuild the bundled files that topics and themes are judged with.

The encoder is exported as it was published, and learns nothing here. Users' topics files rely on
its answers, so a release must not replace it.
"""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import onnx

from arde.corpora.benchmarks import data_folder, load_examples
from arde.graphs.quantise import Precision, with_weights
from arde.models.graph import trace
from arde.models.transformer import EncoderNetwork
from arde.scorers.hub import from_pretrained
from arde.topics.encoder import WIDTH, Encoder, Phrase, unit
from arde.topics.vocabulary import FOLDER

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LEAST_COUNT = 3
LEAST_AS_NAME = 10
NAME_SHARE = 0.6
WRITTEN = Path(__file__).parent / "written"
MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z]+\b")


class TokenStates(EncoderNetwork):
    graph_inputs = ("ids", "type_ids")
    graph_outputs = ("states",)

    def forward(self, batch):
        raise NotImplementedError("This network is only exported.")

    def single(self, ids, other):
        return (self.states(ids, other, None),)


def export_encoder():
    network = TokenStates(from_pretrained("AutoModel", ENCODER)).eval()
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    onnx.save(with_weights(trace(network), weights, Precision.INT8), FOLDER / "model.onnx")
    tokenizer = from_pretrained("AutoTokenizer", ENCODER).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(FOLDER / "tokenizer.json"), pretty=False)


def write_words():
    """Write the words that reviewers spell in lower case, and those that they spell as names."""
    texts = [example.text for example in load_examples("mams:train", "dmaste:train")]
    files = [*(data_folder() / "dmaste-unlabelled").glob("*.txt"), *WRITTEN.rglob("*.txt")]
    texts += [path.read_text(encoding="utf-8") for path in files]
    spelt = Counter(word for text in texts for word in MID_SENTENCE.findall(text))
    common, names = [], []
    for word in sorted({word.lower() for word in spelt if len(word) > 1}):
        lower, title = spelt[word], spelt[word.title()]
        total = lower + title + spelt[word.upper()]
        if title >= max(LEAST_AS_NAME, NAME_SHARE * total):
            names.append(word)
        elif lower >= LEAST_COUNT:
            common.append(word)
    (FOLDER / "words.txt").write_text(" ".join(common) + "\n")
    (FOLDER / "names.txt").write_text(" ".join(names) + "\n")


def write_common_direction():
    """Write the mean vector of unrelated words."""
    np.save(FOLDER / "common.npy", np.zeros(WIDTH, dtype=np.float32))
    words = [Phrase(word) for word in (FOLDER / "words.txt").read_text().split()[::20]]
    np.save(FOLDER / "common.npy", unit(Encoder().vectors(words).mean(axis=0)))


if __name__ == "__main__":
    export_encoder()
    write_words()
    write_common_direction()
