"""Equivalence classes: the symbols that one automaton cannot tell apart. They keep its tables small."""

from collections import defaultdict
from itertools import count

from rulener.cache import Budget
from rulener.matching.automaton.nfa import Nfa, NodeKind, members
from rulener.matching.automaton.predicates import Predicate, anchor, bits_read, holds

SLOTS = 48

Check = tuple[Predicate, int]


class EquivalenceClass:
    """`passing` are the nodes whose predicate holds. `variants` are by the look-arounds that match at the token.

    The classes that were met first, which are the common ones, have a `slot` in the states' lists. The others have 0.
    """

    __slots__ = ("passing", "slot", "variants")

    def __init__(self, passing: int) -> None:
        self.passing = passing
        self.slot = 0
        self.variants: dict[int, EquivalenceClass] = {}


class EquivalenceClasses:
    def __init__(self, nfa: Nfa, answers: list[int], budget: Budget) -> None:
        """`answers` has the nodes that ask for each look-around of the opposite pass."""
        self._answers, self._budget = answers, budget
        self._size = 300 + len(nfa.kinds) // 7
        nodes_by_predicate: dict[Predicate, int] = defaultdict(int)
        for node in nfa.of_kind(NodeKind.ASSERT, NodeKind.TOKEN, NodeKind.SPAN):
            nodes_by_predicate[nfa.data[node][0]] |= 1 << node
        self._read = self._anchors = 0
        self._always: list[Check] = []
        self._anchored: dict[int, list[Check]] = defaultdict(list)
        for predicate, nodes in nodes_by_predicate.items():
            self._read |= bits_read(predicate)
            needed = anchor(predicate)
            if needed is None:
                self._always.append((predicate, nodes))
                continue
            self._anchors |= needed
            for feature in members(needed):
                self._anchored[feature].append((predicate, nodes))
        self._slots = count(1)
        self._by_features: dict[int, EquivalenceClass] = {}
        self._by_nodes: dict[int, EquivalenceClass] = {}

    def of(self, features: int) -> EquivalenceClass:
        features &= self._read
        found = self._by_features.get(features)
        if found is None:
            passing = _passing(self._always, features, 0)
            for feature in members(features & self._anchors):
                passing = _passing(self._anchored[feature], features, passing)
            found = self._shared(passing)
            self._budget.store(self._by_features, features, found, 40 + features.bit_length() // 7)
        return found

    def variant(self, plain: EquivalenceClass, looks: int) -> EquivalenceClass:
        """A class has the answers for a token where no look-around matches, so those that do match turn them over."""
        passing = plain.passing
        for look in members(looks):
            passing ^= self._answers[look]
        found = self._shared(passing)
        self._budget.store(plain.variants, looks, found, 0)
        return found

    def _shared(self, passing: int) -> EquivalenceClass:
        found = self._by_nodes.get(passing)
        if found is None:
            found = EquivalenceClass(passing)
            slot = next(self._slots)
            found.slot = slot if slot < SLOTS else 0
            self._budget.store(self._by_nodes, passing, found, self._size)
        return found


def _passing(checks: list[Check], features: int, passing: int) -> int:
    for predicate, nodes in checks:
        if holds(predicate, features):
            passing |= nodes
    return passing
