"""Word classes from raw text: words with like neighbours get the same class, so one teaches about the others."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain

import numpy as np
from scipy.sparse import coo_matrix, hstack
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from rulener.cache import Cache
from rulener.text.forms import without_case

_LEAST_TIMES = 3
_MOST_WORDS, _NEIGHBOURS = 30_000, 1000
_DIMENSIONS = 50
_CLASSES = {"a": 40, "b": 250}  # a coarse and a fine one for each word


def word_classes(texts: Iterable[list[str]]) -> dict[str, str]:
    """The classes of each common case-folded word: k-means on the SVD of its neighbours' counts."""
    running = list(map(Cache(without_case, 500_000).__getitem__, chain.from_iterable(texts)))
    words = [word for word, times in Counter(running).most_common(_MOST_WORDS) if times >= _LEAST_TIMES]
    if len(words) < _NEIGHBOURS:
        return {}
    numbers = {word: number for number, word in enumerate(words)}
    rows = np.array([numbers.get(word, len(words)) for word in running])
    blocks = []
    for distance in (-2, -1, 1, 2):
        columns = np.roll(np.minimum(rows, _NEIGHBOURS), distance)
        counts = coo_matrix((np.ones(len(rows), "f4"), (rows, columns))).tocsr()[: len(words)]
        blocks.append(counts.multiply((1 + np.asarray(counts.sum(axis=0))) ** -0.5).sqrt() / abs(distance))
    with threadpool_limits(1):  # Threads would add in another order each time.
        vectors = normalize(TruncatedSVD(_DIMENSIONS, random_state=0).fit_transform(normalize(hstack(blocks).tocsr())))
        sizes = {name: min(size, len(np.unique(vectors.round(3), axis=0))) for name, size in _CLASSES.items()}
        found = {name: KMeans(size, max_iter=20, random_state=0).fit_predict(vectors) for name, size in sizes.items()}
    return {
        word: " ".join(f"{name}{classes[number]}" for name, classes in found.items())
        for word, number in numbers.items()
    }
