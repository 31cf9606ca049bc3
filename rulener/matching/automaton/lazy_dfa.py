"""The lazy deterministic automaton.

It reads a document against the direction of its patterns, so the state at each position holds exactly the nodes from
which a match can be finished there. States are built the first time that they are needed; after that a scan runs no
Python.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import accumulate
from operator import attrgetter
from typing import Any

from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.classes import EquivalenceClass, EquivalenceClasses, Lengths
from rulener.matching.automaton.compiler import Compiler
from rulener.matching.automaton.nfa import ACCEPT, NodeKind, Spread, as_bits, members
from rulener.matching.budget import Budget, Computed, IdentityDict

Underway = tuple[tuple[int, int, int], ...]
"""Longer matches that the scan is inside: their length, the tokens still to come, and their SPAN nodes."""

_StateKey = tuple[int, Lengths, int, Underway]

_look_up: Any = dict.__getitem__
_outcome = attrgetter("outcome")


class State(IdentityDict[EquivalenceClass, "State"]):
    """`state[verdict]` is the next state. `outcome` is what the scan is for, and false at most positions.

    `reach` has the nodes from which a match can be finished here, and `lengths` the SPAN nodes among them.
    `carried` and `underway` are what the next token needs.
    """

    __slots__ = ("carried", "lengths", "outcome", "reach", "scanner", "underway")

    def __init__(self, scanner: "LazyDfa", reach: int, lengths: Lengths, carried: int, underway: Underway) -> None:
        self.scanner, self.reach, self.lengths, self.carried, self.underway = scanner, reach, lengths, carried, underway
        self.outcome: Any = scanner.outcome_of(self)

    def __missing__(self, verdict: EquivalenceClass) -> "State":
        scanner = self.scanner
        return scanner.budget.store(self, verdict, scanner.successor(self, *verdict))


class LazyDfa:
    def __init__(self, builder: Compiler, budget: Budget, outcome_of: Callable[[State], Any] | None = None) -> None:
        graph = builder.graph
        self.behind, self.budget = builder.behind, budget
        self.outcome_of = outcome_of or self._reported
        self.opposite = LazyDfa(builder.opposite, budget) if builder.looks_the_other_way else None
        self.verdicts = EquivalenceClasses(graph, builder.behind, budget)
        self.set_size = 200 + len(graph.kinds) // 8
        self.assertions = as_bits(graph.of_kind(NodeKind.ASSERT))
        self._tokens = as_bits(graph.of_kind(NodeKind.TOKEN))
        self._consumers = self._tokens | as_bits(graph.of_kind(NodeKind.SPAN))
        self._free = as_bits(graph.of_kind(NodeKind.SPLIT, NodeKind.GAP, NodeKind.TAG))
        self._reports, self._reporters = builder.reports, as_bits(builder.reports)
        earlier: list[list[int]] = [[] for _ in graph.kinds]
        for node, nexts in enumerate(graph.nexts):
            for following in nexts:
                earlier[following].append(node)
        self._before = Spread(len(earlier), lambda nodes: graph.closure(nodes, earlier, NodeKind.ASSERT), budget)
        self._prepare_looks(builder)
        self._closed = Computed(self._close, budget, 4 * self.set_size)
        self._states = Computed[_StateKey, State](lambda key: State(self, *key), budget, 2 * self.set_size)
        self._plain_states = Computed(self._plain_state, budget, self.set_size)

    def _prepare_looks(self, builder: Compiler) -> None:
        graph = builder.graph
        looks_of_body: dict[int, list[int]] = defaultdict(list)
        by_depth: dict[int, int] = defaultdict(int)
        self._negative = 0
        for node in graph.of_kind(NodeKind.LOOK):
            body, negative, depth = graph.data[node]
            looks_of_body[body].append(node)
            by_depth[depth] |= 1 << node
            self._negative |= negative << node
        self._looks = [by_depth[depth] for depth in sorted(by_depth)]
        self._bodies = as_bits(looks_of_body)
        self._looks_matched = Computed[int, int](
            lambda bodies: as_bits(look for body in members(bodies) for look in looks_of_body[body]),
            self.budget,
            2 * self.set_size,
        )

    def with_looks(self, symbols: list[Symbol]) -> list[Symbol]:
        """The symbols, with the answers of the look-arounds that run the other way."""
        if self.opposite is None:
            return symbols
        states = self.opposite.scan(self.opposite.with_looks(symbols))
        return list(map(_look_up, symbols, map(_outcome, states)))

    def scan(self, symbols: list[Symbol]) -> list[State]:
        """The state at the position before each symbol."""
        start: Any = self._states[0, (), 0, ()]
        verdicts = map(self.verdicts.__getitem__, symbols if self.behind else reversed(symbols))
        states = list(accumulate(verdicts, _look_up, initial=start))
        del states[0]
        if not self.behind:
            states.reverse()
        return states

    def successor(self, state: State, passing: int, lengths: Lengths) -> State:
        holding = passing & self.assertions
        if self.behind:  # A position's features are on the token to its right, which this scan has not taken yet.
            reach, wanted = self._closed[state.carried | holding]
            taken, _, underway = self._take(wanted, state.underway, passing, lengths)
            return self._states[reach & self._reporters, (), taken, underway]
        if not (lengths or state.underway):
            return self._plain_states[state.carried & passing & self._tokens | holding]
        taken, finished, underway = self._take(state.carried, state.underway, passing, lengths)
        reach, wanted = self._closed[taken | holding]
        return self._states[reach, finished, wanted, underway]

    def _plain_state(self, passed: int) -> State:
        reach, wanted = self._close(passed)
        return self._states[reach, (), wanted, ()]

    def _take(self, wanted: int, underway: Underway, passing: int, lengths: Lengths) -> tuple[int, Lengths, Underway]:
        """Read one token: the nodes that it completes, the longer matches among them, and those that go on."""
        taken = wanted & passing & self._tokens
        if not (underway or lengths):
            return taken, (), ()
        finished, going_on = [], []
        for length, left, spans in (*underway, *((length, length, spans & wanted) for length, spans in lengths)):
            if not (spans := spans & passing):
                continue
            if left > 1:
                going_on.append((length, left - 1, spans))
            else:
                finished.append((length, spans))
                taken |= spans
        return taken, tuple(sorted(finished, reverse=True)), tuple(going_on)

    def _close(self, passed: int) -> tuple[int, int]:
        """From the nodes that took a token and the assertions that hold: all the nodes that reach the former or the
        end without a token, and the nodes that lead to those by one.
        """
        holding = passed & self.assertions
        reach = passed ^ holding | 1 << ACCEPT
        front = self._before(reach)
        for looks in (*self._looks, 0):
            while opened := front & holding & ~reach:
                reach |= opened
                front |= self._before(opened)
            reach |= front & self._free
            if looks:
                holding |= (self._looks_matched[reach & self._bodies] ^ self._negative) & looks
        return reach, front & self._consumers

    def _reported(self, state: State) -> int:
        features = 0
        for body in members(state.reach & self._reporters):
            features |= self._reports[body]
        return features
