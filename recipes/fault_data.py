"""What the clause encoder learns from: model-written faults, and model-labelled real clauses."""

import random
import re
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from labelled_clauses import labelled_clauses

from arde.codebook.segments import example_text

WRITTEN = Path(__file__).parent / "written" / "faults"
NO_FAULT = "(no fault)"
GENERAL = {"verdict", "approval", "plea"}
_DEVELOPMENT_EVERY = 16
_SYLLABLES = [c + v for c in "bcdfgklmnprstvxz" for v in ("a", "e", "i", "o", "u", "ex", "on")]


@dataclass
class Fault:
    name: str
    wordings: list[str] = field(default_factory=list)
    definition: str | None = None
    theme: str | None = None


@dataclass
class Trade:
    """Texts that one file of reviews might hold together."""

    name: str
    faults: list[Fault]
    others: list[tuple[str, bool | None]]  # clauses with no fault, and whether each is general
    written: bool


def _is_development(key):
    return zlib.crc32(key.encode()) % _DEVELOPMENT_EVERY == 0


def _written_trade(path):
    trade, theme = Trade(path.stem, [], [], written=True), None
    for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
        fields = [cell.strip() for cell in line.split("|") if cell.strip()]
        if line.startswith("# "):
            theme = line[2:].strip()
        elif theme == NO_FAULT:
            trade.others += [(example_text(text), None) for text in fields]
        else:
            name, definition, *wordings = fields
            trade.faults.append(Fault(name, list(map(example_text, wordings)), definition, theme))
    return trade


def written_trades():
    return [_written_trade(path) for path in sorted(WRITTEN.glob("*.txt"))]


def _real_trades(clauses):
    faults, others = defaultdict(dict), defaultdict(dict)
    for clause in clauses:
        text = example_text(clause.text)
        if clause.fault:
            fault = faults[clause.source].setdefault(clause.group, Fault(clause.group))
            fault.wordings.append(text)
        else:
            others[clause.source][text] = clause.label in GENERAL
    return [
        Trade(source, list(own.values()), list(others[source].items()), written=False)
        for source, own in faults.items()
    ]


def trades():
    """Return those to train on, and for development some whole trades and some real reviews."""
    written, real = written_trades(), labelled_clauses()
    return tuple(
        [trade for trade in written if _is_development(trade.name) is aside]
        + _real_trades(clause for clause in real if _is_development(clause.review) is aside)
        for aside in (False, True)
    )


def with_distraction(text, rng: random.Random):
    """Return a clause with an invented brand or another number, neither of which is its fault."""
    brand = "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 3))).title()
    brand += rng.choice(["", "", "", " Pro", f" {rng.randint(2, 900)}", f" X{rng.randint(1, 9)}"])
    text = re.sub(r"\d+", lambda found: str(rng.randint(2, 2 * int(found[0][:6]) + 5)), text)
    before_noun = re.sub(r"\b([Tt]he|[Mm]y|[Tt]his|[Oo]ur) ", rf"\1 {brand} ", text, count=1)
    in_place = re.sub(r"\b(?:[Tt]h(?:e|is) app|[Ii]t|[Tt]hey)\b", brand, text, count=1)
    beside = f"{brand} {text}", f"{text} {rng.choice(['with', 'on', 'at', 'from'])} {brand}"
    return rng.choice([made for made in (before_noun, in_place) * 2 + beside if made != text])
