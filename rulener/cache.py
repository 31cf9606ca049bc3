"""Bounded memory for the results of pure functions. Whatever is forgotten can be worked out again."""

from collections.abc import Callable
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

LONGEST_CACHED_TEXT = 200
LINK_BYTES = 100


class Generations:
    """Bounds a table. When `limit` keys have been put in, they become the older generation.

    Those that are asked for again move back, so the common ones are never lost.
    """

    __slots__ = ("limit", "older")

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.older: dict[Any, Any] = {}

    def recalled(self, key: Any) -> Any:
        return self.older.pop(key, None) if self.older else None

    def keep(self, table: Any, key: Any, value: Any) -> None:
        if len(table) >= self.limit:
            self.older = table.copy()
            table.clear()
        if not isinstance(key, str) or len(key) <= LONGEST_CACHED_TEXT:
            table[key] = value


class Cache(dict[K, V]):
    """`cache[key]` is `compute(key)`."""

    __slots__ = ("compute", "generations")

    def __init__(self, compute: Callable[[K], V], limit: int = 50_000) -> None:
        self.compute, self.generations = compute, Generations(limit)

    def __missing__(self, key: K) -> V:
        value: V | None = self.generations.recalled(key)
        if value is None:
            value = self.compute(key)
        self.generations.keep(self, key, value)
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
        self.newer: list[Any] = []  # tables and keys in turn; pairs would be more for the garbage collector to walk

    def store(self, table: dict[Any, Any], key: Any, value: Any, size: int) -> None:
        if self.spent > self.most_bytes:
            self._take_back()
        self.spent += size + LINK_BYTES
        if 2 * self.spent > self.most_bytes:
            self.newer.append(table)
            self.newer.append(key)
        table[key] = value

    def has_room(self, size: int) -> bool:
        """Spends on something that is never taken back, if the older half can take it."""
        if 2 * (self.spent + size) > self.most_bytes:
            return False
        self.spent += size
        return True

    def _take_back(self) -> None:
        newer, self.newer, self.spent = self.newer, [], self.most_bytes // 2
        for table, key in zip(newer[::2], newer[1::2], strict=True):
            table.pop(key, None)
