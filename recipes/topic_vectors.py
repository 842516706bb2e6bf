"""Rebuild the bundled term vectors that topics are matched with: `make model`.

Each word is embedded alone by the encoder, and the table is centred, narrowed and rounded to int8.
"""

from collections import Counter

import numpy as np
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from arde.corpora.benchmarks import load_examples
from arde.scorers.batching import by_length
from arde.scorers.hub import from_pretrained
from arde.topics.term_vectors import FOLDER
from arde.training.settings import DEFAULT_ENCODER

WIDTH = 128
UNKNOWN = "[UNK]"
PIECE_WEIGHT = 0.5  # a piece such as ##ing says little by itself
FUNCTION_WORDS = {"a", "an", "and", "at", "for", "in", "of", "on", "or", "s", "the", "to", "with"}


def new_tokenizer(words):
    vocabulary = {word: index for index, word in enumerate([UNKNOWN, *words])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token=UNKNOWN))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def review_words():
    """Words of reviews that the encoder would cut into pieces, such as names of dishes."""
    splitter, counts = new_tokenizer([]), Counter()
    for example in load_examples("mams:train", "dmaste:train"):
        text = splitter.normalizer.normalize_str(example.text)
        counts.update(word for word, _ in splitter.pre_tokenizer.pre_tokenize_str(text))
    return {word for word, count in counts.items() if count >= 2}


@torch.no_grad()
def embed(words, tokenizer):
    encoder = from_pretrained("AutoModel", DEFAULT_ENCODER).eval()
    vocabulary, ends = tokenizer.get_vocab(), (tokenizer.cls_token_id, tokenizer.sep_token_id)
    ids = {
        word: [ends[0], vocabulary[word], ends[1]]
        if word in vocabulary
        else tokenizer(word)["input_ids"]
        for word in words
    }
    vectors = {}
    for batch in by_length(words, lambda word: len(ids[word])):
        inputs = tokenizer.pad({"input_ids": [ids[word] for word in batch]}, return_tensors="pt")
        pooled = (encoder(**inputs).last_hidden_state * inputs["attention_mask"][:, :, None]).sum(1)
        vectors.update(zip(batch, torch.nn.functional.normalize(pooled).numpy(), strict=True))
    return np.array([vectors[word] for word in words])


def main():
    tokenizer = from_pretrained("AutoTokenizer", DEFAULT_ENCODER)
    in_reviews = review_words()
    candidates = tokenizer.get_vocab().keys() | in_reviews
    words = sorted(w for w in candidates if w.isascii() and w.removeprefix("##").isalnum())
    vectors = embed(words, tokenizer)
    # The directions kept are those that tell review words apart, not names and places.
    typical = vectors[[word in in_reviews for word in words]]
    directions = np.linalg.svd(typical - typical.mean(axis=0), full_matrices=False)[2][:WIDTH]
    rows = (vectors - typical.mean(axis=0)) @ directions.T
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    weights = [
        0.1 if w in FUNCTION_WORDS else PIECE_WEIGHT if w.startswith("##") else 1 for w in words
    ]
    scales = np.abs(rows).max(axis=1) / 127
    FOLDER.mkdir(exist_ok=True)
    np.savez(
        FOLDER / "vectors.npz",
        rows=np.vstack([np.zeros(WIDTH), np.round(rows / scales[:, None])]).astype(np.int8),
        scales=np.array([0, *(scales * weights)], dtype=np.float32),
    )
    new_tokenizer(words).save(str(FOLDER / "tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
