"""Telling an answer from what people and programs write in place of one."""

import re

_PLACEHOLDER = re.compile(
    r"n ?a|n a n|nan|null|nil|none|undefined|blank|empty|unknown|x+|deleted|removed|skip(?:ped)?"
    r"|not (?:applicable|available|answered|provided|given|sure|really)|(?:did not|didnt) answer"
    r"|no|nope|no (?:negative|positive|answer|response|comment|review|text|feedback|remark|idea)s?"
    r"(?: (?:given|provided|left|text))?|(?:i )?(?:do not|dont) know|idk|(?:see|as|same as) above"
    r"|(?:absolutely )?(?:nothing|none)(?: (?:really|at all|much|else|so far|in particular))?"
    r"|nothing (?:to (?:add|say|report)|(?:that )?i can think of|comes to mind)"
    r"|(?:i )?(?:cant|cannot|can not) think of any(?:thing)?"
    r"|there are no comments available for this review"  # Booking.com
    r"|(?:the|this) user didnt write a review and has left just a rating"  # Google
    r"|k a|keine angabe|nichts|ras|rien|nada|ninguno|niente|nvt|n v t"
)
_FILLER = re.compile(r"[\s.,_?*/\\–—…\u200b\ufeff-]*|#(?:REF|VALUE|NAME|DIV/0|NUM|NULL)[!?]")
_LONGEST = 80


def is_answer(text: str) -> bool:
    """Return False for a blank, and for a placeholder such as "N/A", "-" or "No Negative"."""
    text = text.strip()
    if len(text) > _LONGEST:
        return True
    words = re.sub(r"[\s.,!?/#()\[\]<>_-]+", " ", re.sub("['’]", "", text.casefold())).strip()
    return not (_FILLER.fullmatch(text) or _PLACEHOLDER.fullmatch(words))
