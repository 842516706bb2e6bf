"""Choose a model's thresholds for praise, complaints and requests, and save them in its folder."""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import feedback_data
from open_data import dmaste_dev, written_reviews

from arde.analysis.analyzer import Analyzer
from arde.catalog.folder import read_manifest, write_manifest
from arde.catalog.opening import open_folder
from arde.evaluation.findings import KINDS, finding_scores
from arde.scorers.base import Scorer

CANDIDATES = (0.5, 0.4, 0.6, 0.3, 0.7, 0.8, 0.9)  # a tie goes to the earlier


class Remembering(Scorer):
    """Runs the model once for each sentence, whatever the threshold."""

    finds_aspects = True

    def __init__(self, folder, manifest):
        self.scorer = open_folder(folder, replace(manifest, clause_thresholds=(0, 0, 0)))
        self.window_bytes, self.seen, self.threshold = self.scorer.window_bytes, {}, 0

    def score(self, queries):
        new = [query for query in queries if query not in self.seen]
        self.seen.update(zip(new, self.scorer.score(new), strict=True))
        return [
            replace(self.seen[query], clauses=list(map(self.cut, self.seen[query].clauses)))
            for query in queries
        ]

    def cut(self, clause):
        chances = zip(KINDS, clause.chances, strict=True)
        return clause._replace(**{kind: c * (c > self.threshold) for kind, c in chances})


def choose_thresholds(folder):
    """Take for each kind the best mean F1 over the development sets that label it."""
    manifest = read_manifest(folder)
    scorer = Remembering(folder, manifest)
    nlp = Analyzer(scorer, model=str(folder), lambda_=manifest.lambda_)
    sets = feedback_data.fabsa()[0], feedback_data.roast()[1], dmaste_dev()[1], written_reviews()[1]
    f1 = {}
    for scorer.threshold in CANDIDATES:
        scores = [finding_scores(some, list(nlp.pipe(e.text for e in some))) for some in sets]
        f1[scorer.threshold] = {k: [s[k]["f1"] for s in scores if k in s] for k in KINDS}
        print(
            scorer.threshold,
            {k: [round(100 * x, 1) for x in v] for k, v in f1[scorer.threshold].items()},
        )
    chosen = tuple(max(CANDIDATES, key=lambda t: fmean(f1[t][kind])) for kind in KINDS)
    write_manifest(folder, replace(manifest, clause_thresholds=chosen))
    print("Chosen:", chosen)


if __name__ == "__main__":
    choose_thresholds(Path(sys.argv[1]))
