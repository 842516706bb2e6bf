"""Write the names that problems and themes may take, with the clause encoder's vectors for them."""

from collections import defaultdict

import numpy as np
from distillation import Teacher
from fault_data import written_trades
from labelled_clauses import labelled_clauses

from arde.codebook.encoder import Graph, unit
from arde.codebook.names import FOLDER, NAMES
from arde.codebook.segments import phrase_of_text
from arde.text.english import english_words

LEAST_USES = 2  # of a name for real clauses
WORDINGS = 4  # of each fault, that show what its name and its heading mean


def _packed(vectors):
    vectors = np.array(vectors)
    return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def wordings():
    """Return some clauses for each fault's name, and for each heading in each trade."""
    faults, headings, real = defaultdict(list), defaultdict(list), defaultdict(list)
    for trade in written_trades():
        for fault in trade.faults:
            faults[fault.name] += fault.wordings[:WORDINGS]
            headings[fault.theme, trade.name] += fault.wordings[:WORDINGS]
    for clause in labelled_clauses():
        for name in {clause.fault, clause.group} - {""}:
            real[name].append(clause.text)
    for name, texts in real.items():
        if len(texts) >= LEAST_USES:
            faults[name] += sorted(texts, key=len)[len(texts) // 4 :][:WORDINGS]
    return dict(sorted(faults.items())), headings


def main():
    graph, (faults, headings) = Graph(FOLDER), wordings()
    words = sorted(english_words())[::20]
    texts = sorted({*words, *faults, *(text for own in faults.values() for text in own)})
    outputs = Teacher.map(lambda text: graph.run(phrase_of_text(text)), texts)
    topic, fault = ({t: own[i] for t, own in zip(texts, outputs, strict=True)} for i in (0, 1))

    def centre(vectors, own):
        return unit(np.sum([vectors[text] for text in own], axis=0))

    common = centre(topic, words)  # what unrelated words share
    np.save(FOLDER / "common.npy", common)
    subjects = [centre(topic, own) for own in headings.values()]
    np.savez_compressed(
        NAMES,
        faults=list(faults),
        faults_vectors=_packed([fault[name] + centre(fault, own) for name, own in faults.items()]),
        headings=[heading for heading, _ in headings],
        headings_vectors=_packed([own - (own @ common) * common for own in subjects]),
    )


if __name__ == "__main__":
    main()
