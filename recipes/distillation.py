"""A teacher's judgements, attached to spans so that a student with any tokenizer can learn them."""

import random
import re
from collections import Counter
from dataclasses import replace

import numpy as np
from remembering import remembering_scorer

from arde.core.types import LABELS, Target, overlap
from arde.scorers.base import Query
from arde.text.tagging import judge

TEACHER_SHARE = 0.5  # of the target for an aspect or a clause that has a label
_MIN_MENTIONS = 3
_AT_ONCE = 4000  # sentences


def aspect_words(examples):
    """Words that end several marked aspects, and are seldom anything else's opinion."""
    heads, opinions = Counter(), Counter()
    for example in examples:
        for target in example.targets:
            heads.update(re.findall(r"\w{3,}$", example.text[target.start : target.end].lower()))
            for start, end in target.opinions or ():
                opinions.update(re.findall(r"\w+", example.text[start:end].lower()))
    return {w for w, count in heads.items() if count >= max(_MIN_MENTIONS, opinions[w])}


def _plain_mentions(text, targets, words):
    """Up to one unmarked word that is an aspect elsewhere: mostly a neutral that DMASTE omits."""
    taken = [span for t in targets for span in (t.span, *(t.opinions or ()))]
    spans = [
        found.span()
        for found in re.finditer(r"\w+", text)
        if found[0].lower() in words and not any(overlap(found.span(), span) for span in taken)
    ]
    chosen = random.Random(text).sample(spans, min(1, len(spans)))
    return [Target(start=start, end=end, sentiment=None, tagged=False) for start, end in chosen]


def _with_found(example, found):
    """Yield the teacher's aspects with any label that they overlap, and then the other labels."""
    for (start, end), opinions in zip(found.spans, found.opinions, strict=True):
        said = {t.sentiment for t in example.labelled if overlap(t.span, (start, end))}
        sentiment = said.pop() if len(said) == 1 else None
        yield Target(start=start, end=end, sentiment=sentiment, opinions=tuple(opinions) or None)
    for target in example.labelled:
        if not any(overlap(target.span, span) for span in found.spans):
            yield replace(target, tagged=bool(target.tagged))


def _mixed(belief, label):
    return belief if label is None else TEACHER_SHARE * belief + (1 - TEACHER_SHARE) * label


def _taught(target, belief, labelled):
    if not labelled:
        return replace(target, sentiment=LABELS[belief.argmax()], soft=tuple(belief.tolist()))
    if target.sentiment is None:  # a conflict
        return target
    label = np.array([target.sentiment is each for each in LABELS])
    return replace(target, soft=tuple(_mixed(belief, label).tolist()))


class Teacher:
    """Softens the labels that an example has, and supplies those that it lacks."""

    def __init__(self, folder, words):
        self.scorer, self.words = remembering_scorer(folder), words

    def read(self, texts):
        """Read texts together, which is faster, and forget all others."""
        self.scorer.session.seen.clear()
        self.scorer.score([Query(text, ()) for text in texts])

    def label(self, examples):
        taught = []
        for start in range(0, len(examples), _AT_ONCE):
            part = examples[start : start + _AT_ONCE]
            self.read(example.text for example in part)
            taught += map(self.label_one, part)
        return taught

    def with_opinions(self, example):
        """Return the example with softer labels for its aspects, and their opinion words."""
        [scores] = self.scorer.score([Query(example.text, [t.span for t in example.targets])])
        read = zip(example.targets, scores.normal, scores.opinions, strict=True)
        targets = (
            replace(_taught(target, belief, labelled=True), opinions=tuple(opinions) or None)
            for target, belief, opinions in read
        )
        return replace(example, targets=tuple(targets))

    def label_one(self, example):
        [found] = self.scorer.score([Query(example.text, None)])
        exact = any(clause.exact for clause in example.clauses)
        clauses = self._softened_clauses(example) if exact else found.clauses
        targets = self._targets(example, found)
        return replace(example, targets=tuple(targets), clauses=tuple(clauses), exhaustive=True)

    def _targets(self, example, found):
        targets = list(example.targets if example.exhaustive else _with_found(example, found))
        targets += _plain_mentions(example.text, targets, self.words)
        [scores] = self.scorer.score([Query(example.text, [target.span for target in targets])])
        for target, belief in zip(targets, scores.normal, strict=True):
            marked = example.exhaustive and target.tagged is not False
            yield _taught(target, belief, marked or target.sentiment is not None)

    def _softened_clauses(self, example):
        tokens = self.scorer.inputs.bare(example.text)
        [logits] = self.scorer.run(tokens)[-1]
        for clause in example.clauses:
            beliefs = judge(tokens, logits, clause.span).tolist()
            praise, complaint, request = map(_mixed, beliefs, clause.chances)
            yield clause._replace(praise=praise, complaint=complaint, request=request)
