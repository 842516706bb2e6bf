"""Group saved results with commit 8996914, for `problems.py`, which puts that code on the path.

Standard input holds a list of [result file, topics or null], and the output each one's problems.
"""

import json
import sys
from functools import cache

from arde.topics.encoder import Encoder

import arde

Encoder.vector = cache(Encoder.vector)  # the files are much alike


def groups(results, topics):
    insights = arde.find_insights(results, topics=topics)
    return {
        "problems": {p.name: p.complaint_rows for t in insights.themes for p in t.problems},
        "requests": {request.name: request.rows for request in insights.requests},
    }


json.dump([groups(*asked) for asked in json.load(sys.stdin)], sys.stdout)
