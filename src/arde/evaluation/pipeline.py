"""Measuring an analyzer as its users run it, sentence splitting included."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.analysis.analyzer import Analyzer, Job
from arde.core.errors import ArdeError, shorten
from arde.core.types import Array, Document, Example, Progress
from arde.evaluation.figures import Figures, arde_figures
from arde.evaluation.metrics import calibration_error, set_scores
from arde.evaluation.scored import Scored


def _documents(analyzer: Analyzer, jobs: Sequence[Job], progress: Progress) -> Iterator[Document]:
    for done, result in enumerate(analyzer.run_jobs(jobs)):
        if isinstance(result, ArdeError):
            raise ArdeError(f"While scoring {shorten(jobs[done][0])}: {result}")
        progress(done / len(jobs))
        yield result


def score_given(
    analyzer: Analyzer, examples: Sequence[Example], progress: Progress = lambda done: None
) -> tuple[Scored, Array]:
    """The distributions and the confidence for each labelled aspect."""
    examples = [example for example in examples if example.labelled]
    jobs: list[Job] = [(e.text, [target.span for target in e.labelled]) for e in examples]
    aspects = []
    for example, document in zip(examples, _documents(analyzer, jobs, progress), strict=True):
        by_span = {(aspect.start, aspect.end): aspect for aspect in document.aspects}
        aspects += [by_span[target.span] for target in example.labelled]
    normal = np.array([list(aspect.normal.values()) for aspect in aspects])
    context = np.array([list(aspect.context.values()) for aspect in aspects])
    return Scored(examples, normal, context), np.array([aspect.confidence for aspect in aspects])


def _add_extraction(
    figures: Figures, analyzer: Analyzer, examples: Sequence[Example], progress: Progress
) -> None:
    """Score exact spans. An aspect marked `conflict` counts for extraction, and not end to end."""
    documents = _documents(analyzer, [(example.text, None) for example in examples], progress)
    found = {(i, (a.start, a.end)): a for i, doc in enumerate(documents) for a in doc.aspects}
    gold = {(i, t.span): t for i, example in enumerate(examples) for t in example.targets}
    gold_pairs = {(place, t.sentiment) for place, t in gold.items() if t.sentiment}
    pairs = {(p, a.sentiment) for p, a in found.items() if p not in gold or gold[p].sentiment}
    figures["extraction"] = set_scores(gold.keys(), found.keys())
    figures["end_to_end"] = set_scores(gold_pairs, pairs)
    if all(target.opinions for target in gold.values()):
        figures["triplet"] = set_scores(
            {(p, label, span) for p, label in gold_pairs for span in gold[p].opinions or ()},
            {(p, label, (o.start, o.end)) for p, label in pairs for o in found[p].opinions},
        )


def evaluate(
    analyzer: Analyzer,
    examples: Sequence[Example],
    extraction: bool = True,
    progress: Progress = lambda done: None,
) -> Figures:
    extraction = extraction and all(example.exhaustive for example in examples)
    passes = 1 + extraction
    scored, confidence = score_given(analyzer, examples, lambda done: progress(done / passes))
    figures = arde_figures(scored, analyzer.lambda_, analyzer.scorer.sees_aspect)
    figures["model"] = analyzer.model
    correct = scored.predicted(analyzer.lambda_) == scored.gold
    figures["calibration_error"] = calibration_error(confidence, correct)
    if extraction:
        _add_extraction(figures, analyzer, examples, lambda done: progress((1 + done) / 2))
    return figures
