"""Write the names that problems and themes may take, with the clause encoder's vectors for them."""

from collections import defaultdict
from itertools import chain
from pathlib import Path

import numpy as np
from fault_data import written_trades
from labelled_clauses import labelled_clauses

from arde.codebook.encoder import Graph, unit
from arde.codebook.names import FOLDER, NAMES
from arde.codebook.segments import phrase_of_text
from arde.text.english import english_words

WRITTEN = Path(__file__).parent / "written"
LEAST_USES = 2  # of a name for real clauses
WORDINGS = 4  # of each fault, that show what its name means


def _packed(vectors):
    vectors = np.array(vectors)
    return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def _lines(name):
    return (WRITTEN / "lists" / name).read_text(encoding="utf-8").splitlines()


def wordings():
    """Return some clauses for each fault's name."""
    faults, real = defaultdict(list), defaultdict(list)
    for trade in written_trades():
        for fault in trade.faults:
            faults[fault.name] += fault.wordings[:WORDINGS]
    for clause in labelled_clauses():
        for name in {clause.fault, clause.group} - {""}:
            real[name].append(clause.text)
    for name, texts in real.items():
        if len(texts) >= LEAST_USES:
            faults[name] += sorted(texts, key=len)[len(texts) // 4 :][:WORDINGS]
    return dict(sorted(faults.items()))


def main():
    graph, faults = Graph(FOLDER), wordings()
    lines = (line.split(" | ") for line in _lines("headings.txt"))
    headings = {line[0]: line for line in lines}
    broad = [name for name in _lines("broad-faults.txt") if name not in faults]
    words = sorted(english_words())[::20]
    texts = sorted({*words, *broad, *faults, *chain(*faults.values(), *headings.values())})
    outputs = graph.run(list(map(phrase_of_text, texts)))
    topic, fault = (dict(zip(texts, own, strict=True)) for own in outputs[:2])

    def centre(vectors, own):
        return unit(np.sum([vectors[text] for text in own], axis=0))

    common = centre(topic, words)  # what unrelated words share
    np.save(FOLDER / "common.npy", common)
    subjects = [centre(topic, own) for own in headings.values()]
    np.savez_compressed(
        NAMES,
        faults=list(faults),
        faults_vectors=_packed([fault[name] + centre(fault, own) for name, own in faults.items()]),
        broad=broad,
        broad_vectors=_packed([fault[name] for name in broad]),
        headings=list(headings),
        headings_vectors=_packed([own - (own @ common) * common for own in subjects]),
    )


if __name__ == "__main__":
    main()
