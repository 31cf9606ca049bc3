"""A nondeterministic automaton. Its nodes are numbers, and a set of nodes is the bits of an integer."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

from rulener.cache import Budget
from rulener.language import syntax
from rulener.matching.automaton.predicates import NEVER, lacks
from rulener.matching.features import NO_END, NO_START

_SLICE, _SLICES = 8, 7  # the bytes of the smallest slice of a set, and how many make a larger one

Lengths = tuple[tuple[int, int], ...]
"""The edges at a position, the longest first: each one's length, and the nodes that take it."""


class NodeKind(IntEnum):
    """What a node does, and what its `data` is."""

    ACCEPT = 0
    SPLIT = 1  # goes on to each next node, the first by preference
    GAP = 2  # goes on to the first next node if the rest matches from there, else to the second
    TAG = 3  # notes an event
    ASSERT = 4  # (a predicate on the position, the bit of a look-around that turns it over or None)
    LOOK = 5  # (the first node of the body, whether it is negative, how deep look-arounds nest in it)
    TOKEN = 6  # (a predicate on one token,)
    SPAN = 7  # (a predicate on each token, the hit bit of a match of several, whether that counts as one token)


# The nodes that every automaton has. The second and third lead to the first, except at a seam.
ACCEPT, MAY_END, MAY_START, DEAD_END = range(4)


def members(nodes: int) -> list[int]:
    found = []
    while nodes:
        highest = nodes.bit_length() - 1
        found.append(highest)
        nodes ^= 1 << highest
    found.reverse()
    return found


def as_bits(nodes: Iterable[int]) -> int:
    bits = 0
    for node in nodes:
        bits |= 1 << node
    return bits


class Nfa:
    """Patterns that run rightwards from a position or, with `behind`, leftwards.

    Equal nodes are made once, so rules that end alike share their ends.
    """

    def __init__(self, behind: bool) -> None:
        self.behind = behind
        self.kinds = [NodeKind.ACCEPT]
        self.data: list[Any] = [None]
        self.nexts: list[tuple[int, ...]] = [()]
        self.sources: list[syntax.Node | None] = [None]
        self.opposite: Nfa | None = None  # has the look-arounds that run the other way
        self.asks_shared = False  # for look-arounds that are answered once for all phases
        self.reports: dict[int, int] = {}  # a look-around's first node -> its bit
        self._known: dict[tuple[NodeKind, Any, tuple[int, ...]], int] = {}
        self.add(NodeKind.ASSERT, (lacks(NO_END), None), (ACCEPT,))
        self.add(NodeKind.ASSERT, (lacks(NO_START), None), (ACCEPT,))
        self.add(NodeKind.TOKEN, (NEVER,), (ACCEPT,))

    def add(self, kind: NodeKind, data: Any, nexts: tuple[int, ...], source: syntax.Node | None = None) -> int:
        node = self._known.setdefault((kind, data, nexts), len(self.kinds))
        return self.append(kind, data, nexts, source) if node == len(self.kinds) else node

    def append(self, kind: NodeKind, data: Any, nexts: tuple[int, ...], source: syntax.Node | None) -> int:
        """A node that is not shared."""
        self.kinds.append(kind)
        self.data.append(data)
        self.nexts.append(nexts)
        self.sources.append(source)
        return len(self.kinds) - 1

    def loop(self, kind: NodeKind, identity: Any, choices: Callable[[int], tuple[int, ...]]) -> int:
        """A node whose `choices` lead back to itself."""
        node = self.add(kind, identity, ())
        if not self.nexts[node]:
            self.nexts[node] = choices(node)
        return node

    def of_kind(self, *kinds: NodeKind) -> list[int]:
        return [node for node, kind in enumerate(self.kinds) if kind in kinds]

    @property
    def passes(self) -> int:
        """How many times a document is read for these patterns."""
        return 1 if self.opposite is None else 1 + self.opposite.passes

    @property
    def answers(self) -> dict[int, int]:
        """For each look-around that another automaton answers, the nodes that ask for it."""
        found: dict[int, int] = {}
        for node in self.of_kind(NodeKind.ASSERT):
            if (look := self.data[node][1]) is not None:
                found[look.bit_length() - 1] = found.get(look.bit_length() - 1, 0) | 1 << node
        return found

    def moves(self, node: int, holding: int, lengths: Lengths) -> list[tuple[int, int]]:
        """Where a node leads, by preference: each next node, and how many tokens are taken on the way.

        `holding` are the nodes whose test passes at this position.
        """
        kind, nexts = self.kinds[node], self.nexts[node]
        if kind is _SPLIT or kind is _TAG:
            return [(following, 0) for following in nexts]
        if kind is _GAP:
            return [(nexts[0] if holding >> nexts[0] & 1 else nexts[1], 0)]
        if kind is _ACCEPT or not holding >> node & 1:
            return []
        if kind is not _TOKEN and kind is not _SPAN:
            return [(nexts[0], 0)]
        by_edges = [(nexts[0], length) for length, nodes in lengths if nodes >> node & 1]
        return by_edges or [(nexts[0], 1)]

    def closure(self, nodes: Iterable[int], links: list[Any], stop: NodeKind) -> set[int]:
        """The nodes that `links` lead to from `nodes`, going on only through kinds before `stop`."""
        found: set[int] = set()
        waiting = [linked for node in nodes for linked in links[node]]
        while waiting:
            if (node := waiting.pop()) not in found:
                found.add(node)
                if self.kinds[node] < stop:
                    waiting += links[node]
        return found

    def ahead(self, node: int) -> set[int]:
        """The nodes that can be met from this one before a token is taken, itself among them."""
        return {node} | self.closure([node], self.nexts, _TOKEN) if self.kinds[node] < _TOKEN else {node}

    def predecessors(self, budget: Budget) -> "Spread":
        """Maps nodes to those that lead to them with no test on the way."""
        earlier: list[list[int]] = [[] for _ in self.kinds]
        for node, nexts in enumerate(self.nexts):
            for following in nexts:
                earlier[following].append(node)
        return Spread(len(earlier), lambda nodes: as_bits(self.closure(nodes, earlier, NodeKind.ASSERT)), budget)


