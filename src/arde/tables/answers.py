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
    r"|(?:its )?(?:hard|difficult|too (?:early|soon)) to (?:say|tell)|dunno|unsure"
    r"|(?:id? )?(?:prefer not to|rather not) (?:say|answer)|nothing springs to mind"
    r"|there are no comments available for this review"  # Booking.com
    r"|(?:the|this) user didnt write a review and has left just a rating"  # Google
    r"|k a|keine angabe|nichts|ras|rien|nada|ninguno|niente|nvt|n v t"
)
_FILLER = re.compile(r"[\s.,_?*/\\–—…\u200b\ufeff-]*|#(?:REF|VALUE|NAME|DIV/0|NUM|NULL)[!?]")
_LONGEST = 120
_QUESTION = re.compile(
    r"[?？]|^\W*(?:q?\d+\W+)?(?:what|why|how|please|tell|any(?:thing)?|is there|do you)[\W_]"
    r"|suggestion",
    re.IGNORECASE,
)
# Words that change nothing in an answer which declines the question.
_HEDGE = re.compile(
    r"\b(?:really|honestly|absolutely|definitely|actually|personally|immediately|currently|quite"
    r"|probably|overall|particularly|specifically|sorry|thanks|thank ?you|um+|hm+|erm|lol|yet|just"
    r"|to be (?:honest|fair)|at (?:all|present|(?:the|this) (?:moment|minute|time|stage|point))"
    r"|(?:right |for )?now|so far|in particular|in my (?:opinion|case|experience)"
    r"|(?:in|under|given) the circumstances|extra"
    r"|(?:for|to|from) me|off the top of my head|off ?hand|what ?so ?ever|im afraid"
    r"|here|today|else|further)\b"
)
_I = r"(?:(?:i|we|im|ive|id) )?(?:(?:am|have|had|would) )?"
_NOT = r"(?:cant|can ?not|couldnt|could not|dont|do not|didnt|did not|havent|not|wouldnt|unable to)"
_THERE = r"(?:there(?:s| is| are| was| were) )?"
_ANY = r"(?:any|anything|any thing|nothing|much|a thing|one)"
_RECALLED = rf"(?:that )?(?:{_I}(?:can|could) (?:think of|see|recall|remember|suggest)|{_I}know of"
_RECALLED += r"|(?:comes?|springs?) to mind|to (?:add|say|report|mention|suggest|note|comment on))"
_NO_VIEW = (
    rf"{_THERE}{_I}(?:no|nope|nah|none|nothing|zero|n a|not|not (?:much|a ?lot|a (?:single )?thing)"
    r"|no (?:suggestion|idea|comment|opinion|thought|view|clue|recommendation)s?)"
    rf"(?: (?:more|specific|major))?(?: {_RECALLED})?"
    rf"|(?:it(?:s| is) )?{_I}(?:{_NOT}|(?:hard|difficult|impossible|(?:too )?(?:early|soon)) to"
    r"|prefer not to|rather not) (?:say|tell|know|judge|comment|answer|remember|recall|think so"
    rf"|(?:think(?: of)?)(?: {_ANY})?(?: {_RECALLED})?|have any(?: suggestions| comments| ideas)?)"
    rf"|{_I}(?:not sure|unsure|not certain|undecided|dunno|idk)(?: what to (?:say|suggest|write))?"
    r"|not (?:applicable|relevant)|(?:does not|doesnt) apply|pass|ditto"
    r"|(?:same|see|as)(?: as| my)? (?:above|before|previous|last|earlier)"
    r"(?: (?:answer|time|question|comment)s?)?|already (?:answered|said)"
    rf"|{_I}{_NOT} (?:used?|tried|had|been)(?: it| this| the \w+)?(?: (?:for )?long)? enough"
    r"(?: to (?:say|tell|know|judge|comment))?"
)
_FAULT = (
    r"(?:(?:real|major|other|big) )?(?:complaint|issue|problem|con|negative|fault|concern|downside"
    r"|drawback|dislike|grumble|criticism|improvement|change)s?"
)
# Any run of these says that something might be bettered, and names nothing.
_BETTERED = (
    r"(?=.*(?:better|improve|change|different|fault|complain|wrong|bad|dislike|more))"
    r"(?: (?:that|which|there|it|you|they|i|we|is|was|could|can|would|should|needs?|needed|to|be"
    r"|been|have|of|do|done|made?|ask|asked|wish|for|on|upon|about|any|anything|nothing|way|how"
    r"|think|find|say|more|better|improve|improved|improving|change|changed|changing|different"
    r"|differently|fault|complain|wrong|bad|dislike|(?:the|your|this|my) (?:service|care|stay)))+"
)
_NO_FAULT = (
    rf"{_THERE}{_I}(?:no|never had any|{_NOT} (?:have|had|find|found|see|think of|noticed?) any)"
    rf"(?: {_FAULT})?(?: (?:needed|required|necessary|found|{_RECALLED}))?"
    rf"|there (?:are|is|were|was)(?:nt| not) {_ANY}(?: {_FAULT})?|none found|very little"
    rf"|(?!nothing (?:is |was )?(?:better|improved|changed) \w)(?!nothing (?:improved|changed))"
    rf"(?:(?:you|it|they) (?=c)|{_THERE}{_I})(?:nothing|not much|{_NOT}|hard to){_BETTERED}"
)
# Praise in place of a fault, often with the comma after "Nothing" left out.
_CONTENT = (
    r"nothing (?:a|all|everything|everyone|it|i|im|been|very)(?: (?:am|is|was|very|so|all))*"
    r" (?:happy|pleased|satisfied|good|great|fine|perfect|excellent)"
    rf"(?: (?!but|except|apart|until)\w+){{0,6}}|{_I}nothing but praise"
    r"|(?:nothing )?(?:keep|continue|carry on|do)(?: doing)? "
    r"(?:it up|it going|up the good work|(?:what|as) you(?:re?| are)?(?: do| doing)?)"
)
_DECLINES = re.compile(f"(?:no )?(?:{_NO_VIEW})")
_DENIES = re.compile(f"(?:no )?(?:{_NO_VIEW}|{_NO_FAULT}|{_CONTENT})")


def is_question(name: str) -> bool:
    return _QUESTION.search(name) is not None


def is_answer(text: str, *, asked: bool = False) -> bool:
    """Return False for a blank, and for a placeholder such as "N/A", "-" or "No Negative".

    Under a question, "No thanks" and "Same as before" are no answers either.
    """
    text = text.strip()
    if len(text) > _LONGEST:
        return True
    if _FILLER.fullmatch(text) or _PLACEHOLDER.fullmatch(_words(text)):
        return False
    return not (asked and _says_only(_DECLINES, text))


def denies_faults(text: str) -> bool:
    """Return whether, asked what was bad, a text says only "There aren't any" or the like."""
    return len(text) <= _LONGEST and _says_only(_DENIES, text)


def _words(text: str) -> str:
    return re.sub(r"[\s.,!?/#()\[\]<>_-]+", " ", re.sub("['’]", "", text.casefold())).strip()


def _says_only(pattern: re.Pattern[str], text: str) -> bool:
    parts = (_HEDGE.sub("", _words(part)).split() for part in re.split(r"[.,;!?…\n]| - ", text))
    said = [" ".join(words) for words in parts if words]
    return bool(said) and all(map(pattern.fullmatch, said))
