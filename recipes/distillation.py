"""A teacher's judgements, attached to spans so that a student with any tokenizer can learn them."""

import random
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from arde.core.types import LABELS, Target
from arde.scorers.base import Query

TEACHER_SHARE = 0.5  # of the target for an aspect that has a label
_MIN_MENTIONS = 3


def aspect_words(examples):
    """Words that end several marked aspects, and are seldom anything else's opinion."""
    heads, opinions = Counter(), Counter()
    for example in examples:
        for target in example.targets:
            heads.update(re.findall(r"\w{3,}$", example.text[target.start : target.end].lower()))
            for start, end in target.opinions or ():
                opinions.update(re.findall(r"\w+", example.text[start:end].lower()))
    return {w for w, count in heads.items() if count >= max(_MIN_MENTIONS, opinions[w])}


def _with_plain_mention(example, words, rng):
    """One unmarked word that is an aspect elsewhere. Most are the neutrals that DMASTE omits."""
    taken = [span for t in example.targets for span in (t.span, *(t.opinions or ()))]
    spans = [
        found.span()
        for found in re.finditer(r"\w+", example.text)
        if found[0].lower() in words
        and not any(start < found.end() and end > found.start() for start, end in taken)
    ]
    if not spans:
        return example
    start, end = rng.choice(spans)
    mention = Target(start=start, end=end, sentiment=None, tagged=False)
    return replace(example, targets=(*example.targets, mention))


def _taught(target, belief):
    if target.tagged is False:
        return replace(target, sentiment=LABELS[belief.argmax()], soft=tuple(belief.tolist()))
    if target.sentiment is None:
        return target
    label = np.array([target.sentiment is each for each in LABELS])
    mixed = TEACHER_SHARE * belief + (1 - TEACHER_SHARE) * label
    return replace(target, soft=tuple(mixed.tolist()))


def with_teacher(teacher, examples, words):
    rng = random.Random(1)
    examples = [_with_plain_mention(example, words, rng) for example in examples]
    asked = [example for example in examples if example.targets]
    answers = iter(teacher.score([Query(e.text, [t.span for t in e.targets]) for e in asked]))
    return [
        replace(e, targets=tuple(map(_taught, e.targets, next(answers).normal))) if e.targets else e
        for e in examples
    ]
