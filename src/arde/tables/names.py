"""What a column's name, or the question that it asks, says of its cells."""

import re

from arde.core.types import Sentiment
from arde.tables.table import name_key, name_words


def _any_word(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b")


_TEXT = re.compile(
    r"(?:customer|user|guest|product|full|free|open|your|raw)?"
    r"(?:review|comment|feedback|text|body|content|verbatim|sentence|message)s?"
    r"(?:text|body|content)?"
)
_TEXT_WORD = _any_word(
    r"(?:review|comment|feedback|text|verbatim|remark|opinion|note|snippet|answer|response|tweet"
    r"|suggestion|thought|reason|testimonial|observation|commentaire|comentario|texte|texto)s?"
    r"|body|content|message|why|open ended|avis|kommentare?|meinung|bewertung|opinión|reseña"
    r"|comment[oi]|recensione|comentário|opmerking(?:en)?"
    r"|explain|explanation|elaborate|justification|describe|tell us"
)
_ABOUT_THE_TEXT = _any_word(
    r"id|title|headline|subject|name|author|reviewer|date|time|url|link|type|count|status"
    r"|language|source|address|location|email|tags?|category|agent|bio|^ending$"
    r"|(?:product|item|user|business|app) description"
)
# These are the customer's words, whatever they are about: "Location comments".
_OWN_WORDS = re.compile(
    r"\b(?:comments?|remarks?|feedback|verbatim|explanation)$"
    r"|^(?:\w+ ){0,2}(?:comments?|remarks?|feedback|reasons?|thoughts) (?:about|on|for|regarding) "
    r"|^(?:q? ?\d+ )?(?:please )?(?:briefly )?(?:explain|describe|elaborate|why|tell us (?!your))"
)
_NAME_OF = re.compile(r"\b(?:of|for|on|to|per) (?:\w+ )?\w+$")  # "Date of feedback"
_FIELD = _any_word(
    r"product|stars?|label|sentiment|aspect|topic|term|customer|user|guest|shop|store|city|country"
    r"|room|plan|platform|version|summary|description|question|pros|cons|q ?\d+|datum|fecha"
    r"|who|what|score|rating"
)
_REPLY = _any_word(
    r"repl(?:y|ies|ied)|antwort|réponse du|respuesta del"
    r"|(?:owner|developer|manager|management|seller|merchant|vendor|admin|agent)s?(?: s)?"
    r" (?:comment|message|note|text)s?"
)
_ANSWERING = _any_word(r"responses?|answers?")
_BUSINESS = _any_word(
    r"(?:owner|developer|dev|manager|management|seller|merchant|vendor|admin|agent|business|hotel"
    r"|host|company|store|shop|brand|staff|support|official|our|property|restaurant|employer)s?"
)
_NOT_LIKED = _any_word(
    r"(?:not|(?:did|do|was)n ?t|least) (?:\w+ ){0,2}(?:liked?|enjoy(?:ed)?|good|well|favou?rite)"
    r"|(?:liked?|enjoy(?:ed)?) (?:the )?(?:least|less)"
)
_DISLIKED = _any_word(
    r"cons|dislike[sd]?|negatives?|complaints?|worst|bad|hate[sd]?|weakness(?:es)?|wrong"
    r"|(?:^|(?:review|text) )con$"
    r"|disadvantages?|downsides?|drawbacks?|improve(?:d|ments?)?|(?:do|done|be|been) better"
    r"|dissatisfied|disappoint\w+|frustrat\w+|nachteile|inconvénients|contras"
)
_LIKED = _any_word(
    r"pros|likes|liked|(?:you|u) (?:\w+ )?like(?! to)|^like|positives?|best|good|love[sd]?"
    r"|(?:^|(?:review|text) )pro$"
    r"|enjoy(?:ed)?|strengths?|advantages?|favou?rite|(?:do|did|doing|done|went|works?) well"
    r"|satisfied|vorteile|avantages"
)
# These ask for a verdict or a choice, whatever words they use.
_OPEN_EITHER_WAY = re.compile(
    r"^how (?!(?:can|could|might|should|would|do) (?:\w+ ){1,3}(?:improve|be|do|have))"
    r"|\b(?:would you like(?! \w+ (?:\w+ )?improve)|best describes?|why or why not|or not)\b"
    r"|^(?:did|do|were|are) you (?:like|enjoy|satisfied)"
)


def is_text_name(name: str) -> bool:
    """Return whether this is a usual name of the reviews' column, such as `attributes.body`."""
    last = re.sub(r"\.(?:label|value)$", "", name[:500]).rpartition(".")[2]
    return any(_TEXT.fullmatch(name_key(part)) for part in (name[:500], last))


def describes_the_text(name: str) -> bool:
    """Return whether the column holds the likes of a title, an author or an address."""
    words = name_words(name)
    about = None if "?" in name else _ABOUT_THE_TEXT.search(words)
    if about is None:
        return False
    own = _OWN_WORDS.search(words)
    return own is None or (own.start() > about.start() and _NAME_OF.search(words) is not None)


def hints_at_text(name: str) -> bool:
    return _TEXT_WORD.search(name_words(name)) is not None and not describes_the_text(name)


def is_familiar(name: str) -> bool:
    """Return whether a short cell has a word that headers often have."""
    words = name_words(name)
    known = (_TEXT_WORD, _ABOUT_THE_TEXT, _FIELD)
    return len(words.split()) <= 4 and any(pattern.search(words) for pattern in known)


def is_reply_name(name: str) -> bool:
    """Return whether the column holds what the business wrote back."""
    words = name_words(name)
    if "?" in name or len(words.split()) > 6:
        return False
    return bool(_REPLY.search(words) or (_ANSWERING.search(words) and _BUSINESS.search(words)))


def leaning_of(name: str) -> Sentiment | None:
    """Return the sentiment that a column asks for, as "Cons" and "What did you like?" do."""
    words = name_words(name)
    if _OPEN_EITHER_WAY.search(words):
        return None
    rest, negated = _NOT_LIKED.subn("", words)
    disliked, liked = bool(negated or _DISLIKED.search(rest)), bool(_LIKED.search(rest))
    if liked == disliked:
        return None
    return Sentiment.POSITIVE if liked else Sentiment.NEGATIVE
