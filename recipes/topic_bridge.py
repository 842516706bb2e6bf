"""Fit the map that lets themes cross languages. Stored codebooks rely on its answers."""

import random

import numpy as np
import onnx
from clause_network import TokenStates
from multilingual_data import translations
from multilingual_model import starting_model
from student_data import shipped_teacher, taught_data

from arde.codebook.bridge import MAPS, PACKAGED, PUBLISHED, build_bridge
from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import Graph, english_encoder
from arde.codebook.segments import MAX_CHARS, Phrase
from arde.core.published import GRAPH, write_pins
from arde.models.building import pretrained
from arde.models.graph import trace
from arde.text.english import english_words

ENGLISH, TRANSLATED, WORDS = 22_000, 22_000, 6000


def write_graph():
    PACKAGED.mkdir(exist_ok=True)
    network = TokenStates(pretrained(PUBLISHED["name"], PUBLISHED["revision"])[1]).eval()
    onnx.save(trace(network), PACKAGED / GRAPH)
    write_pins(PACKAGED, PUBLISHED)


def _phrases(example):
    """Return each opinion's clause, with its first aspect, under what a translation shares."""
    found = {}
    for clause in example.clauses:
        if clause.exact and max(chance or 0 for chance in clause.chances) > 0.5:
            inside = (t for t in example.marked if clause.start <= t.start < t.end <= clause.end)
            aspect = next((t.shifted(-clause.start).span for t in inside), (0, 0))
            found[clause.chances] = Phrase(example.text[slice(*clause.span)][:MAX_CHARS], aspect)
    return found


def pairs(english, translated):
    """Return phrases in any language, each with the same in English."""
    rng, crossing = random.Random(1), set()
    for source, *others in zip(*translated.values(), strict=True):
        own = _phrases(source)
        for other in filter(None, others):
            found = [(phrase, own[key]) for key, phrase in _phrases(other).items() if key in own]
            crossing.update(found)
            crossing.update((Phrase(a.term), Phrase(b.term)) for a, b in found if a.term and b.term)
    phrases = {phrase for example in english for phrase in _phrases(example).values()}
    words = [Phrase(word) for word in sorted(english_words())]
    same = rng.sample(sorted(phrases, key=repr), ENGLISH) + rng.sample(words, WORDS)
    return rng.sample(sorted(crossing, key=repr), TRANSLATED) + [(p, p) for p in same]


def encoded(paired):
    """Return the multilingual vectors, and the English ones."""
    graph = Graph(build_bridge())
    wanted = Embeddings(english_encoder(), threads=None).of([english for _, english in paired])
    return graph.run([phrase for phrase, _ in paired])[0], wanted.topic


def _power(centred, exponent):
    values, axes = np.linalg.eigh(np.cov(centred.T))
    return (axes * np.maximum(values, 1e-3 * values.mean()) ** exponent) @ axes.T


def _nearest_alike(read, wanted):
    """Return the best linear map whose results are spread as widely as the wanted vectors.

    Least squares draws them together, and then unlike complaints pass for one problem.
    """
    given, aimed = read - read.mean(axis=0), wanted - wanted.mean(axis=0)
    whitening, colouring = _power(given, -0.5), _power(aimed, 0.5)
    left, _, right = np.linalg.svd(whitening @ (given.T @ aimed) @ colouring)
    weights = whitening @ left @ right @ colouring
    return np.vstack([weights, wanted.mean(axis=0) - read.mean(axis=0) @ weights])


def save_maps(**maps):
    """Write these maps beside any others."""
    others = dict(np.load(PACKAGED / MAPS)) if (PACKAGED / MAPS).exists() else {}
    np.savez(PACKAGED / MAPS, **others | {k: own.astype(np.float16) for k, own in maps.items()})


if __name__ == "__main__":
    write_graph()
    paired = pairs(taught_data()[0], translations(shipped_teacher(), starting_model()))
    save_maps(topic=_nearest_alike(*encoded(paired)))
