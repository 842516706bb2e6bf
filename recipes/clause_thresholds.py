"""Choose a model's thresholds for praise, complaints and requests, and save them in its folder."""

import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import feedback_data
from labelled_reviews import development_requests, development_reviews
from open_data import written_reviews
from remembering import remembering_scorer

from arde.analysis.analyzer import Analyzer
from arde.catalog.folder import read_manifest, write_manifest
from arde.evaluation.findings import KINDS, finding_scores

CANDIDATES = (0.5, 0.6, 0.4, 0.7, 0.3, 0.8)  # a tie goes to the earlier


def development_sets():
    """Return each set by name, with the kinds of finding that it labels."""
    return {
        "FABSA": (feedback_data.fabsa()[0], KINDS[:2]),
        "model-labelled": (development_reviews(), KINDS),
        "written": (written_reviews()[1], KINDS),
        "Huawei": (development_requests(), KINDS[2:]),
    }


def choose_thresholds(folder):
    """Take for each kind the best mean F1 over the development sets that label it."""
    manifest = read_manifest(folder)
    scorer = remembering_scorer(folder)
    nlp = Analyzer(scorer, model=str(folder), lambda_=manifest.lambda_)
    sets, f1 = development_sets().values(), {}
    for threshold in CANDIDATES:
        scorer.manifest = replace(manifest, clause_thresholds=(threshold,) * len(KINDS))
        f1[threshold] = {kind: [] for kind in KINDS}
        for examples, kinds in sets:
            scores = finding_scores(examples, list(nlp.pipe(e.text for e in examples)))
            for kind in kinds:
                f1[threshold][kind].append(scores[kind]["f1"])
        print(threshold, {k: [round(100 * x, 1) for x in v] for k, v in f1[threshold].items()})
    chosen = tuple(max(CANDIDATES, key=lambda t: fmean(f1[t][kind])) for kind in KINDS)
    write_manifest(folder, replace(manifest, clause_thresholds=chosen))
    print("Chosen:", chosen)


if __name__ == "__main__":
    choose_thresholds(Path(sys.argv[1]))
