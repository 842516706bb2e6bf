"""The analyst's aids: what to correct next, splitting a problem, and checking its count."""

from arde.editing.checking import check_sample, record_check
from arde.editing.estimating import CheckSample, CountEstimate, estimate_count
from arde.editing.splitting import split
from arde.editing.suggesting import suggestions
from arde.editing.suggestion import Suggestion

__all__ = [
    "CheckSample",
    "CountEstimate",
    "Suggestion",
    "check_sample",
    "estimate_count",
    "record_check",
    "split",
    "suggestions",
]
