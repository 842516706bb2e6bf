"""The clause encoder: a published sentence encoder, with a second, trained copy of its top layers.

The published layers say what a clause is about. The copy says what is wrong.
"""

from copy import deepcopy

import torch
from torch import nn
from torch.nn.functional import normalize

from arde.models.transformer import EncoderNetwork
from arde.scorers.hub import from_pretrained

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
SHARED_LAYERS = 2


class TokenStates(EncoderNetwork):
    graph_inputs = ("ids", "type_ids")
    graph_outputs = ("states",)

    def forward(self, batch):
        raise NotImplementedError("This network has no batch form.")

    def single(self, ids, other):
        return (self.states(ids, other, None),)


class FaultLayers(nn.Module):
    def __init__(self, layers, width):
        super().__init__()
        self.layers = deepcopy(layers)
        self.kinds = nn.Sequential(nn.Linear(width, 128), nn.GELU(), nn.Linear(128, 3))

    def forward(self, states, mask=None):
        """Return the unit vector, and three logits: states a fault, is general, reads as a name."""
        for layer in self.layers:
            states = layer(states, None if mask is None else mask[:, None, None, :])
        # The first token is left to the judgements, so that they do not bend the vector.
        words = states[:, 1:]
        weights = torch.ones_like(words[..., 0]) if mask is None else mask[:, 1:].to(words.dtype)
        # ONNX Runtime would order a plain sum by the number of clauses in the call.
        return normalize((weights[:, None] @ words)[:, 0], dim=-1), self.kinds(states[:, 0])


class ClauseNetwork(TokenStates):
    graph_outputs = ("states", "fault", "kinds")

    def __init__(self):
        no_dropout = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        super().__init__(from_pretrained("AutoModel", ENCODER, revision=REVISION, **no_dropout))
        top = self.encoder.encoder.layer[SHARED_LAYERS:]
        self.faults = FaultLayers(top, self.encoder.config.hidden_size)
        for layer in self.faults.layers:  # so that the export's choice of attention reaches them
            layer.attention.self.config = self.encoder.config

    def shared_states(self, ids, type_ids):
        states = self.encoder.embeddings(input_ids=ids, token_type_ids=type_ids)
        for layer in self.encoder.encoder.layer[:SHARED_LAYERS]:
            states = layer(states)
        return states

    def single(self, ids, other):
        states = shared = self.shared_states(ids, other)
        for layer in self.encoder.encoder.layer[SHARED_LAYERS:]:
            states = layer(states)
        fault, kinds = self.faults(shared)
        return states, fault, torch.sigmoid(kinds)


def tokenizer():
    made = from_pretrained("AutoTokenizer", ENCODER, revision=REVISION).backend_tokenizer
    made.no_padding()
    made.no_truncation()
    return made
