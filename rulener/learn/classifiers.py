"""A tree, a network, an SVM and their vote, run from plain arrays. Each judges one token by which features it has."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rulener.learn.storage import Parts, field, require
from rulener.learn.tags import NAT, Packed, TagSet, pack

Array = NDArray[Any]
Arrays = dict[str, Array]
_TYPES = {"f": "<f4", "i": "<i4", "u": "u1"}
_LEAST_CHANCE = 1e-6
_SVM_SHARPNESS = 3


def stored(arrays: Arrays) -> tuple[dict[str, list[int]], Parts]:
    """The arrays' shapes, and their bytes under names that end in the kind of number."""
    named = {f"{name}.{array.dtype.kind}": array for name, array in arrays.items()}
    data = {name: array.astype(_TYPES[name[-1]]).tobytes() for name, array in named.items()}
    return {name: list(array.shape) for name, array in named.items()}, data


class _Reader:
    def __init__(self, shapes: dict[str, list[int]], parts: Parts) -> None:
        self.shapes, self.parts = shapes, parts

    def __call__(self, name: str, *shape: int | None) -> Array:
        """An array that must have this shape, where None is any length but 0."""
        array = np.frombuffer(self.parts[name], _TYPES[name[-1]]).reshape(self.shapes[name])
        fits = array.size and all(wanted in (None, got) for wanted, got in zip(shape, array.shape, strict=True))
        require(fits and (np.abs(array) < 1e8).all(), f"{name} has the wrong shape or values")
        return array


def _softmax(scores: Array) -> Array:
    chances: Array = np.exp(scores.astype(float) - scores.max())
    return chances / float(chances.sum())


class Tree:
    def __init__(self, read: _Reader, features: int, classes: int) -> None:
        self._leaves = read("tree.chances.f", None, classes)
        nodes = len(self._leaves)
        self._nodes: list[list[int]] = read("tree.nodes.i", nodes, 3).tolist()
        for node, (feature, absent, present) in enumerate(self._nodes):
            require(feature < 0 or (node < absent < nodes and node < present < nodes), "the tree is no tree")

    def chances(self, columns: list[int]) -> Array:
        has, node = set(columns), 0
        while (test := self._nodes[node])[0] >= 0:
            node = test[1 + (test[0] in has)]
        chances: Array = self._leaves[node]
        return chances


class Network:
    def __init__(self, read: _Reader, features: int, classes: int) -> None:
        self._inner = read("mlp.inner.f", features, None)
        hidden = self._inner.shape[1]
        self._inner_bias = read("mlp.inner_bias.f", hidden)
        self._outer, self._outer_bias = read("mlp.outer.f", hidden, classes), read("mlp.outer_bias.f", classes)

    def chances(self, columns: list[int]) -> Array:
        hidden = np.maximum(self._inner[columns].sum(axis=0) + self._inner_bias, 0)
        return _softmax(hidden @ self._outer + self._outer_bias)


class Svm:
    """One class against another, with the kernel (1 + cosine) cubed, laid out as libsvm has it."""

    def __init__(self, read: _Reader, features: int, classes: int) -> None:
        self._support = read("svm.support.u", features, None)
        vectors = self._support.shape[1]
        self._weights = read("svm.weights.f", classes - 1, vectors)
        self._bias = read("svm.bias.f", classes * (classes - 1) // 2)
        self._firsts = read("svm.firsts.i", classes)
        require(((self._firsts >= 0) & (self._firsts < vectors)).all(), "a class has no support vectors")
        self._lengths = np.sqrt(np.maximum(self._support.sum(axis=0), 1), dtype="f4")
        self._pairs = np.triu_indices(classes, 1)

    def margins(self, columns: list[int]) -> Array:
        """For each pair of classes, how far the first is ahead."""
        shared = self._support[columns].sum(axis=0, dtype="u2")
        kernel = 1 + shared / (self._lengths * max(len(columns), 1) ** 0.5)
        by_class = np.add.reduceat(self._weights * (kernel * kernel * kernel), self._firsts, axis=1)
        first, second = self._pairs
        margins: Array = by_class[second - 1, first] + by_class[first, second] + self._bias
        return margins

    def chances(self, columns: list[int]) -> Array:
        ahead = np.full((len(self._firsts),) * 2, np.inf)
        ahead[self._pairs] = margins = self.margins(columns)
        ahead.T[self._pairs] = -margins
        return _softmax(_SVM_SHARPNESS * ahead.min(axis=1))


class Vote:
    """Two of three, the network breaking ties."""

    def __init__(self, read: _Reader, features: int, classes: int) -> None:
        self._voters = Tree(read, features, classes), Network(read, features, classes), Svm(read, features, classes)

    def chances(self, columns: list[int]) -> Array:
        return vote(*(voter.chances(columns) for voter in self._voters))


def vote(tree: Array, network: Array, svm: Array) -> Array:
    """The winner gets half of the chance, and the rest is shared as the three would share it."""
    winner = tree.argmax() if tree.argmax() == svm.argmax() else network.argmax()
    chances: Array = (tree + network + svm) / 6
    chances[winner] += 0.5
    return chances


_KINDS: dict[str, type[Tree | Network | Svm | Vote]] = {"tree": Tree, "mlp": Network, "svm": Svm, "vote": Vote}


class Classifier:
    def __init__(self, learner: str, plain: Any, labels: Sequence[str], parts: Parts) -> None:
        self.tags = TagSet(labels, marks_ends=False)
        self.transitions: list[list[int]] | None = None
        features, self._classes = field(plain, "features", list[str]), field(plain, "classes", list[int])
        require(self._classes == sorted(set(self._classes) & set(range(len(self.tags)))), "a class is no tag")
        self._columns = {feature: column for column, feature in enumerate(features)}
        read = _Reader(field(plain, "shapes", dict[str, list[int]]), parts)
        self.judge = _KINDS[learner](read, len(features), len(self._classes))

    def encode(self, features: Iterable[str]) -> list[int]:
        return [self._columns[feature] for feature in features if feature in self._columns]

    def scores(self, columns: list[int]) -> Packed:
        chances = np.zeros(len(self.tags))
        chances[self._classes] = self.judge.chances(sorted(set(columns)))
        return pack(enumerate((NAT * np.log(np.fmax(chances, _LEAST_CHANCE))).astype(int).tolist()))
