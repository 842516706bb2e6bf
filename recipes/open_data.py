"""The data that shipped weights may learn from."""

import random
import re
from dataclasses import replace
from functools import cache

import feedback_data
from feedback_data import drawn, whole
from terse_reviews import terse_reviews
from written_sentences import REVIEWS, read_reviews, read_written

from arde.core.types import Sentiment
from arde.corpora.benchmarks import load_examples
from arde.text.passages import split_examples
from arde.training.settings import Augmentation
from arde.training.splitting import fingerprint, hold_out, without

SOURCES = {
    "data": ("mams:train", "dmaste:train", "dmaste:dev, 60%", "written sentences, 90%"),
    "development_data": ("mams:dev", "dmaste:dev, 40%", "written sentences, 10%"),
}
FINDING_SOURCES = SOURCES | {
    "data": (
        *SOURCES["data"],
        "written reviews, 90%",
        "roast",
        "m-absa",
        "app-is22",
        "nhs-fft",
        "stars",
    ),
}
# The written sentences hold terse lists and mixed opinions of their own.
AUGMENTATION = Augmentation(joined=0.4, reversed=0.4, lists=0.15, empty=0.6, typos=0.3)
# A public sentence with none of these words is taken to ask for nothing.
_MAY_ASK = re.compile(
    r"wish|please|would|should|could|need|hope|add|want|only|suggest|make|give|bring|let|fix|stop"
    r"|more|less|better|\?|'d\b",
    re.IGNORECASE,
)
# MAMS shares sentences with SemEval, whose terms bar it from shipped weights.
BARRED = (
    "restaurant:full-train",
    "restaurant:test",
    "laptop:full-train",
    "laptop:test",
    "mams:test",
    "dmaste:test",
)


def dmaste_dev():
    """Reviews to train on and to judge by. Four of its domains have no other training data."""
    reviews = load_examples("dmaste:dev")
    random.Random(1).shuffle(reviews)
    cut = len(reviews) * 3 // 5
    return reviews[:cut], reviews[cut:]


def _written():
    """MAMS marks plain mentions and DMASTE does not, so these take no side on finding them."""

    def loosened(target):
        return replace(target, tagged=None) if target.sentiment is Sentiment.NEUTRAL else target

    train, dev = hold_out(read_written(), seed=1)
    return (
        [replace(e, targets=tuple(map(loosened, e.targets))) for e in train],
        [replace(e, exhaustive=False) for e in dev if e.targets],
    )


@cache
def open_data():
    """Return sentences of public reviews, written sentences, and development sentences."""
    barred = load_examples(*BARRED)
    barred += split_examples(barred)

    def sentences(examples, apart=()):
        return without(split_examples(without(examples, barred)), [*barred, *apart])

    (more_reviews, dev_reviews), (written, dev_written) = dmaste_dev(), _written()
    dev = sentences(load_examples("mams:dev") + dev_reviews + dev_written)
    public = load_examples("mams:train", "dmaste:train") + more_reviews
    return sentences(public, dev), sentences(written, dev), dev


def written_reviews():
    """Return the model-labelled reviews to train on, and those for development."""
    return hold_out(read_reviews(), seed=1)


def _asking_nothing(example):
    if _MAY_ASK.search(example.text):
        return example
    return replace(example, clauses=tuple(c._replace(request=0.0) for c in example.clauses))


def _judged_by_aspects(example):
    """Label a sentence by its aspects, which show what it says and never what it does not."""
    said = {target.sentiment for target in example.marked}
    chances = [1.0 if s in said else None for s in (Sentiment.POSITIVE, Sentiment.NEGATIVE)]
    if example.clauses or not any(chances):
        return example
    return replace(example, clauses=whole(example.text, *chances).clauses)


@cache
def _measured():
    """Return the fingerprints of the texts that any model is chosen or measured on."""
    barred = load_examples(*BARRED, "dmaste:dev") + written_reviews()[1] + feedback_data.roast()[1]
    barred += feedback_data.patient_comments()[1] + feedback_data.roast_test_texts()
    barred += [example for part in feedback_data.fabsa() for example in part]
    barred += split_examples(barred) + open_data()[2]
    # Sentences such as "Great app" are everywhere, and to learn them gives no test away.
    return {key for example in barred if len(key := fingerprint(example.text)) > 20}


def allowed(examples):
    return [example for example in examples if fingerprint(example.text) not in _measured()]


def findings_data():
    """Return the whole mix, and development sentences."""
    public, written, dev = open_data()
    reviews, roast = written_reviews()[0], feedback_data.roast()[0]
    patients = feedback_data.patient_comments()[0]
    dmaste, mams = [e for e in public if e.clauses], [e for e in public if not e.clauses]
    roast = allowed(split_examples(allowed(roast)))
    complaining = [e for e in roast if any(clause.complaint for clause in e.clauses)]
    weak = [
        *drawn(feedback_data.app_sentences(), 0.7),
        *drawn(patients, 0.4),
        *drawn(feedback_data.starred_reviews(), 0.3),
        *drawn(without(feedback_data.m_absa(), roast), 0.3),
    ]
    others = [
        *drawn(dmaste, 0.85),
        *map(_judged_by_aspects, mams + drawn(written, 0.6)),
        *drawn(complaining, 0.45),
        *drawn(without(roast, complaining), 0.1),
        *allowed(weak),
    ]
    reviews = allowed(split_examples(reviews))
    terse = drawn(terse_reviews(written + reviews, 6000), 0.3)
    train = [*map(_asking_nothing, others), *reviews, *drawn(reviews, 0.7), *terse]
    return without(train, [e for e in dev if len(fingerprint(e.text)) > 20]), dev


def hard_reviews():
    """Return the model-labelled reviews of the kinds that models get wrong most."""
    measured = [example for part in feedback_data.fabsa() for example in part]
    return without(split_examples(read_reviews(REVIEWS / "hard")), split_examples(measured))
