"""Lists as they would be without each fold of the corpus, so that every fold can play the part of new text."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from rulener.induction.instances import FOLDS, Array

Versions = Sequence[list[str]]
"""A list without each fold in turn, and last from the whole corpus."""


def without_each_fold(item: Array, fold: Array, size: int, weights: Array | None = None) -> Array:
    """Sums for each item: a row without each fold in turn, and a last row for the whole corpus."""
    sums = np.bincount(fold.astype(np.int64) * size + item, weights, (FOLDS + 1) * size).reshape(FOLDS + 1, size)
    return np.asarray(sums.sum(axis=0) - sums)


def versions(words: Sequence[str], is_listed: Array) -> Versions:
    return [sorted(compress(words, row.tolist())) for row in is_listed]
