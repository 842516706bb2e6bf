"""Measuring an analyzer as its users run it, sentence splitting included."""

from collections.abc import Iterator, Sequence

import numpy as np

from arde.analysis.analyzer import Analyzer, Job
from arde.core.errors import ArdeError, shorten
from arde.core.types import Array, Document, Example, Progress
from arde.evaluation.figures import Figures, arde_figures
from arde.evaluation.findings import finding_scores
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
    normal = np.array([list(aspect.normal.values()) for aspect in aspects]).reshape(-1, 3)
    context = np.array([list(aspect.context.values()) for aspect in aspects]).reshape(-1, 3)
    return Scored(examples, normal, context), np.array([aspect.confidence for aspect in aspects])


def _add_extraction(
    figures: Figures, analyzer: Analyzer, examples: Sequence[Example], progress: Progress
) -> None:
    """Score findings, and exact spans. A `conflict` counts for extraction, not end to end."""
    documents = list(_documents(analyzer, [(example.text, None) for example in examples], progress))
    if any(example.clauses for example in examples):
        figures["findings"] = finding_scores(examples, documents)
    if not any(example.targets for example in examples):
        return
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
    extraction = extraction and not any(
        t.group for e in examples for t in e.targets
    )  # ARTS marks few
    passes = 1 + extraction
    if not any(example.labelled for example in examples):
        only_findings = Figures(model=analyzer.model, n=0)
        _add_extraction(only_findings, analyzer, examples, progress)
        return only_findings
    scored, confidence = score_given(analyzer, examples, lambda done: progress(done / passes))
    figures = arde_figures(scored, analyzer.lambda_, analyzer.scorer.sees_aspect)
    figures["model"] = analyzer.model
    correct = scored.predicted(analyzer.lambda_) == scored.gold
    figures["calibration_error"] = calibration_error(confidence, correct)
    if extraction:
        _add_extraction(figures, analyzer, examples, lambda done: progress((1 + done) / 2))
    return figures
