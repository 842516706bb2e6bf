"""ARDE on a Hugging Face classifier of (text, aspect) pairs that arde did not train."""

from typing import Any

import numpy as np

from arde.core.errors import ArdeError
from arde.core.types import LABELS, Array, Sentiment
from arde.scorers.batching import answer_in_batches
from arde.scorers.function import Question
from arde.scorers.hub import from_pretrained, set_up_torch, token_limit


class PairClassifier:
    """The paired strategy: the context view is the bare sentence."""

    def __init__(self, name: str, device: str, threads: int | None) -> None:
        place = set_up_torch(device, threads)
        config = from_pretrained("AutoConfig", name)
        self._to_labels = _label_map(name, config.id2label)
        self._limit = token_limit(config)
        self._tokenizer = from_pretrained("AutoTokenizer", name, split_special_tokens=True)
        model = from_pretrained("AutoModelForSequenceClassification", name, dtype="float32")
        self._model = model.to(place).eval().requires_grad_(False)

    def __call__(self, questions: list[Question]) -> list[Any]:
        encoded = [self._tokenizer(text, span and text[slice(*span)]) for text, span in questions]
        return answer_in_batches(questions, encoded, self._limit, self._run)

    def _run(self, encoded: list[Any]) -> Array:
        batch = self._tokenizer.pad(encoded, return_tensors="pt").to(self._model.device)
        probabilities = self._model(**batch).logits.double().softmax(dim=-1).cpu().numpy()
        mass = probabilities @ self._to_labels
        return np.asarray(mass / mass.sum(axis=1, keepdims=True))

    def attention(self, text: str) -> tuple[list[str], Array]:
        """The bare sentence's tokens, and the last layer's attention to them from the first."""
        self._model.set_attn_implementation("eager")
        batch = self._tokenizer(text, return_tensors="pt").to(self._model.device)
        weights = self._model(**batch, output_attentions=True).attentions[-1][0, :, 0].mean(dim=0)
        own = [i for i, sequence in enumerate(batch.sequence_ids()) if sequence == 0]
        return [text[slice(*batch.token_to_chars(i))] for i in own], weights[own].cpu().numpy()


def _label_map(name: str, id2label: dict[int, str]) -> Array:
    """A matrix from the model's classes to ours. Classes such as `conflict` map to none."""
    matrix = np.zeros((len(id2label), len(LABELS)))
    for index, given in id2label.items():
        word = given.strip().lower().removeprefix("very").strip(" _")
        matrix[int(index)] = [word in (label, label[:3]) for label in LABELS]
    if (
        not matrix[:, [LABELS.index(Sentiment.POSITIVE), LABELS.index(Sentiment.NEGATIVE)]]
        .any(0)
        .all()
    ):
        raise ArdeError(
            f"The classifier {name!r} calls its classes {', '.join(id2label.values())}. "
            "Name them positive, neutral and negative under id2label in its config.json."
        )
    return matrix
