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

from rulener.matching.budget import Budget, Computed, Table
from rulener.matching.builder import Builder
from rulener.matching.graph import ACCEPT, Kind, Spread, as_bits, members
from rulener.matching.symbols import Symbol
from rulener.matching.verdicts import Lengths, Verdicts

Underway = tuple[tuple[int, int, int], ...]
"""Longer matches that the scan is inside: their length, the tokens still to come, and their SPAN nodes."""

_look_up: Any = dict.__getitem__
_outcome = attrgetter("outcome")


class Carry(dict[tuple[int, Lengths], "State"]):
    """What a state hands on to the next position. States that agree on it share the work on their successors."""

    __slots__ = ("nodes", "relevant", "scanner", "underway")

    def __init__(self, scanner: "Scanner", nodes: int, underway: Underway) -> None:
        self.scanner, self.nodes, self.underway = scanner, nodes, underway
        self.relevant = -1 if scanner.behind else nodes | scanner.assertions
        for _, _, spans in underway:
            self.relevant |= spans

    def __missing__(self, verdict: tuple[int, Lengths]) -> "State":
        scanner = self.scanner
        return scanner.budget.store(self, verdict, scanner.successor(self, *verdict), scanner.set_size)


class State(Table[Symbol, "State"]):
    """`state[symbol]` is the next state. `outcome` is what the scan is for, and false at most positions."""

    __slots__ = ("carry", "lengths", "outcome", "reach")

    def __init__(self, carry: Carry, reach: int, lengths: Lengths) -> None:
        self.carry, self.reach, self.lengths = carry, reach, lengths
        self.outcome: Any = carry.scanner.outcome_of(self)

    def __missing__(self, symbol: Symbol) -> "State":
        carry = self.carry
        passing, lengths = carry.scanner.verdicts[symbol]
        return carry.scanner.budget.store(self, symbol, carry[passing & carry.relevant, lengths])


class Scanner:
    def __init__(self, builder: Builder, budget: Budget, outcome_of: Callable[[State], Any] | None = None) -> None:
        graph = builder.graph
        self.behind, self.budget = builder.behind, budget
        self.outcome_of = outcome_of or self._reported
        self.opposite = Scanner(builder.opposite, budget) if builder.looks_the_other_way else None
        self.verdicts = Verdicts(graph, builder.behind, budget)
        self.set_size = 200 + len(graph.kinds) // 8
        self.assertions = as_bits(graph.of_kind(Kind.ASSERT))
        self._tokens = as_bits(graph.of_kind(Kind.TOKEN))
        self._consumers = self._tokens | as_bits(graph.of_kind(Kind.SPAN))
        self._free = as_bits(graph.of_kind(Kind.SPLIT, Kind.GAP, Kind.TAG))
        self._reports, self._reporters = builder.reports, as_bits(builder.reports)
        earlier: list[list[int]] = [[] for _ in graph.kinds]
        for node, nexts in enumerate(graph.nexts):
            for following in nexts:
                earlier[following].append(node)
        self._before = Spread(len(earlier), lambda nodes: graph.closure(nodes, earlier, Kind.ASSERT), budget)
        self._prepare_looks(builder)
        self._carries = Computed[tuple[int, Underway], Carry](lambda key: Carry(self, *key), budget, 3 * self.set_size)
        self._states = Computed(self._state, budget, 3 * self.set_size)

    def _prepare_looks(self, builder: Builder) -> None:
        graph = builder.graph
        looks_of_body: dict[int, list[int]] = defaultdict(list)
        by_depth: dict[int, int] = defaultdict(int)
        self._negative = 0
        for node in graph.of_kind(Kind.LOOK):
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
        states = list(accumulate(symbols if self.behind else reversed(symbols), _look_up, initial=start))
        del states[0]
        if not self.behind:
            states.reverse()
        return states

    def successor(self, carry: Carry, passing: int, lengths: Lengths) -> State:
        # A position's features are on the token to its right, which a rightward scan has not taken yet.
        if self.behind:
            reach, wanted = self._close(carry.nodes, passing)
            taken, _, underway = self._take(wanted, carry.underway, passing, lengths)
            return self._states[reach & self._reporters, (), taken, underway]
        taken, finished, underway = self._take(carry.nodes, carry.underway, passing, lengths)
        reach, wanted = self._close(taken, passing)
        return self._states[reach, finished, wanted, underway]

    def _state(self, key: tuple[int, Lengths, int, Underway]) -> State:
        return State(self._carries[key[2:]], key[0], key[1])

    def _take(self, wanted: int, underway: Underway, passing: int, lengths: Lengths) -> tuple[int, Lengths, Underway]:
        """Read one token: the nodes that it completes, the longer matches among them, and those that go on."""
        taken = wanted & passing & self._tokens
        if not underway and not lengths:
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

    def _close(self, taken: int, passing: int) -> tuple[int, int]:
        """All the nodes that reach `taken` or the end without a token, and the nodes that lead to those by one."""
        reach = taken | 1 << ACCEPT
        front = self._before(reach)
        holding = passing & self.assertions
        for looks in (*self._looks, 0):
            while passed := front & holding & ~reach:
                reach |= passed
                front |= self._before(passed)
            reach |= front & self._free
            if looks:
                holding |= (self._looks_matched[reach & self._bodies] ^ self._negative) & looks
        return reach, front & self._consumers

    def _reported(self, state: State) -> int:
        features = 0
        for body in members(state.reach & self._reporters):
            features |= self._reports[body]
        return features