# Looking an enum's member up is slow.
_ACCEPT, _SPLIT, _GAP, _TAG, _, _, _TOKEN, _SPAN = NodeKind


class Spread:
    """Maps a set of nodes to the union of what `of_nodes` gives for them.

    Sets differ in few places, as most rules have nothing to do with each other. So the result is remembered for the
    whole set, for its slices, and for theirs.
    """

    def __init__(
        self, node_count: int, of_nodes: Callable[[list[int]], int], budget: Budget, result_bits: int = 0
    ) -> None:
        self._of_nodes = of_nodes
        self._budget = budget
        self._size = 120 + (node_count + max(node_count, result_bits)) // 7
        self._bytes = -(-node_count // 8)
        self._whole: dict[int, int] = {}
        self._slices: dict[tuple[int, bytes], int] = {}

    def of(self, nodes: int) -> int:
        union = self._whole.get(nodes)
        if union is None:
            union = self._of_slices(nodes.to_bytes(self._bytes, "little"), 0)
            self._budget.store(self._whole, nodes, union, self._size)
        return union

    def _of_slices(self, nodes: bytes, start: int) -> int:
        if len(nodes) <= _SLICE:
            return self._of_nodes([8 * start + node for node in members(int.from_bytes(nodes, "little"))])
        union, size, at = 0, _SLICE, 0
        while size * _SLICES < len(nodes):
            size *= _SLICES
        while at < len(nodes):
            part = nodes[at : at + size]
            if part.strip(b"\0"):
                key = start + at, part
                found = self._slices.get(key)
                if found is None:
                    found = self._of_slices(part, start + at)
                    self._budget.store(self._slices, key, found, self._size)
                union = union | found if union else found
            at += size
        return union
