"""Which nodes of an automaton a symbol satisfies."""

from collections import defaultdict
from collections.abc import Callable

from rulener.matching.automaton import predicates
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.nfa import Nfa, NodeKind, members
from rulener.matching.budget import Budget, Computed

Lengths = tuple[tuple[int, int], ...]
"""Numbers of tokens, the largest first, each with the SPAN nodes that have a match that long."""

Check = tuple[Callable[[int], bool], int]


class EquivalenceClass(tuple[int, Lengths]):
    """The nodes whose condition holds at a token, and the longer matches that a scan enters there."""

    __slots__ = ()
    __hash__ = object.__hash__
    __eq__ = object.__eq__


class EquivalenceClasses(dict[Symbol, EquivalenceClass]):
    """Symbols that one automaton cannot tell apart share their verdict, which keeps its tables small."""

    def __init__(self, graph: Nfa, behind: bool, budget: Budget) -> None:
        self._behind, self._budget = behind, budget
        self._span_nodes: dict[int, int] = defaultdict(int)
        self._span_hits = self._read = self._anchors = 0
        nodes_by_condition: dict[predicates.Predicate, int] = defaultdict(int)
        for node in graph.of_kind(NodeKind.ASSERT, NodeKind.TOKEN):
            nodes_by_condition[graph.data[node]] |= 1 << node
        for node in graph.of_kind(NodeKind.SPAN):
            condition, hit = graph.data[node]
            nodes_by_condition[condition] |= 1 << node
            self._span_nodes[hit.bit_length() - 1] |= 1 << node
            self._span_hits |= hit
        self._always: list[Check] = []
        self._anchored: dict[int, list[Check]] = defaultdict(list)
        for condition, nodes in nodes_by_condition.items():
            self._read |= predicates.bits_read(condition)
            check, anchor = (predicates.checker(condition), nodes), predicates.anchor(condition)
            if anchor is None:
                self._always.append(check)
                continue
            self._anchors |= anchor
            for feature in members(anchor):
                self._anchored[feature].append(check)
        self._shared = Computed[tuple[int, Lengths], EquivalenceClass](EquivalenceClass, budget, 300)
        self._passing = Computed(self._nodes_passing, budget, 200 + len(graph.kinds) // 8)

    def __missing__(self, symbol: Symbol) -> EquivalenceClass:
        lengths: dict[int, int] = {}
        for length, hits in symbol.starting if self._behind else symbol.ending:
            for hit in members(hits & self._span_hits):
                lengths[length] = lengths.get(length, 0) | self._span_nodes[hit]
        verdict = self._passing[symbol.features & self._read], tuple(sorted(lengths.items(), reverse=True))
        return self._budget.store(self, symbol, self._shared[verdict])

    def _nodes_passing(self, features: int) -> int:
        passing = 0
        for checks in (self._always, *map(self._anchored.__getitem__, members(features & self._anchors))):
            for holds, nodes in checks:
                if holds(features):
                    passing |= nodes
        return passing
