"""Whether a clause's words leave room for what a name claims.

The vectors hardly tell "no toilets" from "dirty toilets", or "too wide" from "not very wide".
"""

import re
from collections.abc import Sequence

import numpy as np

from arde.core.types import Array

_NAMES_A_LACK = re.compile(r"^(?:no|not enough|too few|too little|limited)\b|\bmissing$")
_SAYS_A_LACK = re.compile(
    r"n['’]t\b|\b(?:(?:ca|wo|do|does|did|is|are|was|were|has|have|could)nt|cannot|no\w*|never|without|lack\w*|miss\w*|gone|remov\w+|disappear\w*|unable|"
    r"unavail\w+|absen\w+|offline|empty|out of|"
    r"enough|few\w*|little|only|more|limit\w+|short\w*|in(?:suffic|adeq)\w+|find|"
    r"add\w*|need\w*|wish|want|hope|please|pl[sz]|[cw]ould|should|bring|give|why|where)\b",
    re.IGNORECASE,
)
_NAMES_AN_EXCESS = re.compile(r"\btoo (?!many|much|few|little)(\w+)")


class Claims:
    def __init__(self, clauses: Sequence[str]) -> None:
        self._clauses = [clause.lower() for clause in clauses]
        self._lacking = np.array([bool(_SAYS_A_LACK.search(clause)) for clause in clauses])

    def allow(self, name: str) -> Array:
        """Return for each clause whether the name could be true of it."""
        if _NAMES_A_LACK.search(name):
            return self._lacking
        if not (excess := _NAMES_AN_EXCESS.search(name)):
            return np.ones(len(self._clauses), dtype=bool)
        word = excess[1]
        denial = re.compile(rf"n[o'’]t (?:very |as |that |so )?{word}\b|\b{word} enough")
        return np.array([not denial.search(clause) for clause in self._clauses])
