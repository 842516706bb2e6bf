import numpy as np
import pytest
from scipy.cluster.hierarchy import fclusterdata

from arde.codebook.clustering import members_of, tight_clusters
from arde.codebook.encoder import unit


@pytest.mark.parametrize("count", [2, 256, 257, 600])
def test_tight_clusters_are_those_of_average_linkage(count):
    vectors = unit(np.random.default_rng(count).normal(size=(count, 5)))
    labels = fclusterdata(vectors, 0.4, "distance", metric="cosine", method="average")
    found, expected = tight_clusters(vectors, 0.6), members_of(labels)
    assert sorted(map(list, found)) == sorted(map(list, expected))
