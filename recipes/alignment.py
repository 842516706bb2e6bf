"""Carrying an English sentence's labels over to its translation, word by word.

Two words correspond where the multilingual encoder gives them like states, as in SimAlign.
"""

from itertools import pairwise

import numpy as np
import torch

from arde.core.types import Clause, overlap
from arde.models.network import make_batch
from arde.scorers.batching import by_length
from arde.text.clauses import tidy_clause
from arde.text.scripts import PAUSES, STOPS
from arde.text.tagging import words
from arde.training.loop import halved

LAYER = 8  # it carries nine in ten of M-ABSA's own terms over exactly
_PUNCTUATION_BONUS = 1.5  # in words, for a cut after a comma or the like
_LEAST_AGREEMENT = 0.75


@torch.no_grad()
def word_states(model, texts):
    """Return for each text the spans of its words, and a unit vector for each."""
    encoder, bare = model.network.encoder, [model.inputs.bare(text) for text in texts]
    states = {}
    for inputs in by_length(bare, lambda tokens: len(tokens.ids)):
        batch = make_batch(inputs, [], encoder.device)
        with halved(model):
            output = encoder(batch.ids, batch.mask.long(), output_hidden_states=True)
        states.update(zip(inputs, output.hidden_states[LAYER].float().numpy(), strict=True))
    return [
        _by_word(text, tokens, states[tokens]) for text, tokens in zip(texts, bare, strict=True)
    ]


def _by_word(text, tokens, states):
    firsts, spans = zip(*words(text, tokens), strict=True)
    own = states[: tokens.content[1]]
    vectors = np.add.reduceat(own - own.mean(axis=0), firsts)  # the mean is mostly the language
    return spans, vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Alignment:
    def __init__(self, source, target, text):
        """`source` and `target` come from `word_states`, and `text` is the target's."""
        (self.sources, source_vectors), (self.targets, target_vectors) = source, target
        self.text, self.likeness = text, target_vectors @ source_vectors.T
        self.nearest = self.likeness.argmax(axis=1)  # the source word of each target word

    def span(self, span):
        """Return the run of words around the surest match of a source span, or None."""
        inside = np.array([overlap(span, word) for word in self.sources])
        belongs = inside[self.nearest]
        mutual = [i for i in self.likeness.argmax(axis=0)[inside] if belongs[i]]
        if not mutual:
            return None
        first = last = max(mutual, key=lambda i: self.likeness[i].max())
        while first and belongs[first - 1]:
            first -= 1
        while last + 1 < len(belongs) and belongs[last + 1]:
            last += 1
        start, end = tidy_clause(self.text, self.targets[first][0], self.targets[last][1])
        return (start, end) if start < end else None

    def clauses(self, clauses):
        """Return the clauses in the same order, or None where the translation has another."""
        owners = np.array([[overlap(w, clause.span) for clause in clauses] for w in self.sources])
        owners = owners[self.nearest]  # (target words, clauses)
        edges = self._edges(owners)
        pieces = [range(*pair) for pair in pairwise(edges)]
        agreeing = sum(owners[piece, index].sum() for index, piece in enumerate(pieces))
        if not pieces or agreeing < _LEAST_AGREEMENT * owners.sum():
            return None
        made = []
        for clause, piece in zip(clauses, pieces, strict=True):
            if piece.start and len(piece) > 1 and not owners[piece.start].any():  # "but"
                made.append(self._clause(piece[:1], (0.0, 0.0, 0.0)))
                piece = piece[1:]
            made.append(self._clause(piece, clause.chances))
        return tuple(clause for clause in made if clause.start < clause.end)

    def _clause(self, piece, chances):
        span = self.targets[piece[0]][0], self.targets[piece[-1]][1]
        return Clause(*tidy_clause(self.text, *span), *chances)

    def _edges(self, owners):
        """Return the words at which clauses start, and the end, so that most words agree."""
        count, clauses = owners.shape
        agreeing = np.vstack([np.zeros(clauses), owners.cumsum(axis=0)])
        paused = [self.text[end - 1] in f",;:.!?-{STOPS}{PAUSES}" for _, end in self.targets]
        best = {0: (0.0, [0])}  # for each end of the clauses so far, their score and their edges
        for own in agreeing.T:
            before, best = best, {}
            for end in range(min(before, default=count) + 1, count + 1):
                # A joining word goes with the clause after it, so a tie takes the earlier cut.
                start = max((s for s in before if s < end), key=lambda s: before[s][0] - own[s])
                gain = own[end] - own[start] + _PUNCTUATION_BONUS * paused[end - 1]
                best[end] = before[start][0] + gain, [*before[start][1], end]
        return best[count][1] if count in best else []
