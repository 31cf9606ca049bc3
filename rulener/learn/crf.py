"""A linear-chain CRF. Tagging only adds up its weights, and needs no extra."""

from collections.abc import Sequence
from typing import Any

from rulener.learn.storage import field, require
from rulener.learn.tags import NAT, Packed, TagSet

HEAVIEST = 50 * NAT


class Crf:
    def __init__(self, plain: Any, labels: Sequence[str]) -> None:
        self.tags = TagSet(labels, field(plain, "marks_ends", bool))
        size = len(self.tags)
        transitions = field(plain, "transitions", list[list[int]])
        features = field(plain, "features", list[str])
        tags, weights = field(plain, "tags", list[int]), field(plain, "weights", list[int])
        require([*map(len, transitions)] == [size] * size, "the transitions do not fit the labels")
        require(
            all(max(map(abs, row), default=0) <= HEAVIEST for row in (weights, *transitions)), "a weight is too large"
        )
        require(set(tags) <= set(range(size)), "a weight is for an unknown tag")
        self.transitions: list[list[int]] | None = transitions
        self._weights: dict[str, Packed] = dict.fromkeys(features, 0)
        for feature, tag, weight in zip(features, tags, weights, strict=True):
            self._weights[feature] += weight << 32 * tag

    def encode(self, features: list[str]) -> Packed:
        total, weights = 0, self._weights
        for feature in features:
            weight = weights.get(feature)
            if weight is not None:
                total = total + weight if total else weight
        return total

    def scores(self, encoded: Packed) -> Packed:
        return encoded
