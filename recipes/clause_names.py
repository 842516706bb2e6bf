"""Write the names that problems and themes may take, with the clause encoder's vectors for them."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from fault_data import written_trades
from labelled_clauses import labelled_clauses

from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import FOLDER, EnglishEncoder, unit
from arde.codebook.names import NAMES

LEAST_USES = 2  # of a name for real clauses
WORDINGS = 3  # of each fault, that show what its heading is about


def _packed(vectors):
    return np.round(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)


def write_names(folder):
    embeddings, trades = Embeddings(EnglishEncoder(folder), threads=None), written_trades()
    uses = Counter(name for clause in labelled_clauses() for name in {clause.fault, clause.group})
    faults = {fault.name for trade in trades for fault in trade.faults}
    faults = sorted(faults | {name for name, count in uses.items() if count >= LEAST_USES} - {""})
    headings = {}
    for trade in trades:
        for fault in trade.faults:
            headings.setdefault((fault.theme, trade.name), []).extend(fault.wordings[:WORDINGS])
    embeddings.add_texts(text for texts in headings.values() for text in texts)
    centres = [unit(embeddings.of_texts(texts).topic.sum(axis=0)) for texts in headings.values()]
    np.savez_compressed(
        folder / NAMES,
        faults=faults,
        faults_vectors=_packed(embeddings.of_texts(faults).fault),
        headings=[theme for theme, _ in headings],
        headings_vectors=_packed(np.array(centres)),
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=FOLDER)
    write_names(parser.parse_args().folder)
