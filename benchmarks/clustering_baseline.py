"""BERTopic as a baseline. It needs `pip install bertopic`.

It gets the published encoder's vectors, one seed, and its outliers assigned to the nearest topic.
"""

from collections import defaultdict

from arde.codebook.embeddings import Embeddings
from arde.codebook.encoder import english_encoder
from arde.text.cleaning import clean
from arde.text.sentences import sentences

EMBEDDINGS = Embeddings(english_encoder(), threads=None)


def pieces(records, unit):
    """Return (place, text) for each of the "reviews", their "sentences" or their "complaints"."""
    texts = [(place, clean(record.text)) for place, record in enumerate(records)]
    if unit == "sentences":
        return [(place, text[a:b]) for place, text in texts for a, b in sentences(text)]
    if unit == "complaints":
        found = ((i, f) for i, record in enumerate(records) for f in record.findings)
        return sorted({(i, f.text) for i, f in found if f.sentiment == "negative" or f.request})
    return texts


class Baseline:
    """UMAP runs once, and serves every setting of the clustering."""

    def __init__(self, pieces):
        self.places, self.texts = map(list, zip(*pieces, strict=True))
        self.vectors, self.reduced = EMBEDDINGS.of_texts(self.texts).topic, None

    def groups(self, least, most=None):
        """Return each topic's places, given BERTopic's `min_topic_size` and `nr_topics`."""
        from bertopic import BERTopic
        from bertopic.dimensionality import BaseDimensionalityReduction
        from umap import UMAP

        if self.reduced is None:
            umap = UMAP(15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
            self.reduced = umap.fit_transform(self.vectors)
        reduction = BaseDimensionalityReduction()
        reduction.transform = lambda _: self.reduced
        limit = most and most + 1  # one holds the outliers
        model = BERTopic(None, umap_model=reduction, min_topic_size=least, nr_topics=limit)
        topics, _ = model.fit_transform(self.texts, self.vectors)
        if -1 in topics and max(topics) >= 0:
            options = {"strategy": "embeddings", "embeddings": self.vectors}
            topics = model.reduce_outliers(self.texts, topics, **options)
        groups = defaultdict(set)
        for topic, place in zip(topics, self.places, strict=True):
            groups[topic].add(place)
        return list(groups.values())
