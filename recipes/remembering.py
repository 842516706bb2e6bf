"""Asking a model several things about one sentence for the price of one."""

from dataclasses import replace

import numpy as np

from arde.catalog.folder import read_manifest
from arde.catalog.opening import open_folder


class RememberingSession:
    def __init__(self, session):
        self.session, self.seen = session, {}

    def run(self, names, feed):
        keys = [row.tobytes() for row in feed["ids"]]
        if not all(key in self.seen for key in keys):
            self.seen.update(
                zip(keys, zip(*self.session.run(names, feed), strict=True), strict=True)
            )
        return list(map(np.array, zip(*map(self.seen.get, keys), strict=True)))


def remembering_scorer(folder, threads=None):
    """Return a scorer that gives every clause's chances, however small."""
    manifest = replace(read_manifest(folder), clause_thresholds=(0, 0, 0))
    scorer = open_folder(folder, manifest, threads)
    scorer.session = RememberingSession(scorer.session)
    return scorer
