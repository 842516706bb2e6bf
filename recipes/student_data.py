"""What the small models learn from: the mix, and unlabelled reviews, as `accurate` reads them."""

import random

import feedback_data
from distillation import Teacher, aspect_words
from feedback_data import drawn
from open_data import FINDING_SOURCES, allowed_sentences, findings_data, open_data
from real_reviews import real_reviews
from written_sentences import REVIEWS, read_reviews

from arde.catalog.names import ACCURATE_MODEL, ModelName
from arde.catalog.opening import read_or_build
from arde.core.types import Example
from arde.training.splitting import without

STUDENT_SOURCES = FINDING_SOURCES | {
    "data": (*FINDING_SOURCES["data"], "tsa-md", "dmaste-unlabelled"),
    "teacher": ACCURATE_MODEL,
}
_TAUGHT_FROM = 0.5  # the teacher skips what few epochs draw
_MAX_CHARS = 260


def _sentences(texts):
    """Return the allowed sentences of some texts, each once, and with no labels."""
    parts = allowed_sentences(Example(text=text, targets=()) for text in texts)
    unique = dict.fromkeys(e.text for e in parts if len(e.text) <= _MAX_CHARS)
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
        (_some(real_reviews()["apps"], 4000), 5000),
        (feedback_data.many_domains(), 2200),
    ]
    return [e for texts, count in pools for e in _some(_sentences(texts), count)]


def student_data():
    """Return what a teacher is to label, what needs none, and development data."""
    mix, dev = findings_data()
    everyday = without(allowed_sentences(read_reviews(REVIEWS / "everyday")), dev)
    asked = [e for e in mix if e.share >= _TAUGHT_FROM]
    asked += [*everyday, *drawn(without(unlabelled_sentences(), mix), 0.8)]
    # The teacher never saw the everyday reviews, so they also come with their own labels alone.
    return asked, [*(e for e in mix if e.share < _TAUGHT_FROM), *drawn(everyday, 0.7)], dev


def shipped_teacher():
    name, (public, written, _) = ModelName.of(ACCURATE_MODEL), open_data()
    read_or_build(name)
    return Teacher(name.folder, aspect_words(public + written))


def taught_data():
    """Return the training sentences, and the development ones."""
    asked, given, dev = student_data()
    return shipped_teacher().label(asked) + given, dev
