"""The corrections that are most worth an analyst's minute."""

from collections.abc import Set
from itertools import chain

from arde.codebook.embeddings import Embeddings
from arde.editing.suggest_new import new_problems
from arde.editing.suggest_problems import drops, merges
from arde.editing.suggest_quotes import doubts, joins
from arde.editing.suggestion import Suggestion, read_refusals
from arde.editing.survey import survey_of
from arde.insights.study import Study

_MOST = 50


def suggestions(study: Study, embeddings: Embeddings, refused: Set[str]) -> list[Suggestion]:
    """Return the best first, less those whose keys are refused. Ask again after any edit."""
    survey = survey_of(study, embeddings, read_refusals(refused, study.book))
    found = chain.from_iterable(
        kind(survey) for kind in (merges, joins, new_problems, doubts, drops)
    )
    return sorted(found, key=lambda own: (-own.worth, own.key))[:_MOST]
