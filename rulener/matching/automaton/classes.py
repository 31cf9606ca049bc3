"""Equivalence classes: the symbols that one automaton cannot tell apart. They keep its tables small."""

from collections import defaultdict
from functools import partial
from itertools import count

from rulener.cache import Budget
from rulener.matching.automaton.nfa import Nfa, NodeKind, Spread, as_bits, members
from rulener.matching.automaton.predicates import Predicate, bits_read, holds

SLOTS = 48


class EquivalenceClass:
    """`passing` are the nodes whose predicate holds. `variants` are by the look-arounds that match at the token.

    The classes that were met first, which are the common ones, have a `slot` in the states' lists. The others have 0.
    """

    __slots__ = ("passing", "slot", "variants")

    def __init__(self, passing: int) -> None:
        self.passing = passing
        self.slot = 0
        self.variants: dict[int, EquivalenceClass] = {}


class PredicateSet:
    """Tests the predicates of all nodes at once. Each group that they have is a bit, which many features can set."""

    def __init__(self, predicates: list[tuple[Predicate, int]], node_count: int, budget: Budget) -> None:
        nodes_of: dict[Predicate, int] = defaultdict(int)
        for predicate, node in predicates:
            nodes_of[predicate] |= 1 << node
        self._all, self.read = sum(nodes_of.values()), 0
        self._barred: dict[int, int] = {}  # the nodes that fail if a feature is set
        groups: dict[tuple[int, tuple[Predicate, ...]], int] = defaultdict(int)
        for predicate, nodes in nodes_of.items():
            self.read |= bits_read(predicate)
            for feature in members(predicate.none):
                self._barred[feature] = self._barred.get(feature, 0) | nodes
            for group in predicate.groups:
                groups[group] |= nodes
        self._groups = as_bits(range(len(groups)))
        self._by_feature: dict[int, int] = {}  # the groups that hold if a feature is set
        self._by_absence: dict[int, int] = {}  # those that hold if none of some features is
        self._others: dict[int, list[Predicate]] = {}  # for a group, its choices that are neither
        for number, (bits, choices) in enumerate(groups):
            for feature in members(bits):
                self._by_feature[feature] = self._by_feature.get(feature, 0) | 1 << number
            for choice in choices:
                if choice.groups:
                    self._others.setdefault(number, []).append(choice)
                else:
                    self._by_absence[choice.none] = self._by_absence.get(choice.none, 0) | 1 << number
        self._with_others, self._nodes = as_bits(self._others), list(groups.values())
        self._failing = Spread(self._groups.bit_length(), partial(_union, self._nodes), budget, node_count)

    def passing(self, features: int) -> int:
        holding = failed = 0
        for feature in members(features):
            if (groups := self._by_feature.get(feature)) is not None:
                holding |= groups
            if (nodes := self._barred.get(feature)) is not None:
                failed |= nodes
        for absent, groups in self._by_absence.items():
            if not features & absent:
                holding |= groups
        failing = self._groups ^ holding
        undecided = failing & self._with_others
        passing = self._all ^ (failed | self._failing.of(failing ^ undecided))
        for group in members(undecided):
            nodes = passing & self._nodes[group]
            if nodes and not any([holds(choice, features) for choice in self._others[group]]):
                passing ^= nodes
        return passing


def _union(sets: list[int], numbers: list[int]) -> int:
    union = 0
    for number in numbers:
        union |= sets[number]
    return union


class EquivalenceClasses:
    def __init__(self, nfa: Nfa, budget: Budget) -> None:
        self._answers, self._budget = nfa.answers, budget
        self._asked = as_bits(self._answers)
        self._size = 300 + len(nfa.kinds) // 7
        self._tests = PredicateSet(
            [(nfa.data[node][0], node) for node in nfa.of_kind(NodeKind.ASSERT, NodeKind.TOKEN, NodeKind.SPAN)],
            len(nfa.kinds),
            budget,
        )
        self._slots = count(1)
        self._by_features: dict[int, EquivalenceClass] = {}
        self._by_nodes: dict[int, EquivalenceClass] = {}

    def of(self, features: int) -> EquivalenceClass:
        features &= self._tests.read
        found = self._by_features.get(features)
        if found is None:
            found = self._shared(self._tests.passing(features))
            self._budget.store(self._by_features, features, found, 40 + features.bit_length() // 7)
        return found

    def variant(self, plain: EquivalenceClass, looks: int) -> EquivalenceClass:
        """A class has the answers for a token where no look-around matches, so those that do match turn them over."""
        asked = looks & self._asked
        found = plain.variants.get(asked) if asked else plain
        if found is None:
            passing = plain.passing
            for look in members(asked):
                passing ^= self._answers[look]
            found = self._shared(passing)
            self._budget.store(plain.variants, asked, found, 0)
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
