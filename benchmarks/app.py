"""The time that `arde app` takes to open and edit a project of 20,000 reviews, and its memory.

The reviews are Amazon's, with dates and products drawn at random. The server is started once for
the run, and afresh for each opening. Times are of its answers, with no drawing. Run it on an idle
machine. With `--folder`, only the first run analyses the reviews, and every edit is undone.
"""

import argparse
import csv
import io
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import requests

from arde.corpora.benchmarks import data_folder

TOKEN = "benchmark"


def reviews_table(count):
    paths, rng = sorted((data_folder() / "dmaste-unlabelled").glob("*.txt")), random.Random(0)
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").split("\n")]
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["date", "product", "rating", "review"])
    for line in rng.sample([line for line in lines if " #### " in line], count):
        day = date(2026, 1, 1) + timedelta(days=rng.randrange(365))
        writer.writerow([day, f"product {rng.randrange(20)}", *line.split(" #### ", 1)])
    return table.getvalue().encode()


@contextmanager
def serving(folder):
    """Yield a function that calls a new server's list of projects, or a path under it."""
    command = [sys.executable, "-m", "arde", "app", folder, "--port=0", "--no-browser"]
    environment = os.environ | {"ARDE_TOKEN": TOKEN}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        address, session = server.stdout.readline().partition("/?")[0], requests.Session()
        session.trust_env, session.headers["Authorization"] = False, f"Bearer {TOKEN}"

        def call(path, body=None, **upload):
            method = "GET" if body is None and not upload else "POST"
            answer = session.request(method, f"{address}/api/projects{path}", json=body, **upload)
            if not answer.ok:
                raise SystemExit(f"{path}: {answer.text}")
            return answer.json()

        try:
            yield call
        finally:
            server.send_signal(signal.SIGINT)
            peak = os.wait4(server.pid, 0)[2].ru_maxrss / (
                2**20 if sys.platform == "darwin" else 2**10
            )
            print(f"{'Peak memory':<32}{peak:6.0f} MB\n", flush=True)


def timed(name, call, *arguments):
    started = time.perf_counter()
    answer = call(*arguments)
    print(f"{name:<32}{time.perf_counter() - started:6.2f} s", flush=True)
    return answer


def make_project(call, count):
    """Return the path of the folder's project, which is made if there is none."""
    if projects := call(""):
        project = f"/{projects[0]['id']}"
    else:
        project = f"/{call('', {})['id']}"
        call(f"{project}/files?name=reviews.csv", data=reviews_table(count))
        call(f"{project}/run", {"model": "fast"})
    while (run := call(project)["run"]) and run["state"] == "running":
        time.sleep(1)
    if run:
        raise SystemExit(f"The run has {run['state']}. {run['note']}")
    call(f"{project}/report")  # as the page does
    return project


def open_project(call, project):
    """Ask for what the page needs to draw the overview, and return the tree."""
    _, tree, _ = (call(f"{project}{path}") for path in ("", "/tree", "/report"))
    return tree


def time_edits(call, project):
    tree = timed("Open", open_project, call, project)
    problems = [p for theme in tree["themes"] for p in theme["children"] if p["kind"] == "problem"]
    first, second, third = (p["id"] for p in sorted(problems, key=lambda p: -p["reviews"])[:3])
    quotes = timed("A problem's quotes", call, f"{project}/quotes", {"id": first})["quotes"]
    findings = [quote["finding"] for quote in quotes]
    for edit in (
        {"op": "rename", "id": first, "name": "a new name"},
        {"op": "merge", "ids": [first, second]},
        {"op": "split", "id": third},
        {"op": "move", "id": first, "theme": "(other)"},
        {"op": "ignore", "id": first},
        {"op": "add", "name": "the remote stops working"},
        {"op": "assign", "findings": findings[:20], "problem": second},
        {"op": "correct", "findings": findings[:1], "sentiment": "positive"},
    ):
        change = {"revision": tree["revision"], "edit": edit}
        tree = timed(f"Edit: {edit['op']}", call, f"{project}/edits", change)
        tree = timed("  and its undo", call, f"{project}/undo", {"revision": tree["revision"]})
    timed("The overview after an edit", call, f"{project}/report")
    timed("Suggestions", call, f"{project}/suggestions")
    timed("A search", call, f"{project}/search", {"query": "battery"})
    # The overview is stored with the project, so leave it out of date for the next opening.
    tree = call(f"{project}/redo", {"revision": tree["revision"]})
    call(f"{project}/undo", {"revision": tree["revision"]})
    print(f"{tree['reviews']:,} reviews, with {len(problems)} problems")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=20_000)
    parser.add_argument("--folder", type=Path, help="keep the project here, or use the one there")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        with serving(given.folder or temporary) as call:
            project = timed("The run", make_project, call, given.reviews)
        with serving(given.folder or temporary) as call:
            time_edits(call, project)
        with serving(given.folder or temporary) as call:
            timed("Open, if closed after an edit", open_project, call, project)


if __name__ == "__main__":
    main()
