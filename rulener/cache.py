"""Bounded memory for the results of pure functions. Whatever is forgotten can be worked out again."""

from collections.abc import Callable
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

LONGEST_CACHED_TEXT = 200
LINK_BYTES = 100


class Cache(dict[K, V]):
    """`cache[key]` is `compute(key)`.

    When `limit` keys have been asked for, they become the older generation. Those that are asked for again move back,
    so the common ones are never lost.
    """

    __slots__ = ("compute", "limit", "older")

    def __init__(self, compute: Callable[[K], V], limit: int = 50_000) -> None:
        self.compute, self.limit = compute, limit
        self.older: dict[K, V] = {}

    def __missing__(self, key: K) -> V:
        value = self.older.pop(key, None) if self.older else None
        if value is None:
            value = self.compute(key)
        if len(self) >= self.limit:
            self.older = self.copy()
            self.clear()
        if not isinstance(key, str) or len(key) <= LONGEST_CACHED_TEXT:
            self[key] = value
        return value


class Budget:
    """One bound on tables whose entries point at each other, as an automaton's states do.

    Past the bound it takes back the newer half of the entries. Older ones cannot point at those, and are the more
    common, as they were met first.
    """

    __slots__ = ("most_bytes", "newer", "spent")

    def __init__(self, most_bytes: int = 160_000_000) -> None:
        self.most_bytes = most_bytes
        self.spent = 0
        self.newer: list[tuple[dict[Any, Any], Any]] = []

    def store(self, table: dict[Any, Any], key: Any, value: Any, size: int) -> None:
        if self.spent > self.most_bytes:
            self._take_back()
        self.spent += size + LINK_BYTES
        if 2 * self.spent > self.most_bytes:
            self.newer.append((table, key))
        table[key] = value

    def _take_back(self) -> None:
        newer, self.newer, self.spent = self.newer, [], self.most_bytes // 2
        for table, key in newer:
            table.pop(key, None)
