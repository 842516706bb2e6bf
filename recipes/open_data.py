"""The data that shipped weights may learn from."""

import random
from dataclasses import replace

from written_sentences import read_written

from arde.core.types import Sentiment
from arde.corpora.benchmarks import load_examples
from arde.text.passages import split_examples
from arde.training.splitting import hold_out, without

SOURCES = {
    "data": ("mams:train", "dmaste:train", "dmaste:dev, 60%", "written sentences, 90%"),
    "development_data": ("mams:dev", "dmaste:dev, 40%", "written sentences, 10%"),
}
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


def open_data():
    """Sentences of public reviews, written sentences, and development sentences."""
    barred = load_examples(*BARRED)
    barred += split_examples(barred)

    def sentences(examples, apart=()):
        return without(split_examples(without(examples, barred)), [*barred, *apart])

    (more_reviews, dev_reviews), (written, dev_written) = dmaste_dev(), _written()
    dev = sentences(load_examples("mams:dev") + dev_reviews + dev_written)
    public = load_examples("mams:train", "dmaste:train") + more_reviews
    return sentences(public, dev), sentences(written, dev), dev
