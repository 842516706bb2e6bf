"""Choose the weighted strategy's pooling, with MiniLM-L6 and no test data.

The winner has the highest mean accuracy before ARDE on the enlarged development sets. The last
epoch is kept, so those rows choose nothing else. Finished runs are skipped.
"""

import logging
from dataclasses import asdict, replace
from itertools import product
from pathlib import Path
from statistics import fmean

import torch

from arde.core.design import Pooling
from arde.corpora.benchmarks import load_examples
from arde.evaluation.scored import score_examples
from arde.models.building import new_model
from arde.papers.cells import figure, markdown, matching
from arde.papers.grids import DOMAINS, Paper, Run
from arde.papers.provenance import provenance
from arde.papers.results import read_results, sweep, write_result
from arde.papers.runner import enlarged_development
from arde.training.loop import fit, halved

RESULTS = Path("results/pooling")
SEEDS = (1,)


def trial(run, pooling, path):
    torch.manual_seed(run.seed)
    model = new_model(replace(run.design, pooling=pooling), run.encoder)
    settings, checkpoint = replace(run.settings, keep_last=True), path.with_suffix(".checkpoint")
    about = asdict(run) | provenance(model) | {"pooling": pooling, "settings": asdict(settings)}
    sets = {"dev": load_examples(f"{run.domain}:dev"), "enlarged": enlarged_development(run.domain)}
    fit(model, load_examples(f"{run.domain}:train"), sets["dev"], settings, checkpoint)
    with halved(model):
        sweeps = {name: sweep(score_examples(model, rows)) for name, rows in sets.items()}
    write_result(path, about | {"sets": sweeps})
    checkpoint.unlink()


def row(pooling, runs):
    enlarged = (matching(runs, domain=domain) for domain in DOMAINS)
    by_seed = (", ".join(f"{figure(run, 'enlarged'):.1f}" for run in own) for own in enlarged)
    means = (f"{fmean(figure(run, name) for run in runs):.1f}" for name in ("enlarged", "dev"))
    return [pooling, *by_seed, *means]


def main():
    logging.basicConfig(level=logging.INFO)
    for seed, domain, pooling in product(SEEDS, DOMAINS, Pooling):
        path = RESULTS / f"{pooling}_{domain}_{seed}.json"
        if not path.exists():
            trial(Run(Paper.ARDE, "minilm", "weighted", domain, seed), pooling, path)
    results = read_results(RESULTS)
    header = "Pooling", *map(str.title, DOMAINS), "Mean", "Mean, not enlarged"
    print(markdown(header, (row(p, matching(results, pooling=p)) for p in Pooling)))


if __name__ == "__main__":
    main()
