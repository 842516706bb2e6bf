"""Training the clause encoder's fault layers, so that wordings of one fault lie together."""

import random
from collections import defaultdict
from typing import NamedTuple

import torch
from clause_network import tokenizer
from fault_data import with_distraction
from opposite_faults import opposite_trades
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

MAX_TOKENS = 48
RATE, HEAD_RATE = 1.5e-4, 2e-3
TEMPERATURE = 0.08
KIND_WEIGHT = 1.5
_WORDINGS = 3  # of one fault in a batch
_REAL_GROUPS, _REAL_OTHERS, _WRITTEN_OTHERS = 40, 55, 6
_OPPOSITE_DRAWS, _REMINDERS = 3, 70
_DISTRACTED = 0.2
_SAME_NAME = 0.75  # real faults whose names are this alike may be one, so they are not pushed apart
_APART, _APART_WEIGHT = 0.35, 6  # the most that opposites should be alike
_NO_FAULT, _UNKNOWN = -1, -1.0


class Item(NamedTuple):
    text: str
    group: int
    fault: float  # 1, 0 or _UNKNOWN, as are the rest
    general: float
    name: float = 0.0


class SharedStates:
    """The frozen layers' output for each text, worked out once."""

    def __init__(self, network):
        self._network, self._tokenizer, self._states = network, tokenizer(), {}

    @torch.no_grad()
    def add(self, texts):
        by_length = defaultdict(list)
        for text in dict.fromkeys(texts):
            if text not in self._states:
                ids = self._tokenizer.encode(text).ids
                ids = ids[:-1][:MAX_TOKENS] + ids[-1:]
                by_length[len(ids)].append((text, ids))
        for same in by_length.values():
            for start in range(0, len(same), 64):
                own, ids = zip(*same[start : start + 64], strict=True)
                ids = torch.tensor(ids)
                states = self._network.shared_states(ids, torch.zeros_like(ids)).half()
                self._states.update(zip(own, states, strict=True))

    def encode(self, texts, size=32):
        """Return vectors and logits. Texts of like length run together, which saves padding."""
        self.add(texts)
        order = sorted(range(len(texts)), key=lambda i: len(self._states[texts[i]]))
        outputs = []
        for start in range(0, len(order), size):
            states = [self._states[texts[i]] for i in order[start : start + size]]
            mask = torch.arange(len(states[-1])) < torch.tensor([[len(own)] for own in states])
            outputs.append(self._network.faults(pad_sequence(states, True).float(), mask))
        back = torch.tensor(order).argsort()
        return tuple(torch.cat(parts)[back] for parts in zip(*outputs, strict=True))


def _batch(trade, groups, rng):
    """Return the items of some (fault, wordings), real faults' names, and how hard to part."""
    names, items = list(dict.fromkeys(fault.name for fault, _ in groups)), []

    def varied(text):
        return with_distraction(text, rng) if rng.random() < _DISTRACTED else text

    for fault, wordings in groups:
        group = names.index(fault.name)
        # Written wordings are all faults, however vague, so real text alone sets that line.
        stated = _UNKNOWN if trade.written and rng.random() < 0.75 else 1.0
        items += [Item(varied(text), group, stated, 0.0) for text in wordings]
        items.append(Item(fault.name, group, _UNKNOWN, _UNKNOWN, 1.0))
        if fault.definition and rng.random() < 0.3:
            items.append(Item(fault.definition, group, _UNKNOWN, _UNKNOWN))
    count = min(len(trade.others), _WRITTEN_OTHERS if trade.written else _REAL_OTHERS)
    for text, general in rng.sample(trade.others, count):
        items.append(Item(varied(text), _NO_FAULT, 0.0, _UNKNOWN if general is None else general))
    apart = _APART_WEIGHT * (trade.name == "opposites")
    return list(dict.fromkeys(items)), [] if trade.written else names, apart


