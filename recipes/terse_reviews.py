"""Generating the tersest kinds of review from the aspects of the training data.

The same nouns come with each sign, and bare, so that only the heading or the emoji can tell.
"""

import random
from collections import Counter
from dataclasses import replace

from emoji_words import COMPLAINT, PRAISE
from written_sentences import parse_review

_HEADINGS = {
    "+": (
        "Pros",
        "Pro",
        "Good",
        "The good",
        "Liked",
        "Likes",
        "Positives",
        "Plus points",
        "Best",
        "Strengths",
        "Upsides",
        "What I like",
    ),
    "-": (
        "Cons",
        "Con",
        "Bad",
        "The bad",
        "Disliked",
        "Dislikes",
        "Negatives",
        "Minus points",
        "Worst",
        "Weaknesses",
        "Downsides",
        "Problems",
    ),
}
_EMPTY = ("none", "nothing", "none so far", "n/a", "nothing really", "not any", "nil", "none yet")
_EMOJI = {"+": "".join(PRAISE.values()), "-": "".join(COMPLAINT.values())}


def _headed_list(nouns, rng):
    sign = rng.choice("+-")
    heading = rng.choice(_HEADINGS[sign])
    if sign == "-" and rng.random() < 0.2:
        return f"{heading}: {rng.choice(_EMPTY)}{rng.choice(('', '.'))}"
    first, between = rng.choice(
        [(": ", ", ")] * 3 + [(" - ", ", "), (":\n", "\n"), (":\n- ", "\n- ")]
    )
    items = (rng.choice(("", "", "the ")) + f"[{noun}|{sign}|{heading}]" for noun in nouns)
    return (
        heading
        + first
        + between.join(f"{{{item}|{sign}}}" for item in items)
        + rng.choice(("", "."))
    )


def _with_emoji(nouns, rng):
    verdicts = []
    for noun in nouns[:2]:
        sign = rng.choice("+-")
        emoji = rng.choice(_EMOJI[sign]) * rng.choice((1, 1, 2, 3))
        named = f"{rng.choice(('', '', 'the '))}[{noun}|{sign}|{emoji}] " * (rng.random() < 0.85)
        verdicts.append(f"{{{named}{emoji}|{sign}}}")
    return rng.choice((" ", ", ")).join(verdicts)


def _bare(nouns, rng):
    return nouns[0].capitalize() + rng.choice(("", "", "."))


def terse_reviews(examples, count):
    seen = Counter(e.text[t.start : t.end].lower() for e in examples for t in e.marked)
    nouns = sorted(n for n, times in seen.items() if times >= 3 and n.replace(" ", "").isalpha())
    rng = random.Random(1)
    kinds = rng.choices((_headed_list, _with_emoji, _bare), (2, 2, 1), k=count)
    return [parse_review(kind(rng.sample(nouns, rng.randint(1, 3)), rng)) for kind in kinds]


def with_agreeing_emoji(examples, count):
    """Return short sentences of one sentiment, each followed by emoji that say the same."""
    rng, made = random.Random(1), []
    for example in examples:
        said = {clause.chances[:2] for clause in example.clauses}
        sign = "+" if said == {(1, 0)} else "-" if said == {(0, 1)} else None
        if sign and len(example.text) <= 70:
            *earlier, last = example.clauses
            text = example.text[: last.end] if rng.random() < 0.7 else example.text
            if any(end > len(text) for t in example.targets for _, end in _spans(t)):
                continue
            text += rng.choice((" ", " ", "")) + rng.choice(_EMOJI[sign]) * rng.choice((1, 1, 1, 3))
            clauses = (*earlier, last._replace(end=len(text)))
            made.append(replace(example, text=text, clauses=clauses))
    return rng.sample(made, min(count, len(made)))


def _spans(target):
    return target.span, *(target.opinions or ())
