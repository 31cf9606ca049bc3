"""A nondeterministic automaton. Its nodes are numbers, and a set of nodes is the bits of an integer."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from functools import reduce
from itertools import compress
from operator import getitem, or_
from struct import Struct
from typing import Any

from rulener.language import syntax
from rulener.matching.budget import Budget, Computed


class NodeKind(IntEnum):
    """What a node does, and what its `data` is."""

    ACCEPT = 0
    SPLIT = 1  # goes on to each next node, the first by preference
    GAP = 2  # goes on to the first next node if the rest matches from there, else to the second
    TAG = 3  # notes an event
    ASSERT = 4  # a condition on the position
    LOOK = 5  # (the first node of the body, whether it is negative, how deep look-arounds nest in it)
    TOKEN = 6  # a condition on one token
    SPAN = 7  # (a condition on each token, the hit bit of a match of several tokens)


ACCEPT = 0


def members(nodes: int) -> Iterator[int]:
    while nodes:
        lowest = nodes & -nodes
        yield lowest.bit_length() - 1
        nodes ^= lowest


def as_bits(nodes: Iterable[int]) -> int:
    bits = 0
    for node in nodes:
        bits |= 1 << node
    return bits


class Nfa:
    """Equal nodes are made once, so rules that end alike share their ends."""

    def __init__(self) -> None:
        self.kinds = [NodeKind.ACCEPT]
        self.data: list[Any] = [None]
        self.nexts: list[tuple[int, ...]] = [()]
        self.sources: list[syntax.Node | None] = [None]
        self._known: dict[tuple[NodeKind, Any, tuple[int, ...]], int] = {}

    def add(self, kind: NodeKind, data: Any, nexts: tuple[int, ...], source: syntax.Node | None = None) -> int:
        node = self._known.setdefault((kind, data, nexts), len(self.kinds))
        if node == len(self.kinds):
            self.kinds.append(kind)
            self.data.append(data)
            self.nexts.append(nexts)
            self.sources.append(source)
        return node

    def loop(self, kind: NodeKind, identity: Any, choices: Callable[[int], tuple[int, ...]]) -> int:
        """A node whose `choices` lead back to itself."""
        node = self.add(kind, identity, ())
        if not self.nexts[node]:
            self.nexts[node] = choices(node)
        return node

    def of_kind(self, *kinds: NodeKind) -> list[int]:
        return [node for node, kind in enumerate(self.kinds) if kind in kinds]

    def closure(self, nodes: Iterable[int], links: list[Any], stop: NodeKind) -> int:
        """The nodes that `links` lead to from `nodes`, going on only through kinds before `stop`."""
        found: set[int] = set()
        waiting = [linked for node in nodes for linked in links[node]]
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                if self.kinds[node] < stop:
                    waiting += links[node]
        return as_bits(found)


class Spread:
    """Maps a set of nodes to the union of what `of_nodes` gives for them, remembered for 64 nodes at a time."""

    def __init__(self, node_count: int, of_nodes: Callable[[list[int]], int], budget: Budget) -> None:
        def table(first: int) -> Computed[int, int]:
            return Computed(lambda word: of_nodes([first + n for n in members(word)]), budget, 128 + node_count // 8)

        self._tables = list(map(table, range(0, node_count, 64)))
        self._words = Struct(f"<{len(self._tables)}Q")

    def __call__(self, nodes: int) -> int:
        words = self._words.unpack(nodes.to_bytes(self._words.size, "little"))
        return reduce(or_, map(getitem, compress(self._tables, words), filter(None, words)), 0)