def epoch_batches(trades, rng):
    """Return batches that use each wording once. Each is of one trade, whose faults look alike."""
    batches = []
    for trade in trades:
        turns = defaultdict(list)
        for fault in trade.faults:
            wordings = rng.sample(fault.wordings, len(fault.wordings))
            for start in range(0, len(wordings), _WORDINGS):
                turns[start].append((fault, wordings[start : start + _WORDINGS]))
        parts = [part for part in turns.values() if len(part) > _WORDINGS]
        if not trade.written:
            groups = [group for part in turns.values() for group in part]
            rng.shuffle(groups)
            count = -(-len(groups) // _REAL_GROUPS)
            parts = [groups[i::count] for i in range(count)]
        batches += [_batch(trade, part, rng) for part in parts]
    rng.shuffle(batches)
    return batches


def loss_of(items, vectors, logits, alike, apart):
    """Return the supervised contrastive loss, plus that of the three judgements."""
    groups = torch.tensor([item.group for item in items])
    faults = groups != _NO_FAULT
    itself = torch.eye(len(items), dtype=torch.bool)
    same = (groups[:, None] == groups) & faults[:, None] & ~itself
    unsure = alike[groups][:, groups] & faults[:, None] & faults if alike is not None else itself
    scores = vectors @ vectors.T / TEMPERATURE
    # Each pair stands against the other faults only, so a fault's wordings do not compete.
    rivals = scores.masked_fill(same | unsure | itself, -1e4).logsumexp(dim=1, keepdim=True)
    pairs = torch.nn.functional.softplus(rivals - scores) * same
    contrastive = (pairs.sum(dim=1) / same.sum(dim=1).clamp(min=1))[faults].mean()
    wanted = torch.tensor([item[2:] for item in items], dtype=torch.float)
    each = binary_cross_entropy_with_logits(logits, wanted.clamp(min=0), reduction="none")
    # A softmax is content once a pair beats its rivals, but grouping needs the rivals far away.
    near = (vectors @ vectors.T - _APART).relu() * ~(same | unsure | itself)
    contrastive = contrastive + apart * near[faults][:, faults].max(dim=1).values.mean()
    return contrastive + KIND_WEIGHT * (each * (wanted != _UNKNOWN)).sum() / len(items)


def main_plan(trades, epochs):
    return [epoch_batches(trades, random.Random(epoch)) for epoch in range(epochs)]


def finishing_plan(trades):
    """Return one short epoch that parts opposites, with enough else that nothing is forgotten."""
    rng = random.Random(100)
    opposites = [trade for _ in range(_OPPOSITE_DRAWS) for trade in opposite_trades(rng)]
    batches = epoch_batches(opposites, rng) + epoch_batches(trades, rng)[:_REMINDERS]
    return [rng.sample(batches, len(batches))]


def train(network, plan, name_vectors, checkpoint, after_epoch, rate=1.0):
    """Train in place on each epoch's batches, going on from `checkpoint` if it exists."""
    states, faults = SharedStates(network), network.faults
    steps = sum(map(len, plan))
    optimiser = torch.optim.AdamW(
        [
            {"params": faults.layers.parameters(), "lr": RATE},
            {"params": faults.kinds.parameters(), "lr": HEAD_RATE},
        ],
        fused=True,
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: rate * min((step + 1) / 40, 1 - step / steps)
    )
    parts, done = (faults, optimiser, schedule), 0
    if checkpoint.exists():
        done, *saved = torch.load(checkpoint)
        for part, state in zip(parts, saved, strict=True):
            part.load_state_dict(state)
    for epoch in range(done, len(plan)):
        states.add(item.text for items, *_ in plan[epoch] for item in items)
        for items, names, apart in plan[epoch]:
            named = torch.stack([name_vectors[name] for name in names]) if names else None
            alike = named @ named.T > _SAME_NAME if names else None
            loss_of(items, *states.encode([item.text for item in items]), alike, apart).backward()
            torch.nn.utils.clip_grad_norm_(faults.parameters(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        torch.save([epoch + 1, *(part.state_dict() for part in parts)], checkpoint)
        after_epoch(states)
