"""Drawing the quotes by which a problem's count is checked, and keeping the answers."""

from collections.abc import Mapping

import numpy as np

from arde.codebook.book import Codebook
from arde.codebook.embeddings import Embeddings
from arde.codebook.entries import Check
from arde.core.errors import ArdeError
from arde.core.types import Array
from arde.editing.closeness import Centre, closeness, counted, faulting
from arde.editing.estimating import CheckSample, CountEstimate, Stratum, StratumName, estimate_count
from arde.insights.study import Study

_INSIDE, _NEAR, _QUOTES = 8, 7, 20  # what is left of the quotes goes farther out
_LEAST_NEAR, _FARTHER = 10, 3  # reviews; and how many times as many are farther
_CHUNK = 4096


def check_sample(study: Study, embeddings: Embeddings, id: str, seed: int) -> CheckSample:
    """Return about twenty findings, each the closest to the problem of a review drawn at random."""
    id, found = study.book.root(id), study.feedback.findings
    subject = next((s for s in (*study.problems, *study.requests) if s.id == id), None)
    if subject is None:
        raise ArdeError(f"{id!r} is no problem that is counted. Choose one from the list.")
    findings = faulting(study)
    scores = _scores(study, embeddings, findings, Centre.of(study, embeddings, subject))
    inside = np.isin(findings, subject.findings)
    # Members first, and then the closest. Ties go by text, not by the order of the rows.
    ranked = findings[np.lexsort((found.segment[findings], -scores, ~inside))]
    ranked = ranked[np.sort(np.unique(found.review[ranked], return_index=True)[1])]
    members, outside = np.split(ranked, [len(counted(subject, study))])
    # Pinned reviews are asked about like any, but say nothing of the members that nobody has seen.
    pinned = np.array([study.codes[index].pinned for index in found.segment[members]], dtype=bool)
    of_pinned = int(
        np.clip(round(_INSIDE * pinned.sum() / max(1, len(pinned))), 1, _INSIDE - (~pinned).any())
    )
    random, near = np.random.default_rng(seed), max(_LEAST_NEAR, len(members))
    strata: list[Stratum] = []

    def draw(name: StratumName, own: Array, until: int) -> None:
        count = min(len(own), until - sum(len(stratum.findings) for stratum in strata))
        if len(own):
            strata.append(Stratum(name, len(own), tuple(random.permutation(own)[:count].tolist())))

    draw("pinned", members[pinned], of_pinned)
    draw("member", members[~pinned], _INSIDE)
    draw("near", outside[:near], _INSIDE + _NEAR)
    draw("farther", outside[near : near * (1 + _FARTHER)], _QUOTES)
    drawn = random.permutation([finding for stratum in strata for finding in stratum.findings])
    return CheckSample(
        id=id, findings=tuple(drawn.tolist()), strata=tuple(strata), reviews=len(study.feedback)
    )


def _scores(study: Study, embeddings: Embeddings, findings: Array, centre: Centre) -> Array:
    segments, places = np.unique(study.feedback.findings.segment[findings], return_inverse=True)
    scores = np.zeros(len(segments))
    for start in range(0, len(segments), _CHUNK):
        read = embeddings.of(study.feedback.corpus.phrases(segments[start : start + _CHUNK]))
        scores[start : start + _CHUNK] = closeness(read, [centre])[:, 0]
    return np.asarray(scores[places])


def record_check(
    book: Codebook, study: Study, sample: CheckSample, answers: Mapping[int, bool]
) -> CountEstimate:
    """Pin the answers, mark the problem as checked, and return the estimate."""
    estimate, feedback = estimate_count(sample, answers), study.feedback
    for finding, belongs in answers.items():
        if belongs:
            book.assign(feedback.clause(finding), sample.id)
        elif study.codes[feedback.findings.segment[finding]].problem == sample.id:
            # Any other "no" leaves the quote in the problem that it has.
            book.assign(feedback.clause(finding), None)
    book.problems[sample.id].checked = Check(
        count=estimate.count,
        low=estimate.low,
        high=estimate.high,
        judged=len(answers),
        reviews=feedback.corpus.fingerprint,
        parts=book.parts(sample.id),
    )
    return estimate
