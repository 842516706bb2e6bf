"""Ratings that are given in words, and the plain words of praise and blame in a review."""

import re

# A strength is 0 in the middle of a scale, 1 for "good" and 2 for "very good".
_STRENGTHS = {
    2.5: "excellent outstanding amazing fantastic perfect superb delighted ausgezeichnet excelente",
    2.0: "great love loved definitely",
    1.0: "good satisfied happy pleased likely positive agree helpful useful easy like liked yes y "
    "true up upvote recommend recommended promoter 👍 🙂 😊 😀 gut zufrieden ja bon bien satisfait "
    "probably oui bueno satisfecho sí si sim wahr vrai verdadero",
    0.0: "neutral average fair ok okay mixed passive acceptable meh 😐 mittel befriedigend moyen "
    "maybe neutre regular",
    -1.0: "bad poor dissatisfied unsatisfied unhappy disappointed unlikely negative disagree "
    "unhelpful difficult dislike disliked no n false down downvote detractor 👎 🙁 ☹ 😞 schlecht "
    "unzufrieden nein mauvais insatisfait non malo insatisfecho não falsch faux falso",
    -2.5: "terrible awful horrible dreadful hate hated",
}
_WORDS = {word: strength for strength, words in _STRENGTHS.items() for word in words.split()}
_DEGREES = {
    "": 1.0,
    "slightly": 0.5,
    **dict.fromkeys(["somewhat", "moderately", "fairly", "quite", "mostly", "eher", "plutôt"], 0.8),
    **dict.fromkeys(["very", "strongly", "highly", "sehr", "très", "muy"], 2.0),
    **dict.fromkeys(["extremely", "completely", "totally"], 2.5),
    **dict.fromkeys(["not", "do not", "dont", "would not", "not so", "not very"], -1.0),
    "not at all": -2.0,
}
# Zendesk writes "good_with_comment".
_AROUND = re.compile(r"^(?:thumbs?|rated|i) | (?:with|without) comment$| it$")
_PHRASES = {"above average": 0.8, "below average": -0.8, "probably not": -1, "definitely not": -2}
_MIDDLE = re.compile(r"neither .+ nor .+|weder .+ noch .+|ni .+ ni .+|so so")
_PRAISE = frozenset(
    """great excellent love loved lovely perfect amazing awesome fantastic wonderful beautiful
    brilliant superb delicious friendly best toll prima perfekt hervorragend parfait génial
    excelente perfecto ottimo""".split()  # noqa: SIM905
)
_BLAME = frozenset(
    """terrible awful horrible worst useless rubbish poor bad rude broken broke disappointed
    disappointing waste hate dirty crashes schlecht schrecklich enttäuscht unfreundlich mauvais
    déçu pésimo malo pessimo""".split()  # noqa: SIM905
)


def strength_of(label: str) -> float | None:
    """Return how good a label such as "Very satisfied" is, from -2.5 to 2.5."""
    plain = re.sub("['’\ufe0f\U0001f3fb-\U0001f3ff]", "", label.casefold())
    words = _AROUND.sub("", " ".join(re.sub(r"[_.!-]", " ", plain).split()))
    if _MIDDLE.fullmatch(words):
        return 0.0
    if words in _PHRASES:
        return _PHRASES[words]
    degree, _, word = words.rpartition(" ")
    if word not in _WORDS or degree not in _DEGREES:
        return None
    return max(-2.5, min(2.5, _WORDS[word] * _DEGREES[degree]))


def tone_of(text: str) -> int:
    """Return 1 for a review that opens with plain praise, -1 for plain blame, and otherwise 0.

    This is enough to tell which end of a scale is the good one before any model has run.
    """
    words = re.findall(r"\w+", text[:300].casefold())
    return (not _PRAISE.isdisjoint(words)) - (not _BLAME.isdisjoint(words))
