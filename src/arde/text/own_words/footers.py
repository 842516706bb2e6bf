"""The legal notices and banners that mail systems add to a message."""

import re
from collections.abc import Iterator, Sequence

from arde.core.types import Span
from arde.text.own_words.pieces import FIRST_PERSON, Piece, sentences_of

_MESSAGE = r"(?:e-?mail|message|communication|transmission|correspondence)"
# Only a notice starts so. One that a customer tells of starts otherwise.
_NOTICE = re.compile(
    r"\W*(?:(?:\w+ )?(?:notice|disclaimer|warning|caution|note|important|external)\W+)?(?:"
    rf"(?:(?:the )?(?:information|contents?) (?:\w+ ){{0,2}})?this (?:\w+ )?{_MESSAGE}\b.{{0,120}}?"
    r"\b(?:(?:is|are|be|contains?) (?:\w+,? ){0,3}(?:confidential|privileged)"
    r"|intended (?:solely|only|exclusively|for the)|been (?:scanned|checked|swept)"
    r"|may contain|originated (?:from )?outside|(?:is|came) from (?:outside|an external))"
    r"|if you(?: are|'re) not the (?:intended|named|addressee)"
    r"|if you(?: have|'ve)? received? (?:this|it)\b.{0,40}\b(?:in error|by mistake)"
    r"|(?:any|the) (?:views|opinions)\b.{0,60}\bthose of the (?:author|sender|individual)"
    r"|(?:please )?(?:consider|think of) the environment before|(?:please )?think before you print"
    r"|do not (?:click|open) (?:\w+ ){0,2}(?:links|attachments)\b.{0,40}\bunless"
    r"|(?:[\w&,()]+ ){0,9}registered in (?:England|Scotland|Ireland|Wales)\b|registered office:"
    r"|diese (?:e-?mail|nachricht)\b.{0,80}vertraulich|ce (?:message|courriel)\b.{0,100}confidenti"
    r"|est[ea] (?:mensaje|correo|mensagem)\b.{0,100}confidencial"
    r"|(?:questo messaggio|questa e-?mail)\b.{0,100}riservat|dit bericht\b.{0,80}vertrouwelijk)",
    re.IGNORECASE,
)
_LEGAL = re.compile(
    r"\b(?:confidential|privileged|recipient|addressee|unauthori[sz]ed|prohibited|unlawful"
    r"|liabilit|liable|disclos|disseminat|virus|the sender|in error|intercepted|disclaimer"
    r"|no responsibility|monitored|error-free|(?:company|vat|registration) n[ou]|all copies)",
    re.IGNORECASE,
)
_ABOUT_MAIL = re.compile(rf"{_MESSAGE}|recipient|sender", re.IGNORECASE)
_STORY = re.compile(r"\b(?:was|were|had|did|they|your)\b", re.IGNORECASE)
_LEAST_TERMS = 3  # that make a paragraph legal, however it starts
_CHARS = 600


def footers(text: str) -> Iterator[Span]:
    paragraphs: list[list[Piece]] = []
    for sentence in sentences_of(text):
        if sentence.breaks > 1:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    follows_footer = False
    for number, paragraph in enumerate(paragraphs):
        found = _footer(paragraph, number > 0, follows_footer)
        follows_footer = number > 0 and bool(found)
        yield from (sentence.span for sentence in found)


def _footer(paragraph: Sequence[Piece], is_below: bool, follows_footer: bool) -> list[Piece]:
    texts = [sentence.text[:_CHARS] for sentence in paragraph]
    personal = [FIRST_PERSON.search(text) is not None for text in texts]
    notices = [i for i, text in enumerate(texts) if _NOTICE.match(text) and not personal[i]]
    if not (notices or is_below):
        return []
    terms = [{term.lower() for term in _LEGAL.findall(text)} for text in texts]
    whole = " ".join(texts)
    is_legal = len(set().union(*terms)) >= _LEAST_TERMS and _ABOUT_MAIL.search(whole)
    opens = terms[0] and (is_legal or follows_footer) and not _STORY.search(whole)
    if is_below and (opens or notices[:1] == [0]) and not any(personal):
        return list(paragraph)
    if not notices:
        return []
    # Beside the customer's words, only the sentences that are themselves legal are left out.
    return [
        paragraph[i]
        for i in range(notices[0], len(paragraph))
        if _NOTICE.match(texts[i]) or terms[i]
        if not personal[i]
    ]
