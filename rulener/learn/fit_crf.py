"""Training the CRF by AdaGrad, on batches of windows of equal length.

benchmarks/crf_trainers.py shows why this is not python-crfsuite.
"""

from array import array
from collections import defaultdict
from itertools import compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from threadpoolctl import threadpool_limits

from rulener.learn.crf import HEAVIEST
from rulener.learn.tags import NAT, OUTSIDE, TagSet
from rulener.learn.templates import FeatureGroup
from rulener.learn.training_set import TrainingSet
from rulener.progress import Progress

Floats = NDArray[np.float32]
_Windows = dict[int, tuple["array[int]", ...]]
"""By their length: the features of all their tokens, where those of each token end, and each token's tag."""

_EPOCHS = 8
_RATE, _FIRST_SQUARES = 0.15, 0.1
_TOKENS_IN_A_BATCH, _LEAST_BATCHES = 1000, 30
_PENALTIES = 0.1, 0.5  # L1 and L2
_PENALTIES_BESIDE_RULES = 0.3, 3  # The rules' finds say most of it, so single words need less weight.
_LIGHTEST = 0.02  # A smaller weight is not stored.
_MOST_LABELS_WITH_ENDS = 8  # Time grows with the number of tags.


class _Batch(NamedTuple):
    features: NDArray[np.int32]
    """The numbers of those that occur in it."""
    rows: csr_matrix
    """A row for each token, the first tokens of all windows first. A column for each of `features`."""
    counts: Floats
    tags: NDArray[np.int32]
    """By token and window."""


def tag_set(training_set: TrainingSet) -> TagSet:
    return TagSet(training_set.labels, marks_ends=len(training_set.labels) <= _MOST_LABELS_WITH_ENDS)


def penalties(training_set: TrainingSet) -> tuple[float, float]:
    has_finds = FeatureGroup.FINDS not in training_set.metadata.as_trained.lacking
    l1, l2 = _PENALTIES_BESIDE_RULES if has_finds else _PENALTIES
    scale = training_set.copies * training_set.caution
    return scale * l1, scale * l2


def fit_crf(training_set: TrainingSet, progress: Progress) -> dict[str, Any]:
    tags = tag_set(training_set)
    numbers = defaultdict[str, int](count().__next__)
    blank_line = [numbers[""]]  # Tagging knows that it is outside names, and training must learn that.
    by_length: _Windows = defaultdict(lambda: (array("i"), array("i", [0]), array("i")))
    for rows, row_tags in training_set.windows(tags, numbers.__getitem__, progress):
        columns, ends, answers = by_length[len(rows)]
        answers.extend(row_tags)
        for row in rows:
            columns.fromlist(row or blank_line)
            ends.append(len(columns))
    useful = _useful(by_length, len(numbers))
    names = list(compress(numbers, useful.tolist()))
    numbers.clear()
    with threadpool_limits(1):  # The matrices are small, and threads would add in another order each time.
        batches = _batches(by_length, useful)
        weights, transitions = _descend(batches, len(names), len(tags), *penalties(training_set), progress)
    weights[blank_line] = 0
    features, their_tags = np.nonzero(np.abs(weights) >= _LIGHTEST)
    return {
        "marks_ends": tags.marks_ends,
        "transitions": _whole(transitions),
        "features": [names[feature] for feature in features.tolist()],
        "tags": their_tags.tolist(),
        "weights": _whole(weights[features, their_tags]),
    }


def _whole(weights: Floats) -> Any:
    return np.clip(np.round(weights * NAT), -HEAVIEST, HEAVIEST).astype(int).tolist()


def _useful(by_length: _Windows, features: int) -> NDArray[np.bool_]:
    """Most features are met once, outside names. They would take most of the memory, and get no weight."""
    times = np.zeros(features, int)
    times[0] = 2  # the blank line
    for columns, ends, answers in by_length.values():
        times += np.bincount(columns, minlength=features)
        times[np.asarray(columns)[np.repeat(np.asarray(answers) != OUTSIDE, np.diff(ends))]] += 1
    return times > 1


