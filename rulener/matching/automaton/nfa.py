"""A nondeterministic automaton. Its nodes are numbers, and a set of nodes is the bits of an integer."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

from rulener.cache import Budget
from rulener.language import syntax
from rulener.matching.automaton.bitsets import Spread, as_bits
from rulener.matching.automaton.predicates import NEVER, lacks
from rulener.matching.features import NO_END, NO_START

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
        self.reports: dict[int, int] = {}  # a look-around's first node -> its bit
        self.width = 0  # the nodes that can be in a set, once they are numbered for that
        self._known: dict[tuple[NodeKind, Any, tuple[int, ...]], int] = {}
        self._by_kind: list[list[int]] = [[ACCEPT], *[[] for _ in range(len(NodeKind) - 1)]]
        self.add(NodeKind.ASSERT, (lacks(NO_END), None), (ACCEPT,))
        self.add(NodeKind.ASSERT, (lacks(NO_START), None), (ACCEPT,))
        self.add(NodeKind.TOKEN, (NEVER,), (ACCEPT,))

    def add(self, kind: NodeKind, data: Any, nexts: tuple[int, ...], source: syntax.Node | None = None) -> int:
        node = self._known.setdefault((kind, data, nexts), len(self.kinds))
        return self.append(kind, data, nexts, source) if node == len(self.kinds) else node

    def append(self, kind: NodeKind, data: Any, nexts: tuple[int, ...], source: syntax.Node | None) -> int:
        """A node that is not shared."""
        self._by_kind[kind].append(len(self.kinds))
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

    def reorder(self, order: list[int], new: list[int], width: int) -> None:
        """Move the nodes, which `order` has by their new number and `new` by their old. No more can be added."""
        self.kinds, self.data = [self.kinds[node] for node in order], [self.data[node] for node in order]
        self.nexts = [tuple([new[following] for following in self.nexts[node]]) for node in order]
        self.sources = [self.sources[node] for node in order]
        self.width, self._known, self._by_kind = width, {}, [[] for _ in NodeKind]
        for node, kind in enumerate(self.kinds):
            self._by_kind[kind].append(node)

    def of_kind(self, *kinds: NodeKind) -> list[int]:
        return [node for kind in kinds for node in self._by_kind[kind]]

    def as_set(self, nodes: Iterable[int]) -> int:
        width = self.width
        return as_bits([node for node in nodes if node < width])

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

    def moves(self, node: int, holding: set[int], lengths: Lengths) -> list[tuple[int, int]]:
        """Where a node leads, by preference: each next node, and how many tokens are taken on the way.

        `holding` are the nodes whose test passes at this position.
        """
        kind, nexts = self.kinds[node], self.nexts[node]
        if kind is _SPLIT or kind is _TAG:
            return [(following, 0) for following in nexts]
        if kind is _GAP:
            return [(nexts[0] if nexts[0] in holding else nexts[1], 0)]
        if kind is _ACCEPT or node not in holding:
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

    def predecessors(self, budget: Budget) -> Spread:
        """Maps nodes to those that lead to them with no test on the way."""
        earlier: list[list[int]] = [[] for _ in self.kinds]
        for node, nexts in enumerate(self.nexts):
            for following in nexts:
                earlier[following].append(node)
        return Spread((1 << self.width) - 1, lambda node: self.as_set(self.closure([node], earlier, _ASSERT)), budget)


# Looking an enum's member up is slow.
_ACCEPT, _SPLIT, _GAP, _TAG, _ASSERT, _, _TOKEN, _SPAN = NodeKind
