"""Whether problems' names are true of their members, as a judge reads them.

With no argument it prints the questions. Give them to a model that has not seen the codes, and run
it again with the file of that model's answers.
"""

import argparse
import random
from pathlib import Path

from problems import records_of
from problems_data import CODED, TOP

from arde.insights.settings import Settings
from arde.workflow.stages import study_of

MEMBERS = 15
PROMPT = """\
Each heading is the name of a problem. Under it are customers' reviews, each with one clause marked
[[like this]]. Is the name true of the marked clause, read in its review? It is false if the
customer says something else, or says too little to tell. Answer only with the numbers of the
reviews of which it is false, with spaces between them."""


def questions(folder):
    """Yield each large problem's set and name, with a draw of its reviews."""
    for name in CODED:
        study = study_of(records_of(name, folder), Settings())
        feedback, found = study.feedback, study.feedback.findings
        for problem in sorted(study.problems, key=lambda own: -len(own.complainers))[:TOP]:
            marked = {}
            for index in problem.findings:
                text = feedback.texts[found.text[index]].text
                start, end = found.start[index], found.end[index]
                shown = f"{text[:start]}[[{text[start:end]}]]{text[end:]}"
                marked.setdefault(found.review[index], " ".join(shown.split()))
            members = list(marked.values())
            yield name, problem.name, random.Random(1).sample(members, min(MEMBERS, len(members)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=Path, nargs="?")
    parser.add_argument("--results", type=Path, default=Path("out"), help="where results are kept")
    given = parser.parse_args()
    given.results.mkdir(exist_ok=True)
    false = set(map(int, given.answers.read_text().split())) if given.answers else set()
    if not given.answers:
        print(PROMPT)
    asked = 0
    for name, problem, members in questions(given.results):
        numbered = dict(enumerate(members, asked + 1))
        asked += len(members)
        if given.answers:
            print(f"| {name} | {problem} | {len(numbered.keys() - false)} of {len(members)} |")
        else:
            print(f"\n# {problem}", *(f"{n}. {text}" for n, text in numbered.items()), sep="\n")
    if given.answers:
        print(f"True of {1 - len(false) / asked:.0%} of {asked}")


if __name__ == "__main__":
    main()
