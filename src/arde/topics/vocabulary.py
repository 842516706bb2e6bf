"""Telling the words that say what an opinion is about from those that only praise or blame."""

import re
from collections.abc import Set
from enum import IntEnum
from functools import cache

from arde.core.files import BUNDLED
from arde.text.terms import fold_word

FOLDER = BUNDLED / "topics"
WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
NEGATION = re.compile(
    r"\b(?:no|not|never|nothing|nobody|cannot|unable"
    r"|(?:ca|wo|do|does|did|is|was|are|has|would|could)nt)\b|n't\b",
    re.IGNORECASE,
)


def _folded(words: str) -> frozenset[str]:
    return frozenset(fold_word(word) for word in words.split())


FUNCTION_WORDS = _folded("""
    a about absolutely actually after again all almost already also altogether always am an and
    another any anybody anymore anyone anything anyway are aren't around as at basically be because
    been before being bit both but by came can can't cannot cant come completely could couldn't
    defiantly definately definitely did didn't didnt do does doesn't doesnt doing don't done dont
    each either else entirely especially even ever every everybody everyone everything extremely
    fairly far feel felt find first for found frankly from generally get getting give go going got
    had has have haven't having he her here highly him his honestly how however i i'd i'll i'm i've
    if im in incredibly into is isn't it it's its ive just keep kinda know least less like literally
    lot made make many me more most much must my myself n't never no none nor not nothing now of oh
    on once one only or other our out over overall own personally please plus pretty probably quite
    rather really say seem seen she should simply since so some something still such super sure
    than that that's the their them then there there's these they they're thing think this those
    though to too total totally truly u unfortunately up us utter utterly very was wasn't way we
    well were what when where which while who whole why will with won't wont would wouldn't yes yet
    you you're your
""")
VERDICTS = _folded("""
    0 1 2 3 4 5 10 100 absolute adore alright amazed amazing annoying appalling atrocious average
    avoid awesome awful awsome bad best better bother brill brilliant complaint cool crap crappy
    decent delighted dire disappoint disappointed disappointing disappointment disaster disgrace
    disgraceful disgusting dislike dissatisfied dreadful enjoy enjoyable enjoyed exceeded excellent
    exceptional expectation expected fab fabulous fan fantastic fault faultless favorite favourite
    fine five four frustrated frustrating garbage glad good grateful great happier happy hate hated
    horrendous horrible horrid impressed impressive incredible issue joke junk liked love loved
    lovely loving lousy mediocre meh negative nice nightmare ok okay outstanding pathetic perfect
    perfectly pleasant pleased pleasure pointless poor positive problem recomend recommend
    recommended regret ridiculous rubbish sad satisfactory satisfied shame shit shocking star suck
    superb terrible terrific thank thanks thankyou three thrilled top trash two unacceptable unhappy
    useless waste wonderful worse worst worthless wow zero
""")
# What almost any review may call the thing that it reviews, and then its dealings with it.
PRODUCTS = _folded("app application brand company item platform product service site website")
WHOLE_THINGS = PRODUCTS | _folded("""
    bought business buy buying experience guy job money place purchase purchased stuff time use used
    using work worked
""")
_PLEAS = _folded("""
    asap correct fix fixed fixing help hope immediately improve improved improvement need pls plz
    possible resolve resolved solve solved somebody someone soon sort sorted urgent urgently want
""")
_SAYS_NOTHING = FUNCTION_WORDS | VERDICTS | WHOLE_THINGS | _PLEAS
_SHORT_ENGLISH = ("a", "i")  # the list has no single letters
_UNKNOWN_SHARE = 0.2  # it has many short words of other languages, and many English typos


class Scope(IntEnum):
    """How much a clause says about what it concerns."""

    NOTHING = 0  # "awful", "I love Sony"
    WHOLE = 1  # "great app"
    SPECIFIC = 2


@cache
def _listed(file: str) -> frozenset[str]:
    return frozenset((FOLDER / file).read_text(encoding="utf-8").split())


def is_name(word: str, first: bool) -> bool:
    """Return whether a word is a brand's or a person's name. Any word has a capital if `first`."""
    bare = word.lower().removesuffix("'s")
    if bare in _listed("names.txt"):
        return True
    if bare in _listed("words.txt"):
        return False
    coded = word[0].isalpha() and bare[-1].isdigit()  # "XM5"
    return coded or (word.istitle() and not first)


def is_foreign(text: str) -> bool:
    """Return whether a phrase has too many words that English reviews never use."""
    words = [word.lower().partition("'")[0] for word in WORD.findall(text)]
    words = [w for w in words if (w.isalpha() or not w.isascii()) and w not in _listed("names.txt")]
    unknown = sum(not (w in _listed("words.txt") or w in _SHORT_ENGLISH) for w in words)
    return unknown > _UNKNOWN_SHARE * len(words)


def content_words(text: str) -> list[str]:
    """Return the folded words that are neither function words, nor verdicts, nor names."""
    return [
        word
        for index, written in enumerate(WORD.findall(text))
        for word in [fold_word(written.removesuffix("'s") or written)]
        if word not in FUNCTION_WORDS and word not in VERDICTS and not is_name(written, index == 0)
    ]


def scope_of(text: str, subjects: Set[str] = frozenset()) -> Scope:
    """Return a clause's scope. `subjects` are further folded words for the thing as a whole."""
    words = content_words(text)
    if all(word in WHOLE_THINGS or word in subjects for word in words):
        # "It doesn't work" names a fault, and "it works" gives a verdict.
        broken = "work" in words and NEGATION.search(text)
        return Scope.SPECIFIC if broken else Scope.WHOLE if words else Scope.NOTHING
    return Scope.SPECIFIC


def is_bare_plea(text: str) -> bool:
    """Return whether a request leaves unsaid what it is for, as "please sort this out" does."""
    return all(fold_word(word) in _SAYS_NOTHING for word in WORD.findall(text))


def without_names(text: str) -> str:
    """Return the text with the surest names blanked, unless it is nothing else."""
    blanked = WORD.sub(lambda m: " " * len(m[0]) if is_name(m[0], first=True) else m[0], text)
    return blanked if WORD.search(blanked) else text
