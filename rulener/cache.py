"""A bounded cache that C code can read without calling Python."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

LONGEST_CACHED_TEXT = 200


class Cache(dict[K, V]):
    """`memo[key]` is `compute(key)`. It starts afresh when full, so `compute` must be a pure function."""

    __slots__ = ("compute", "limit")

    def __init__(self, compute: Callable[[K], V], limit: int = 100_000) -> None:
        self.compute, self.limit = compute, limit

    def __missing__(self, key: K) -> V:
        value = self.compute(key)
        if len(self) >= self.limit:
            self.clear()
        if not isinstance(key, str) or len(key) <= LONGEST_CACHED_TEXT:
            self[key] = value
        return value
