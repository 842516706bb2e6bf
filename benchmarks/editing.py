"""What the suggestions gain, and how often a checked count's interval is right.

The analyst is simulated. They know which codes each review has, and judge only the quotes that are
shown. Every setting was chosen on the sets of `--choosing`.
"""

import argparse
from collections import Counter
from dataclasses import dataclass

import numpy as np
from problems_data import CHOOSING, CODED, LEAST_CODED, CodedSet, coded_set, scores
from scipy.stats import binom

import arde
from arde.codebook.book import Codebook
from arde.editing import check_sample, estimate_count, record_check, suggestions
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.workflow.progress import Monitor
from arde.workflow.stages import embed, study_under, study_with

DECISIONS, CHECKED, SEEDS = 40, 10, 20
BY_CHANCE = 0.005


def subjects(study):
    return {subject.id: subject for subject in (*study.problems, *study.requests)}


def places(study, findings):
    return (study.feedback.rows[study.feedback.findings.review[list(findings)]] - 1).tolist()


def problem_f1(study, coded):
    return (
        100
        * scores([set(places(study, s.findings)) for s in subjects(study).values()], coded)["F1"]
    )


@dataclass
class Analyst:
    coded: CodedSet
    unticks: bool = True  # or else takes a suggestion's quotes all together, if most are right

    def having(self, study, findings, code):
        return [place in self.coded.problems.get(code, ()) for place in places(study, findings)]

    def shared_code(self, study, findings):
        """Return the code that these quotes share beyond chance, if there is one.

        Codes belong to whole reviews, so any few quotes will seem to share a common one.
        """
        shown, codes = set(places(study, findings)), self.coded.problems
        counts = np.array([len(own & shown) for own in codes.values()])
        rates = np.array([len(own) for own in codes.values()]) / len(self.coded.texts)
        chances = np.where(3 * counts >= len(shown), binom.sf(counts - 1, len(shown), rates), 1)
        return list(codes)[chances.argmin()] if chances.min() < BY_CHANCE else None

    def meaning(self, study, id):
        """Return what a problem is. A person reads its name, and this the quotes listed under it."""
        return self.shared_code(study, subjects(study)[id].findings)

    def accepted(self, study, suggestion):
        """Return the findings for which the suggestion is accepted. None of them is a refusal."""
        shown, meant = suggestion.findings, [self.meaning(study, id) for id in suggestion.problems]
        if suggestion.kind == "merge":
            return shown if meant[0] and meant[0] == meant[1] else ()
        if suggestion.kind == "drop":
            return () if meant[0] else shown
        having = self.having(study, shown, meant[0] if meant else self.shared_code(study, shown))
        right = [
            f
            for f, has in zip(shown, having, strict=True)
            if has == (suggestion.kind == "unplaced")
        ]
        return right if self.unticks else shown if 2 * len(right) > len(shown) else ()


def corrected(study, embeddings, analyst):
    """Yield each first suggestion, what was accepted of it, and the study after it."""
    refused = set()
    for _ in range(DECISIONS):
        for suggestion in suggestions(study, embeddings, refused)[:1]:
            if accepted := analyst.accepted(study, suggestion):
                suggestion.apply(book := Codebook.open(study.book), accepted)
                study = study_under(book, study.feedback, embeddings, set())
            if len(accepted) < len(suggestion.findings):
                refused.add(suggestion.key)
            yield suggestion, accepted, study


def checks(study, embeddings, analyst):
    """Yield the coded count, the plain count and an estimate, for the largest problems."""
    meant = {id: analyst.meaning(study, id) for id in subjects(study)}
    sizes = {id: len(set(places(study, s.findings))) for id, s in subjects(study).items()}
    for id in sorted(filter(meant.get, meant), key=lambda id: -sizes[id])[:CHECKED]:
        for seed in range(SEEDS):
            sample = check_sample(study, embeddings, id, seed)
            answers = analyst.having(study, sample.findings, meant[id])
            estimate = estimate_count(sample, dict(zip(sample.findings, answers, strict=True)))
            yield len(analyst.coded.problems[meant[id]]), sizes[id], estimate
