"""Equivalence classes: the symbols that one automaton cannot tell apart. They keep its tables small."""

from collections import defaultdict

from rulener.cache import Budget
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.bitsets import Spread, as_bits, members
from rulener.matching.automaton.nfa import Nfa, NodeKind
from rulener.matching.automaton.predicates import Predicate


class EquivalenceClass:
    """`passing` are the nodes whose predicate holds, and `alone` those of them that need no edge.

    `variants` are by the look-arounds that match at the token. A common class has a `slot` in the states' lists.
    """

    __slots__ = ("alone", "passing", "slot", "variants", "visits")

    def __init__(self, passing: int, alone: int) -> None:
        self.passing = passing
        self.alone = alone
        self.slot = self.visits = 0
        self.variants: dict[int, EquivalenceClass] | None = None


class PredicateSet:
    """Tests many predicates at once. Each is given with the bits that stand for it in the result.

    Each group that they have is a bit too, and the choices in those groups are a set of their own.
    """

    def __init__(self, predicates: dict[Predicate, int], budget: Budget) -> None:
        self._all = sum(predicates.values())
        barred: dict[int, int] = defaultdict(int)  # by feature, the predicates that fail if it is set
        groups: dict[tuple[int, tuple[Predicate, ...]], int] = defaultdict(int)
        for predicate, own in predicates.items():
            for feature in members(predicate.none):
                barred[feature] |= own
            for group in predicate.groups:
                groups[group] |= own
        by_feature: dict[int, int] = defaultdict(int)  # the groups that hold if it is set
        by_choice: dict[Predicate, int] = defaultdict(int)
        for number, (features, choices) in enumerate(groups):
            for feature in members(features):
                by_feature[feature] |= 1 << number
            for choice in choices:
                by_choice[choice] |= 1 << number
        self._groups = as_bits(range(len(groups)))
        self._barred = Spread(as_bits(barred), barred.__getitem__, budget)
        self._by_feature = Spread(as_bits(by_feature), by_feature.__getitem__, budget)
        self._by_choice = Spread(as_bits(range(len(by_choice))), list(by_choice.values()).__getitem__, budget)
        self._failing = Spread(self._groups, list(groups.values()).__getitem__, budget)
        numbered = {choice: 1 << number for number, choice in enumerate(by_choice)}
        self._choices = PredicateSet(numbered, budget) if numbered else None
        self.read: int = as_bits(barred) | as_bits(by_feature) | (self._choices.read if self._choices else 0)

    def passing(self, features: int) -> int:
        holding = self._by_feature.of(features)
        if self._choices is not None:
            holding |= self._by_choice.of(self._choices.passing(features))
        return self._all ^ (self._barred.of(features) | self._failing.of(self._groups ^ holding))


class EquivalenceClasses:
    """`number` is their place in each symbol's classes."""

    def __init__(self, nfa: Nfa, number: int, budget: Budget) -> None:
        self._number, self._budget = number, budget
        self._asked = as_bits(answers := nfa.answers)
        self._turned = Spread(self._asked, answers.__getitem__, budget)
        self._size = 300 + 2 * nfa.width // 7
        self._alone = as_bits(nfa.of_kind(NodeKind.ASSERT, NodeKind.TOKEN))
        nodes_of: dict[Predicate, int] = defaultdict(int)
        for node in nfa.of_kind(NodeKind.ASSERT, NodeKind.TOKEN, NodeKind.SPAN):
            nodes_of[nfa.data[node][0]] |= 1 << node
        self._tests = PredicateSet(nodes_of, budget)
        self._by_features: dict[int, EquivalenceClass] = {}
        self._by_nodes: dict[int, EquivalenceClass] = {}

    def of(self, symbol: Symbol) -> EquivalenceClass:
        found: EquivalenceClass | None = symbol.classes[self._number]
        if found is None:
            plain = symbol.plain
            found = self._of_features(symbol.features) if plain is None else self._variant(self.of(plain), symbol.looks)
            symbol.classes[self._number] = found
        return found

    def _of_features(self, features: int) -> EquivalenceClass:
        features &= self._tests.read
        found = self._by_features.get(features)
        if found is None:
            found = self._shared(self._tests.passing(features))
            self._budget.store(self._by_features, features, found, 40 + features.bit_length() // 7)
        return found

    def _variant(self, plain: EquivalenceClass, looks: int) -> EquivalenceClass:
        """A class has the answers for a token where no look-around matches, so those that do match turn them over."""
        asked = looks & self._asked
        if not asked:
            return plain
        if plain.variants is None:
            plain.variants = {}
        found = plain.variants.get(asked)
        if found is None:
            found = self._shared(plain.passing ^ self._turned.of(asked))
            self._budget.store(plain.variants, asked, found, 0)
        return found

    def _shared(self, passing: int) -> EquivalenceClass:
        found = self._by_nodes.get(passing)
        if found is None:
            found = EquivalenceClass(passing, passing & self._alone)
            self._budget.store(self._by_nodes, passing, found, self._size)
        return found
