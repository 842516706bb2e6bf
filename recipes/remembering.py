"""Asking a model several things about one sentence for the price of one."""

from dataclasses import replace

from arde.catalog.folder import read_manifest
from arde.catalog.opening import open_folder


class RememberingSession:
    def __init__(self, session):
        self.session, self.seen = session, {}

    def run(self, names, feed):
        key = feed["ids"].tobytes()
        if key not in self.seen:
            self.seen[key] = self.session.run(names, feed)
        return self.seen[key]


def remembering_scorer(folder, threads=None):
    """Return a scorer that gives every clause's chances, however small."""
    manifest = replace(read_manifest(folder), clause_thresholds=(0, 0, 0))
    scorer = open_folder(folder, manifest, threads)
    scorer.session = RememberingSession(scorer.session)
    return scorer
