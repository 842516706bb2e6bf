"""The data that shipped weights may learn from."""

import random
import re
from dataclasses import replace
from functools import cache

import feedback_data
from fault_data import written_trades
from feedback_data import drawn, whole
from labelled_reviews import labelled_reviews
from terse_reviews import terse_reviews, with_agreeing_emoji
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
        "written faults",
        "model-labelled real reviews",
        "roast",
        "nhs-fft",
    ),
}
# The written sentences hold terse lists and mixed opinions of their own.
AUGMENTATION = Augmentation(joined=0.35, reversed=0.4, lists=0.1, empty=0.9, typos=0.4)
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
    barred += labelled_reviews()[1]
    barred += [example for part in feedback_data.fabsa() for example in part]
    barred += split_examples(barred) + open_data()[2]
    # Sentences such as "Great app" are everywhere, and to learn them gives no test away.
    return {key for example in barred if len(key := fingerprint(example.text)) > 20}


def allowed(examples):
    return [example for example in examples if fingerprint(example.text) not in _measured()]


def allowed_sentences(reviews):
    return allowed(split_examples(allowed(reviews)))


def _unmarked_open(example):
    """Leave open whether an unmarked clause complains, as the public sets miss many that do."""
    clauses = (c if any(c.chances) else c._replace(complaint=None) for c in example.clauses)
    return replace(example, clauses=tuple(clauses))


def _written_faults():
    """Return the clause encoder's faults, most of which are complaints told as flat facts."""
    wordings = [w for trade in written_trades() for fault in trade.faults for w in fault.wordings]
    rng = random.Random(1)
    return [
        whole(wording + rng.choice(("", ".")), 0.0, None if _MAY_ASK.search(wording) else 1.0)
        for wording in wordings
    ]


def _hard_sentences():
    """Return the written reviews of the kinds that models get wrong most."""
    return allowed_sentences(read_reviews(REVIEWS / "hard") + read_reviews(REVIEWS / "stories"))


@cache
def findings_data():
    """Return the whole mix, each text with its chance to be in an epoch, and development data."""
    public, written, dev = open_data()
    dmaste, mams = [e for e in public if e.clauses], [e for e in public if not e.clauses]
    real = list(map(_judged_by_aspects, allowed_sentences(labelled_reviews()[0])))
    reviews = allowed_sentences(written_reviews()[0])
    stories = _hard_sentences()
    roast = without(allowed_sentences(feedback_data.roast()[0]), real)
    praising = [e for e in feedback_data.patient_comments()[0] if e.clauses[0].praise]
    others = [
        *map(_unmarked_open, drawn(dmaste, 0.7) + drawn(roast, 0.1)),
        *map(_judged_by_aspects, mams + drawn(written, 0.5)),
        *drawn(allowed(praising), 0.15),
        *drawn(allowed(_written_faults()), 0.12),
    ]
    train = [
        *map(_asking_nothing, others),
        *drawn(real, 0.7),
        *drawn([e for e in real if any(clause.request for clause in e.clauses)], 0.5),
        *drawn(reviews, 0.65),
        *stories,
        *drawn(terse_reviews(written + reviews, 6000), 0.2),
        *drawn(with_agreeing_emoji(real + reviews + stories, 8000), 0.25),
    ]
    return without(train, [e for e in dev if len(fingerprint(e.text)) > 20]), dev
