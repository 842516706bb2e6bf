"""Fit the maps that let topics cross languages.

Users' topics files rely on their answers, so a release must not replace them.
"""

import random

import numpy as np
import onnx
from arde.topics.bridge import MAPS, PACKAGED, PUBLISHED, bridge_folder, build_bridge, features
from arde.topics.encoder import MAX_CHARS, Phrase, Reader, bundled_encoder, unit
from arde.topics.vocabulary import FOLDER, Scope, scope_of
from distillation import Teacher
from multilingual_data import translations
from multilingual_model import starting_model
from sklearn.linear_model import LogisticRegression
from student_data import shipped_teacher, taught_data
from topic_encoder import TokenStates

from arde.core.published import GRAPH, write_pins
from arde.models.building import pretrained
from arde.models.graph import trace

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
            aspect = next((t.shifted(-clause.start).span for t in inside), None)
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
    words = [Phrase(word) for word in (FOLDER / "words.txt").read_text().split()]
    same = rng.sample(sorted(phrases, key=repr), ENGLISH) + rng.sample(words, WORDS)
    return rng.sample(sorted(crossing, key=repr), TRANSLATED) + [(p, p) for p in same]


def encoded(paired):
    """Return the multilingual vectors, the English ones, and the English phrases' scopes."""
    build_bridge()
    reader, english = Reader(bridge_folder()), list(dict.fromkeys(b for _, b in paired))
    wanted = dict(zip(english, bundled_encoder().vectors(english, None), strict=True))
    read = Teacher.map(lambda pair: features(reader, pair[0]), paired)
    scopes = [scope_of(b.text) for _, b in paired]
    return np.array(read), np.array([wanted[b] for _, b in paired]), np.array(scopes)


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


def fit(read, wanted, scopes):
    across = _nearest_alike(read, wanted)
    rare = dict.fromkeys((Scope.NOTHING, Scope.WHOLE), 2)
    classifier = LogisticRegression(C=30, max_iter=300, class_weight=rare)
    classifier.fit(unit(read @ across[:-1] + across[-1]), scopes)
    scope = np.vstack([classifier.coef_.T, classifier.intercept_])
    np.savez(PACKAGED / MAPS, across=across.astype(np.float16), scope=scope.astype(np.float16))


if __name__ == "__main__":
    write_graph()
    fit(*encoded(pairs(taught_data()[0], translations(shipped_teacher(), starting_model()))))
