"""A reconstruction of PyABSA's usual set-up, for `speed.py` to measure against.

DeBERTa-v3-base with random weights in float32: one pass for each text, and one for each aspect.
"""

import statistics
import time

import torch
import transformers

from arde.scorers.batching import by_length

BATCH = 32
CONFIG = transformers.DebertaV2Config(
    vocab_size=128_100,
    hidden_size=768,
    num_hidden_layers=12,
    num_attention_heads=12,
    intermediate_size=3072,
    relative_attention=True,
    position_buckets=256,
    norm_rel_ebd="layer_norm",
    share_att_key=True,
    pos_att_type=["p2c", "c2p"],
    position_biased_input=False,
)


class Baseline:
    """Its methods give the seconds for all the examples, worked out from a sample of batches."""

    def __init__(self, examples, count_tokens):
        self.encoder = transformers.DebertaV2Model(CONFIG).eval().requires_grad_(False)
        self.lengths = []
        for example in examples:
            size = count_tokens(example.text)
            terms = (example.text[t.start : t.end] for t in example.targets)
            self.lengths += [size, *(size + count_tokens(term) - 1 for term in terms)]
        self._batch_seconds(2, 8)

    def padded(self, length):
        """Padded batches all cost the same, so one stands for the rest."""
        return self._batch_seconds(BATCH, length) / BATCH * len(self.lengths)

    def unpadded(self):
        batches = list(by_length(self.lengths, int))
        sample = (self._batch_seconds(len(batch), batch[-1]) for batch in batches[3::8])
        return statistics.mean(sample) * len(batches)

    def _batch_seconds(self, rows, length):
        started = time.perf_counter()
        self.encoder(torch.randint(1000, (rows, length)))
        return time.perf_counter() - started