def _batches(by_length: _Windows, useful: NDArray[np.bool_]) -> list[_Batch]:
    random, batches = np.random.RandomState(0), []
    size = min(_TOKENS_IN_A_BATCH, sum(len(answers) for _, _, answers in by_length.values()) // _LEAST_BATCHES + 1)
    for length in sorted(by_length):
        columns, ends, answers = map(np.asarray, by_length.pop(length))
        every = csr_matrix((np.ones(len(columns), "i1"), columns, ends), (len(answers), len(useful)))[:, useful]
        windows = random.permutation(len(answers) // length)
        for some in np.array_split(windows, min(len(windows), len(answers) // size + 1)):
            tokens = np.add.outer(np.arange(length), some * length)
            rows = every[tokens.ravel()]
            own, renumbered, counts = np.unique(rows.indices, return_inverse=True, return_counts=True)
            rows = csr_matrix((rows.data, renumbered.astype("i4"), rows.indptr), (tokens.size, len(own)))
            batches.append(_Batch(own, rows, counts.astype("f4"), answers[tokens]))
    return batches


def _descend(
    batches: list[_Batch], features: int, size: int, l1: float, l2: float, progress: Progress
) -> tuple[Floats, Floats]:
    """The weights of features and of transitions. A batch bears its share of each feature's penalties.

    Tags that cannot follow each other are not ruled out here. Learning that keeps the evidence for a name on its first
    token, where the beam search needs it.
    """
    weights, transitions = np.zeros((features, size), "f4"), np.zeros((size, size), "f4")
    # A feature gets weights only for the tags that it was met with: an endless sum of squares holds the others at 0.
    squares, transition_squares = np.full_like(weights, np.inf), np.ones_like(transitions)
    totals = np.zeros(features, "f4")
    for batch in batches:
        totals[batch.features] += batch.counts
        squares[batch.features[batch.rows.indices], np.repeat(batch.tags.ravel(), np.diff(batch.rows.indptr))] = (
            _FIRST_SQUARES
        )
    random = np.random.RandomState(0)
    for epoch in range(_EPOCHS):
        progress("Training the CRF", epoch, _EPOCHS)
        for step, at in enumerate(random.permutation(len(batches))):
            own, rows, counts, answers = batches[at]
            rate = _RATE * min(1, 2 * (1 - (epoch + step / len(batches)) / _EPOCHS))
            current = weights[own]
            scores = (rows @ current).reshape(*answers.shape, size)
            errors, transition_errors = gradients(scores, np.exp(transitions), answers)
            gradient = rows.T @ errors.reshape(-1, size)
            squares[own] = sums = squares[own] + gradient * gradient
            steps = rate / np.sqrt(sums)
            current -= steps * gradient
            steps *= (counts / totals[own])[:, None]
            current -= np.clip(current, -l1 * steps, l1 * steps)
            weights[own] = current / (1 + 2 * l2 * steps)
            transition_errors += 2 * l2 / len(batches) * transitions
            transition_squares += transition_errors * transition_errors
            transitions -= rate * transition_errors / np.sqrt(transition_squares)
    return weights, transitions


def gradients(scores: Floats, links: Floats, answers: NDArray[np.int32]) -> tuple[Floats, Floats]:
    """Forward-backward: the gradients of the negative log-likelihood, by the scores and by the transitions' weights.

    `scores` is by token, window and tag. `links` are the exponentials of the transitions' weights. A window starts
    after a token that is outside names.
    """
    length, windows, size = scores.shape
    factors = np.exp(np.maximum(scores - scores.max(axis=2, keepdims=True), -30))
    forward = np.zeros((length + 1, windows, size), scores.dtype)
    forward[0, :, OUTSIDE] = 1
    for token in range(length):
        reached = (forward[token] @ links) * factors[token]
        total = reached.sum(axis=1, keepdims=True)
        np.divide(reached, total, out=forward[token + 1])
        factors[token] /= total
    backward = np.ones_like(scores)
    for token in range(length - 1, 0, -1):
        np.matmul(factors[token] * backward[token], links.T, out=backward[token - 1])
    errors = forward[1:] * backward
    errors.reshape(-1, size)[np.arange(answers.size), answers.ravel()] -= 1
    expected = links * (forward[:-1].reshape(-1, size).T @ (factors * backward).reshape(-1, size))
    pairs = np.vstack([np.full(windows, OUTSIDE), answers[:-1]]) * size + answers
    return errors, expected - np.bincount(pairs.ravel(), minlength=size * size).reshape(size, size).astype(scores.dtype)
