"""Logistic regression on sparse features, as the steps that weigh evidence use it."""

import warnings
from collections.abc import Iterable

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from rulener.induction.table import Array

MOST_FITTED = 60_000  # rows that one classifier is fitted on
_PARTS = 4


def table(rows: Iterable[Iterable[str]]) -> sparse.csr_matrix:
    """A column for each feature that two rows or more have."""
    cells = DictVectorizer().fit_transform(dict.fromkeys(row, 1) for row in rows)
    cells = cells[:, cells.getnnz(axis=0) >= 2]
    return sparse.csr_matrix((cells.data, cells.indices.astype(np.int32), cells.indptr.astype(np.int32)), cells.shape)


def one_hot(columns: list[Array]) -> sparse.csr_matrix:
    """A column for each value but 0 that two rows or more have."""
    return sparse.hstack([_indicators(column.astype(np.int32)) for column in columns], "csr")


def _indicators(column: Array) -> sparse.csr_matrix:
    rows = np.flatnonzero((column > 0) & (np.bincount(column)[column] >= 2)).astype(np.int32)
    values, at = np.unique(column[rows], return_inverse=True)
    return sparse.csr_matrix((np.ones(len(rows)), (rows, at.astype(np.int32))), (len(column), len(values)))


def held_out_odds(features: sparse.csr_matrix, targets: Array, weights: Array, names: Array) -> Array:
    """As `odds`, but each row is judged by a classifier that has not seen its name."""
    result = np.ones(targets.shape)
    for part in range(_PARTS):
        judged, fitted = (
            np.flatnonzero(names % _PARTS == part),
            np.flatnonzero((names % _PARTS != part) & (weights > 0)),
        )
        fitted = fitted[:: len(fitted) // MOST_FITTED + 1]
        result[judged] = odds(features[fitted], targets[fitted], weights[fitted], features[judged])
    return result


def odds(features: sparse.csr_matrix, targets: Array, weights: Array, judged: sparse.csr_matrix) -> Array:
    """How much more likely than usual each class is, for each judged row. `targets` has a column for each class."""
    result = np.ones((judged.shape[0], targets.shape[1]))
    row, label = np.nonzero(targets > 0.02)
    if len(np.unique(label)) > 1 and all(judged.shape):
        mass = weights[row] * targets[row, label]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=0.4, max_iter=40).fit(features[row], label, mass)
        usual = np.bincount(label, mass)[model.classes_] / mass.sum()
        result[:, model.classes_] = np.maximum(model.predict_proba(judged), 1e-6) / usual
    return result
