"""One bound on the memory of all the tables that an engine builds while it runs."""

from collections.abc import Callable
from typing import Any, TypeVar

K = TypeVar("K")
V = TypeVar("V")

ENTRY_BYTES = 64


class Budget:
    """Empties every table once they have grown too large together. Each entry can be worked out again."""

    def __init__(self, most_bytes: int = 96_000_000) -> None:
        self.most_bytes = most_bytes
        self.spent = 0
        self.tables: list[dict[Any, Any]] = []

    def store(self, table: dict[K, V], key: K, value: V, size: int = ENTRY_BYTES) -> V:
        if self.spent > self.most_bytes:
            full, self.tables, self.spent = self.tables, [], 0
            for old in full:
                old.clear()
        if not table:
            self.tables.append(table)
            self.spent += 4 * ENTRY_BYTES
        self.spent += size
        table[key] = value
        return value


class IdentityDict(dict[K, V]):
    """A dict that is its own identity, so that it can be a key of another."""

    __slots__ = ()
    __hash__ = object.__hash__  # type: ignore[assignment]
    __eq__ = object.__eq__
    __ne__ = object.__ne__


class Computed(dict[K, V]):
    """`table[key]` is `compute(key)`, kept at `size` bytes an entry while the budget lasts."""

    __slots__ = ("budget", "compute", "size")

    def __init__(self, compute: Callable[[K], V], budget: Budget, size: int) -> None:
        self.compute, self.budget, self.size = compute, budget, size

    def __missing__(self, key: K) -> V:
        size = self.size + 4 * len(key) if isinstance(key, str) else self.size
        return self.budget.store(self, key, self.compute(key), size)
