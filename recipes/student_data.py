"""What the small models learn from: the mix, and unlabelled reviews, as `accurate` reads them."""

import random
from dataclasses import replace

import feedback_data
from distillation import Teacher, aspect_words
from feedback_data import drawn
from open_data import FINDING_SOURCES, allowed, hard_sentences, open_data, written_reviews
from real_reviews import real_reviews
from terse_reviews import terse_reviews

from arde.catalog.names import ACCURATE_MODEL, ModelName
from arde.catalog.opening import read_or_build
from arde.core.types import Example
from arde.text.passages import split_examples
from arde.training.splitting import without

STUDENT_SOURCES = FINDING_SOURCES | {
    "data": (*FINDING_SOURCES["data"], "tsa-md", "dmaste-unlabelled"),
    "teacher": ACCURATE_MODEL,
}
MIX_SHARE = 0.4
_MAX_CHARS = 260


def _sentences(texts):
    """Return the allowed sentences of some texts, each once, and with no labels."""
    parts = split_examples(allowed(Example(text=text, targets=()) for text in texts))
    unique = dict.fromkeys(e.text for e in allowed(parts) if len(e.text) <= _MAX_CHARS)
    return [Example(text=text, targets=(), exhaustive=False) for text in unique]


def _some(examples, count):
    return random.Random(1).sample(examples, min(count, len(examples)))


def unlabelled_sentences():
    """Return sentences of many domains. Low ratings are drawn most, as they hold the complaints."""
    starred = feedback_data.starred_texts()

    def rated(count, *ratings):
        reviews = [words for stars in ratings for words in starred[stars]]
        return map(feedback_data.typed, _some(reviews, count))

    pools = [
        (rated(2000, 1, 2), 4000),
        (rated(1200, 3, 4), 2400),
        (rated(500, 5), 800),
        ([example.text for example in feedback_data.roast()[0]], 4500),
        ([example.text for example in feedback_data.patient_comments()[0]], 2500),
        (_some(real_reviews()["apps"], 2000), 2000),
        (feedback_data.many_domains(), 2200),
    ]
    return [e for texts, count in pools for e in _some(_sentences(texts), count)]


def student_data():
    """Return what a teacher is to label, what needs none, and development data."""
    public, written, dev = open_data()
    dmaste, mams = [e for e in public if e.clauses], [e for e in public if not e.clauses]
    reviews = allowed(split_examples(written_reviews()[0]))
    asked = [
        *drawn(unlabelled_sentences(), 0.8),
        *drawn(_some(dmaste, 7000), 0.7),
        *drawn(_some(mams, 2600), 0.7),
        *drawn(_some(written, 2500), 0.7),
    ]
    terse = drawn(terse_reviews(written + reviews, 3000), 0.4)
    return asked, [*drawn(reviews, 0.5), *hard_sentences(), *terse], dev


def shipped_teacher():
    name, (public, written, _) = ModelName.of(ACCURATE_MODEL), open_data()
    read_or_build(name)
    return Teacher(name.folder, aspect_words(public + written))


def taught_data():
    """Return the training sentences, and the development ones."""
    asked, given, dev = student_data()
    return shipped_teacher().label(asked) + given, dev


def with_mix(taught, mix):
    """Add some of the labelled mix that the teacher has not read, for a model that is new to it."""
    return taught + [replace(e, share=e.share * MIX_SHARE) for e in without(mix, taught)]
