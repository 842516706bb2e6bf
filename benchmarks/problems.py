"""How well the problems found with no set-up agree with those that were coded.

docs/problems.md defines the measures. Settings are chosen with --choosing.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path
from statistics import mean

from problems_data import CHOOSING, CODED, GARMIN, coded_set, f1_by_id, scores, survivors

import arde
from arde.core.record import make_record
from arde.insights.feedback import read_feedback
from arde.insights.settings import Settings
from arde.results import StoredResults
from arde.results.json_lines import write_json_lines
from arde.workflow.progress import Monitor
from arde.workflow.stages import embed, study_under, study_with

RELEASE = "8996914"
DRAWS = 3
HERE = Path(__file__).parent


@cache
def records_of(name, folder):
    path = folder / f"{name}.jsonl"
    if not path.exists():
        documents = enumerate(arde.load().pipe(coded_set(name).texts), 1)
        write_json_lines(path, (make_record("default", 0, i, d.text, {}, d) for i, d in documents))
    return list(StoredResults(path))


def nine_tenths(records):
    """Return a few draws of the records, each with a tenth dropped."""
    draws = (random.Random(seed).sample(records, len(records) * 9 // 10) for seed in range(DRAWS))
    return [sorted(draw, key=lambda record: record.row) for draw in draws]


def places(rows):
    return {row - 1 for row in rows}


def figures(name, records, found, redrawn, by_id):
    """`found` and each of `redrawn` hold the rows of problems and of requests."""

    def groups(own):
        kinds = ("problems", "requests") if name in GARMIN else ("problems",)
        return [places(rows) for kind in kinds for rows in own[kind].values()]

    made = scores(groups(found), coded_set(name))
    if by_id is not None:
        made["F1 by id"] = f1_by_id({id: places(rows) for id, rows in by_id}, coded_set(name))
        kept = (places(record.row for record in draw) for draw in nine_tenths(records))
        pairs = zip(redrawn, kept, strict=True)
        made["survive"] = mean(survivors(groups(found), groups(new), k) for new, k in pairs)
    return made


def ours(name, folder):
    records, codebook = records_of(name, folder), coded_set(name).codebook
    feedback = read_feedback(records, Settings())
    embeddings = embed(feedback, arde.Codebook(), Monitor())

    def grouped(study):
        return {
            "problems": {p.id: p.complaint_rows for t in study.answers.themes for p in t.problems},
            "requests": {request.id: request.rows for request in study.answers.requests},
        }

    def found(own):
        return grouped(study_with(arde.Codebook(), read_feedback(own, Settings()), embeddings))

    if not codebook:
        return figures(name, records, found(records), [], None)
    book = arde.Codebook()
    ids = {book.add(line["name"], definition=line["definition"]): line["id"] for line in codebook}
    unaltered = embed(feedback, book, Monitor()) if embeddings.subjects else embeddings
    described = grouped(study_under(book, feedback, unaltered, set()))["problems"]
    by_id = [(ids[id], rows) for id, rows in described.items()]
    return figures(name, records, found(records), list(map(found, nine_tenths(records))), by_id)


def released(name, folder):
    records, codebook = records_of(name, folder), coded_set(name).codebook
    with tempfile.TemporaryDirectory() as scratch:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=HERE.parent)
        subprocess.run(["tar", "-x", "-C", scratch], input=archive, check=True)
        asked = [[str(folder / f"{name}.jsonl"), None]]
        if codebook:
            themes = defaultdict(list)
            for line in codebook:
                themes[line["theme"]].append(line["name"])
            problems = {line["id"]: [line["name"], line["definition"]] for line in codebook}
            asked.append([asked[0][0], {"topics": themes, "problems": problems}])
            for index, draw in enumerate(nine_tenths(records)):
                write_json_lines(Path(scratch, f"{index}.jsonl"), draw)
                asked.append([f"{scratch}/{index}.jsonl", None])
        found, *rest = json.loads(
            subprocess.check_output(
                [sys.executable, HERE / "problems_release.py"],
                input=json.dumps(asked).encode(),
                env=os.environ | {"PYTHONPATH": f"{scratch}/src"},
            )
        )
    ids = {line["id"] for line in codebook}
    by_id = [pair for pair in rest[0]["problems"].items() if pair[0] in ids] if rest else None
    return figures(name, records, found, rest[1:], by_id)


@cache
def _baseline(name, folder, unit):
    from clustering_baseline import Baseline, pieces

    return Baseline(pieces(records_of(name, folder), unit))


def _clustered(name, folder, unit, least):
    return scores(_baseline(name, folder, unit).groups(least), coded_set(name))


@cache
def _best_setting(folder):
    tried = {
        setting: mean(_clustered(name, folder, *setting)["F1"] for name in CHOOSING)
        for setting in product(("reviews", "sentences", "complaints"), (3, 5, 7, 10, 15))
    }
    best = max(tried, key=tried.get)
    print("Chosen for BERTopic: {}, with min_topic_size {}".format(*best))
    return best


def bertopic(name, folder):
    return _clustered(name, folder, *_best_setting(folder))


METHODS = {"arde": ours, "release": released, "bertopic": bertopic}


def show(name, made):
    shown = (f"{key} {value * (1 if key == 'survive' else 100):.1f}" for key, value in made.items())
    print(f"{name:16}", ", ".join(shown), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("method", choices=METHODS, nargs="?", default="arde")
    parser.add_argument("--results", type=Path, default=Path("out"), help="where results are kept")
    parser.add_argument("--choosing", action="store_true", help=f"only {' and '.join(CHOOSING)}")
    given = parser.parse_args()
    given.results.mkdir(exist_ok=True)
    coded = []
    for name in CHOOSING if given.choosing else (*CODED, *GARMIN):
        show(name, made := METHODS[given.method](name, given.results))
        coded += [made] * (name in CODED)
    show("mean of coded", {key: mean(made[key] for made in coded) for key in coded[0]})


if __name__ == "__main__":
    main()
