"""ARDE on a local language model, causal or sequence-to-sequence, by label likelihood."""

from collections import defaultdict
from typing import Any

from arde.core.types import LABELS
from arde.scorers.batching import answer_in_batches
from arde.scorers.function import Question
from arde.scorers.hub import from_pretrained, set_up_torch, token_limit
from arde.scorers.prompts import prompt

Ids = tuple[int, ...]


class LanguageModel:
    def __init__(self, name: str, device: str, threads: int | None) -> None:
        place = set_up_torch(device, threads)
        config = from_pretrained("AutoConfig", name)
        self._seq2seq = bool(config.is_encoder_decoder)
        self._tokenizer = from_pretrained("AutoTokenizer", name)
        kind = "AutoModelForSeq2SeqLM" if self._seq2seq else "AutoModelForCausalLM"
        model = from_pretrained(kind, name, dtype="float32" if device == "cpu" else "auto")
        self._model = model.to(place).eval().requires_grad_(False)
        # Spellings that differ only in their last token are scored by one run.
        self._by_stem: dict[Ids, list[tuple[int, Ids]]] = defaultdict(list)
        for index, label in enumerate(LABELS):
            for ids in self._spellings(label):
                self._by_stem[ids[:-1]].append((index, ids))
        self._limit = token_limit(config) - max(map(len, self._by_stem))

    def _spellings(self, label: str) -> list[Ids]:
        """The case and leading-space variants that take the fewest tokens."""
        words = (space + word for space in ("", " ") for word in (label, label.capitalize()))
        found = {
            tuple(self._tokenizer(word, add_special_tokens=False)["input_ids"]) for word in words
        }
        return sorted(ids for ids in found if len(ids) == min(map(len, found)))

    def __call__(self, questions: list[Question]) -> list[Any]:
        encoded = [self._encode(prompt(question)) for question in questions]
        return answer_in_batches(questions, encoded, self._limit, self._run)

    def _encode(self, text: str) -> Any:
        if self._seq2seq or not self._tokenizer.chat_template:
            return self._tokenizer(text)
        messages = [{"role": "user", "content": text}]
        return self._tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=True, enable_thinking=False
        )

    def _run(self, encoded: list[Any]) -> Any:
        import torch

        prompts = [list(tokens["input_ids"]) for tokens in encoded]
        totals = torch.full((len(prompts), len(LABELS)), -torch.inf, dtype=torch.float64)
        for stem, spellings in self._by_stem.items():
            steps = self._logits(prompts, stem).double().log_softmax(dim=-1).cpu()
            for index, ids in spellings:
                likelihood = steps[:, list(range(len(ids))), list(ids)].sum(dim=1)
                totals[:, index] = torch.logaddexp(totals[:, index], likelihood)
        return totals.softmax(dim=1).numpy()

    def _logits(self, prompts: list[list[int]], stem: Ids) -> Any:
        """(prompts, len(stem) + 1, vocabulary): the prediction for each token of an answer."""
        import torch

        rows = prompts if self._seq2seq else [ids + list(stem) for ids in prompts]
        lengths = torch.tensor([len(ids) for ids in rows], device=self._model.device)
        width = int(lengths.max())
        ids = lengths.new_tensor([row + [0] * (width - len(row)) for row in rows])
        mask = (torch.arange(width, device=ids.device) < lengths[:, None]).long()
        if self._seq2seq:
            start = ids.new_tensor([[self._model.config.decoder_start_token_id, *stem]] * len(rows))
            return self._model(input_ids=ids, attention_mask=mask, decoder_input_ids=start).logits
        logits = self._model(input_ids=ids, attention_mask=mask).logits
        steps = lengths[:, None] - len(stem) - 1 + torch.arange(len(stem) + 1, device=ids.device)
        return logits[torch.arange(len(rows), device=ids.device)[:, None], steps]
