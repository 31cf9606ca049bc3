from itertools import pairwise, product

import numpy as np

from rulener.learn.fit_crf import gradients
from rulener.learn.word_classes import word_classes


def test_the_gradients_are_those_of_the_likelihood():
    random = np.random.RandomState(0)
    scores, transitions, answers = random.randn(3, 2, 3), random.randn(3, 3), random.randint(3, size=(3, 2))

    def loss():
        def score(row, window):
            return sum(scores[at, window, b] + transitions[a, b] for at, (a, b) in enumerate(pairwise([0, *row])))

        rows = list(product(range(3), repeat=3))
        return sum(np.log(sum(np.exp(score(row, w)) for row in rows)) - score(answers[:, w], w) for w in range(2))

    before = loss()
    for values, gradient in zip((scores, transitions), gradients(scores, np.exp(transitions), answers), strict=True):
        for at in np.ndindex(values.shape):
            values[at] += 1e-6
            assert abs((loss() - before) / 1e-6 - gradient[at]) < 1e-4
            values[at] -= 1e-6


def test_words_with_like_neighbours_never_share_a_class_with_others():
    frames = [("in", "town", "."), ("said", "mayor", "today")]
    classes = word_classes([before, f"{kind}{n}", after] for before, kind, after in frames for n in [*range(600)] * 3)
    towns, mayors = ({classes[f"{kind}{n}"] for n in range(600)} for kind in ("town", "mayor"))
    assert len(towns) < 10
    assert towns.isdisjoint(mayors)
