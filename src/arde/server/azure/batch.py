"""A batch of documents under Azure's limits, with its errors and statistics."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from arde.core.errors import ArdeError, shorten
from arde.core.types import Document
from arde.server.azure import wire
from arde.server.azure.answers import detected_language, document_result
from arde.server.azure.offsets import DEFAULT_UNIT, UNITS, count_graphemes
from arde.server.refusals import RefusalError
from arde.server.service import Service, Share

MAX_DOCUMENTS = 10
MAX_GRAPHEMES = 5120
_TRANSACTION_GRAPHEMES = 1000
BAD_VALUE = "InvalidParameterValue"
_DETECT = "auto"  # any other language is the caller's word, which beats the detector's guess
_BAD_DOCUMENT, _BAD_LANGUAGE = "InvalidDocument", "UnsupportedLanguageCode"


def results(
    service: Service,
    share: Share,
    documents: list[wire.InputDocument],
    parameters: wire.Parameters,
    statistics: bool,
) -> wire.SentimentResults:
    """Return each document's answer or error, in the request's order."""
    _check_batch(documents, min(MAX_DOCUMENTS, service.settings.max_texts))
    unit, mining = parameters.string_index_type or DEFAULT_UNIT, bool(parameters.opinion_mining)
    if unit not in UNITS:
        message = f"stringIndexType is {shorten(unit)}. Choose from {', '.join(UNITS)}."
        raise RefusalError(400, message, code=BAD_VALUE)
    answered: list[wire.DocumentResult] = []
    errors = []
    for given, outcome in zip(documents, _outcomes(share, documents), strict=True):
        if isinstance(outcome, wire.ErrorDetail):
            errors.append(wire.DocumentError(str(given.id), outcome))
            continue
        ruler = UNITS[unit](outcome.text)
        result = document_result(str(given.id), len(answered), outcome, ruler, mining)
        if given.language == _DETECT:
            result.detected_language = detected_language(outcome.language)
        if statistics:
            size = count_graphemes(outcome.text, MAX_GRAPHEMES)
            result.statistics = wire.DocumentStatistics(size, ceil(size / _TRANSACTION_GRAPHEMES))
        answered.append(result)
    transactions = sum(one.statistics.transactions_count for one in answered if one.statistics)
    totals = wire.RequestStatistics(len(documents), len(answered), len(errors), transactions)
    return wire.SentimentResults(
        answered, errors, service.analyzer.model, totals if statistics else None
    )


def _check_batch(documents: list[wire.InputDocument], most: int) -> None:
    if not documents:
        message = "The request has no documents. Send at least one."
        raise RefusalError(400, message, code="MissingInputDocuments")
    if len(documents) > most:
        message = f"The limit is {most} documents. Send several requests."
        raise RefusalError(400, message, code="InvalidDocumentBatch")
    [(name, times)] = Counter(str(document.id) for document in documents).most_common(1)
    if times > 1:
        message = f"The id {shorten(name)} is repeated. Give each document its own."
        raise RefusalError(400, message, code=_BAD_DOCUMENT)


def _outcomes(
    share: Share, documents: list[wire.InputDocument]
) -> Iterator[Document | wire.ErrorDetail]:
    faults = [_fault(share, document) for document in documents]
    results = share.analyze([d.text for d, f in zip(documents, faults, strict=True) if not f])
    for given, fault in zip(documents, faults, strict=True):
        result = fault or next(results)
        if isinstance(result, ArdeError):
            result = wire.detail("InternalServerError", None, str(result))
        elif isinstance(result, Document) and given.language == _DETECT and not result.readable:
            result = _invalid(_BAD_LANGUAGE, str(share.language_fault(result.language)))
        yield result


def _fault(share: Share, document: wire.InputDocument) -> wire.ErrorDetail | None:
    if not document.text or document.text.isspace():
        return _invalid(_BAD_DOCUMENT, "The document is empty. Leave it out.")
    if count_graphemes(document.text, MAX_GRAPHEMES + 1) > MAX_GRAPHEMES:
        message = f"The document is over {MAX_GRAPHEMES:,} text elements. Split it."
        return _invalid(_BAD_DOCUMENT, message)
    unread = share.language_fault(None if document.language == _DETECT else document.language)
    return _invalid(_BAD_LANGUAGE, unread) if unread else None


def _invalid(code: str, message: str) -> wire.ErrorDetail:
    return wire.detail("InvalidArgument", code, message)
