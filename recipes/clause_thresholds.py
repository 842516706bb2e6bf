"""Choose a model's thresholds for praise, complaints and requests, and save them in its folder."""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import feedback_data
from open_data import dmaste_dev, written_reviews
from remembering import remembering_scorer

from arde.analysis.analyzer import Analyzer
from arde.catalog.folder import read_manifest, write_manifest
from arde.evaluation.findings import KINDS, finding_scores

CANDIDATES = (0.5, 0.6, 0.4, 0.7, 0.8)  # a tie goes to the earlier


def choose_thresholds(folder):
    """Take for each kind the best mean F1 over the development sets that label it."""
    manifest = read_manifest(folder)
    scorer = remembering_scorer(folder)
    nlp = Analyzer(scorer, model=str(folder), lambda_=manifest.lambda_)
    sets = feedback_data.fabsa()[0], feedback_data.roast()[1], dmaste_dev()[1], written_reviews()[1]
    f1 = {}
    for threshold in CANDIDATES:
        scorer.manifest = replace(manifest, clause_thresholds=(threshold,) * len(KINDS))
        scores = [finding_scores(some, list(nlp.pipe(e.text for e in some))) for some in sets]
        f1[threshold] = {k: [s[k]["f1"] for s in scores if k in s] for k in KINDS}
        print(threshold, {k: [round(100 * x, 1) for x in v] for k, v in f1[threshold].items()})
    chosen = tuple(max(CANDIDATES, key=lambda t: fmean(f1[t][kind])) for kind in KINDS)
    write_manifest(folder, replace(manifest, clause_thresholds=chosen))
    print("Chosen:", chosen)


if __name__ == "__main__":
    choose_thresholds(Path(sys.argv[1]))
