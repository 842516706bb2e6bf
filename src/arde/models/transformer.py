"""The networks that are built on a Hugging Face encoder."""

from typing import Any

import torch
from torch import Tensor, nn

from arde.models.network import Batch, Network, Output

_SILENT = -2.5  # a logit at which a clause of a dozen tokens starts out undecided
_LINK_WIDTH = 64
_LINK_REACH = 16  # tokens further apart than this share one distance term


class EncoderNetwork(Network):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        if getattr(encoder, "pooler", None) is not None:
            encoder.pooler = None  # never read, so neither trained nor exported
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)

    def _encode(self, ids: Tensor, type_ids: Tensor, mask: Tensor | None, **options: bool) -> Any:
        has_types = getattr(self.encoder.config, "type_vocab_size", 0) > 1
        types = {"token_type_ids": type_ids} if has_types else {}
        attention_mask = None if mask is None else mask.long()
        return self.encoder(input_ids=ids, attention_mask=attention_mask, **types, **options)

    def states(self, ids: Tensor, type_ids: Tensor, mask: Tensor | None) -> Tensor:
        states: Tensor = self.dropout(self._encode(ids, type_ids, mask).last_hidden_state)
        return states

    def attention(self, batch: Batch) -> Tensor:
        """The last layer's attention, averaged over heads and over the tokens a view pools."""
        self.encoder.set_attn_implementation("eager")  # the fused kinds do not return weights
        output = self._encode(batch.ids, batch.type_ids, batch.mask, output_attentions=True)
        weights = output.attentions[-1].mean(dim=1)
        shares = batch.pooling / batch.pooling.sum(dim=1, keepdim=True)
        return torch.einsum("vt,vts->vs", shares, weights[batch.rows])


class TaggingNetwork(EncoderNetwork):
    """All four ARDE strategies, with heads that find aspects and opinions and judge clauses.

    The sentiment head is linear, so pooling its per-token logits equals classifying the pooled
    states. The exported graph therefore needs no spans, and one run answers whatever it finds.
    """

    graph_inputs = ("ids", "type_ids")
    graph_outputs: tuple[str, ...] = ("sentiment", "tags", "opinions", "clauses")

    def __init__(self, encoder: Any) -> None:
        super().__init__(encoder)
        width = encoder.config.hidden_size
        self.sentiment = nn.Linear(width, 3)
        self.tagger = nn.Linear(width, 3)
        self.link_query = nn.Linear(width, _LINK_WIDTH)
        self.link_key = nn.Linear(width, _LINK_WIDTH)
        self.link_distance = nn.Parameter(-torch.arange(-_LINK_REACH, _LINK_REACH + 1).abs() / 4)
        self.clauses = nn.Linear(width, 4)
        nn.init.constant_(self.clauses.bias, _SILENT)

    def _heads(self, states: Tensor) -> tuple[Tensor, ...]:
        index = torch.arange(states.shape[1], device=states.device)
        distance = (index[None] - index[:, None]).clamp(-_LINK_REACH, _LINK_REACH) + _LINK_REACH
        links = self.link_query(states) @ self.link_key(states).transpose(1, 2) * _LINK_WIDTH**-0.5
        links = links + self.link_distance[distance]
        return self.sentiment(states), self.tagger(states), links, self.clauses(states)

    def _answer(self, batch: Batch, states: Tensor, logits: Tensor) -> Tensor:
        return torch.einsum("vt,vtc->vc", batch.pooling, logits[batch.rows])

    def forward(self, batch: Batch) -> Output:
        states = self.states(batch.ids, batch.type_ids, batch.mask)
        sentiment, tags, links, clauses = self._heads(states)
        index = torch.arange(tags.shape[1], device=tags.device)
        inside = ((index >= batch.spans[:, :1]) & (index < batch.spans[:, 1:])).float()
        return Output(
            self._answer(batch, states, sentiment),
            tags,
            torch.einsum("vt,vts->vs", inside / inside.sum(1, keepdim=True), links[batch.rows]),
            clauses,
        )

    def single(self, ids: Tensor, other: Tensor) -> tuple[Tensor, ...]:
        return self._heads(self.states(ids, other, None))


class StatePoolingNetwork(TaggingNetwork):
    """The weighted strategy with a sum or a maximum, for which logits cannot stand in for states.

    Its graph also returns the states and the sentiment head, so one run still answers every span.
    """

    graph_outputs = (*TaggingNetwork.graph_outputs, "states", "head")

    def _answer(self, batch: Batch, states: Tensor, logits: Tensor) -> Tensor:
        weights = batch.pooling[:, :, None]
        weighted = weights * states[batch.rows]
        peaks = weighted.masked_fill(weights == 0, -torch.inf).amax(dim=1)
        pooled = torch.where(batch.maximum[:, None], peaks, weighted.sum(dim=1))
        answers: Tensor = self.sentiment(pooled)
        return answers

    def single(self, ids: Tensor, other: Tensor) -> tuple[Tensor, ...]:
        states = self.states(ids, other, None)
        head = torch.cat([self.sentiment.weight.T, self.sentiment.bias[None]])
        return (*self._heads(states), states, head.expand(states.shape[0], -1, -1))
