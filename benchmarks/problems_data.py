"""The reviews whose problems are coded, and the scores of a grouping against those codes."""

import csv
from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from arde.corpora.benchmarks import data_folder

CHOOSING = ("music", "lounges")
CODED = (*CHOOSING, "video", "seats")
GARMIN = {"garmin": "problem_report", "garmin-requests": "feature_request"}
LEAST_CODED, MOST_FOUND, TOP = 4, 30, 5


class CodedSet(NamedTuple):
    texts: list[str]
    problems: dict[str, set[int]]  # by id, the places of its reviews
    codebook: list[dict[str, str]]  # id, name, definition and theme


def _table(name):
    path = data_folder() / name
    if not path.is_file():
        raise SystemExit(f"{path} is missing. docs/problems.md says where these sets come from.")
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def coded_rows(name):
    return _table(f"coded/{name}.csv")


def coded_set(name):
    if name in GARMIN:
        rows = [r for r in _table(f"mini-bar/garmin.{GARMIN[name]}.csv") if r["ori_lang"] == "en"]
        pairs, codebook = [(row["data"], [row["ground_truth"]]) for row in rows], []
    else:
        pairs = [(row["review"], row["problems"].split()) for row in coded_rows(name)]
        codebook = _table(f"coded/{name}.codebook.csv")
    problems = defaultdict(set)
    for place, (_, ids) in enumerate(pairs):
        for id in sorted(set(ids) - {"other", "vague"}):
            problems[id].add(place)
    return CodedSet([text for text, _ in pairs], dict(problems), codebook)


def _largest(groups, most):
    return sorted(filter(None, groups), key=lambda group: (-len(group), min(group)))[:most]


def _overlaps(found, coded):
    return np.array([[len(ours & theirs) for theirs in coded] for ours in found])


def scores(found, coded: CodedSet):
    """Return problem F1 and top-five precision and recall. `found` are sets of reviews' places."""
    ours, every = _largest(found, MOST_FOUND), list(coded.problems.values())
    theirs = [group for group in every if len(group) >= LEAST_CODED]
    if not ours:
        return {"F1": 0, "precision": 0, "recall": 0}
    shared = _overlaps(ours, theirs)
    paired = shared[linear_sum_assignment(shared, maximize=True)].sum()
    top_ours, top_theirs = ours[:TOP], _largest(theirs, TOP)
    return {
        "F1": 2 * paired / sum(map(len, ours + theirs)),
        "precision": _overlaps(top_ours, every).max(axis=1).sum() / sum(map(len, top_ours)),
        "recall": _overlaps(ours, top_theirs).max(axis=0).sum() / sum(map(len, top_theirs)),
    }


def f1_by_id(found, coded: CodedSet):
    """Return micro-F1 over (review, problem), where `found` has the codebook's own ids."""
    ours, theirs = ({(id, r) for id in own for r in own[id]} for own in (found, coded.problems))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def survivors(before, after, kept):
    """Return how many of the top five share most of their reviews with one of the new top five."""
    return sum(
        any(2 * len(old & new) > len(old & kept | new) for new in _largest(after, TOP))
        for old in _largest(before, TOP)
    )
