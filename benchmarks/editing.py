"""What the suggestions gain, and how often a checked count's interval is right.

The analyst is simulated. They know which codes each review has, and judge only the quotes that are
shown. Every setting was chosen on the sets of `--choosing`.
"""

import argparse
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import mean

import numpy as np
from problems import records_of
from problems_data import CHOOSING, CODED, CodedSet, coded_set, scores
from scipy.stats import binom

from arde.codebook.book import Codebook
from arde.editing import check_sample, estimate_count, suggestions
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.workflow.progress import Monitor
from arde.workflow.stages import embed, study_under, study_with

DECISIONS, CHECKED, SEEDS = 40, 10, 10
BY_CHANCE = 0.005
COLUMNS = (
    "Problem F1",
    "Gain, unticking",
    "Gain, all or none",
    "Covered, %",
    "Width, %",
    "Plain count's error, %",
    "Estimate's error, %",
    "Covered after 40 decisions, %",
)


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
        """Return what a problem is. A person reads its name, and this reads its quotes."""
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


def decisions(study, embeddings, analyst):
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


def corrected(study, embeddings, analyst):
    return [study, *(after for _, _, after in decisions(study, embeddings, analyst))][-1]


def checks(study, embeddings, analyst, meant):
    """Yield the coded count, the plain count and an estimate, for each problem and seed."""
    for (id, code), seed in product(meant.items(), range(SEEDS)):
        sample = check_sample(study, embeddings, id, seed)
        answers = analyst.having(study, sample.findings, code)
        estimate = estimate_count(sample, dict(zip(sample.findings, answers, strict=True)))
        plain = len(set(places(study, subjects(study)[id].findings)))
        yield len(analyst.coded.problems[code]), plain, estimate


def check_figures(study, embeddings, coded):
    """Return the figures for the largest problems that the analyst can tell the meaning of."""
    analyst = Analyst(coded)
    largest = sorted(subjects(study).values(), key=lambda own: -len(own.complainers))
    meant = ((own.id, analyst.meaning(study, own.id)) for own in largest)
    made = list(checks(study, embeddings, analyst, dict([m for m in meant if m[1]][:CHECKED])))
    return [
        100 * mean(e.low <= true <= e.high for true, _, e in made),
        100 * mean((e.high - e.low) / true for true, _, e in made),
        100 * mean(abs(plain - true) / true for true, plain, _ in made),
        100 * mean(abs(e.count - true) / true for true, _, e in made),
    ]


def figures(name, folder):
    coded, feedback = coded_set(name), read_feedback(records_of(name, folder), Settings())
    embeddings = embed(feedback, Codebook(), Monitor())
    study = study_with(Codebook(), feedback, embeddings)
    ticked, whole = (corrected(study, embeddings, Analyst(coded, own)) for own in (True, False))
    before = problem_f1(study, coded)
    return [
        before,
        *(problem_f1(after, coded) - before for after in (ticked, whole)),
        *check_figures(study, embeddings, coded),
        check_figures(ticked, embeddings, coded)[0],
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--choosing", action="store_true", help="leave out the test sets")
    parser.add_argument("--results", type=Path, default=Path("out"), help="where results are kept")
    args = parser.parse_args()
    print(f"| Set | {' | '.join(COLUMNS)} |\n|{' --- |' * (1 + len(COLUMNS))}")
    args.results.mkdir(parents=True, exist_ok=True)
    for name in CHOOSING if args.choosing else CODED:
        made = figures(name, args.results)
        print(f"| {name} | {' | '.join(f'{value:.1f}' for value in made)} |", flush=True)


if __name__ == "__main__":
    main()
