"""Clauses that differ only in the direction of their fault, as "too hot" and "too cold" do."""

from fault_data import WRITTEN, Fault, Trade

_FORMS = (
    *("the {thing} is too {word}", "The {thing} was far too {word}", "way too {word} {thing}"),
    *("my {thing} is a bit {word}", "{thing} much too {word} for me", "really {word} {thing}"),
    *("I found the {thing} rather {word}", "Why is the {thing} so {word}", "it is too {word}"),
    *("the {thing} is not {other} enough", "please make the {thing} less {word}"),
)
_PAIRS = 12  # in one batch


def _fault(thing, words, others, rng):
    wordings = (
        form.format(thing=thing, word=rng.choice(words), other=others[0])
        for form in rng.sample(_FORMS, 3)
    )
    return Fault(f"{thing} too {words[0]}", list(wordings))


def opposite_trades(rng):
    """Return made-up trades, each with both directions of several faults. Each thing comes once."""
    lines = (WRITTEN.parent / "lists/opposites.txt").read_text(encoding="utf-8").splitlines()
    scales = [[part.split(", ") for part in line.split(" | ")] for line in lines]
    trades = []
    for turn in range(max(len(things) for _, _, things in scales)):
        pairs = [
            (_fault(things[turn], one, other, rng), _fault(things[turn], other, one, rng))
            for one, other, things in rng.sample(scales, len(scales))
            if turn < len(things)
        ]
        for start in range(0, len(pairs), _PAIRS):
            faults = [fault for pair in pairs[start : start + _PAIRS] for fault in pair]
            trades.append(Trade("opposites", faults, [], written=True))
    return trades
