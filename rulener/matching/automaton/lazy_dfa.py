# cython: boundscheck=False, wraparound=False
"""The lazy DFA, which finds where rules match.

It reads a document against the direction of its patterns, so the state at each position holds exactly the nodes from
which a match can be finished there. A state is built the first time that it is needed.
"""

from collections.abc import Callable
from itertools import count
from operator import attrgetter
from typing import Any

from rulener.cache import Budget
from rulener.matching.automaton.alphabet import Looks, Symbol
from rulener.matching.automaton.bitsets import as_bits, members
from rulener.matching.automaton.classes import EquivalenceClasses
from rulener.matching.automaton.closure import Closure
from rulener.matching.automaton.nfa import Lengths, Nfa, NodeKind
from rulener.matching.lattice import Edge, Lattice

_SLOTS = 128
_COMMON = 24  # the visits after which a class gets a slot, and transitions their list of slots

_after = attrgetter("after")
_AS_BYTE = [bytes([slot]) for slot in range(_SLOTS)]
_NO_SLOTS: list[Any] = [None] * _SLOTS


class Transitions:
    """What follows a state. Many states go on in the same way, and share these.

    `wanted` has the nodes that could take a token or an edge, and every assertion. A DFA that reads forwards has
    already read the token after its position, and has the nodes that took it in `taken`.
    `next` has the states by class, and `near` the commonest again by their class's slot, where they are quicker to get.
    """

    __slots__ = ("near", "next", "taken", "visits", "wanted")

    def __init__(self, wanted: int, taken: int) -> None:
        self.wanted = wanted
        self.taken = taken
        self.next: dict[Any, State] = {}
        self.near = _NO_SLOTS
        self.visits = 0


class State:
    """`reach` has the nodes from which a match can be finished here, and `lengths` those that do so by an edge.

    `outcome` is what the scan is for, and None at most positions. `near` is that of its transitions, one step closer.
    """

    __slots__ = ("lengths", "near", "outcome", "reach", "transitions")

    def __init__(self, reach: int, lengths: Lengths, transitions: Transitions) -> None:
        self.reach = reach
        self.lengths = lengths
        self.transitions = transitions
        self.near = self.transitions.near
        self.outcome: Any = None


class LazyDfa:
    """`number` is its place in each symbol's classes. Without `outcome_of`, it answers look-arounds for others."""

    def __init__(self, nfa: Nfa, number: int, budget: Budget, outcome_of: Callable[[State], Any] | None = None) -> None:
        self._behind = nfa.behind
        self._number = number
        self._budget = budget
        self._outcome_of = outcome_of or self._reported
        self._opposite = None if nfa.opposite is None else LazyDfa(nfa.opposite, number + 1, budget)
        self.classes = EquivalenceClasses(nfa, number, budget)
        self._closure = Closure(nfa, budget)
        self._set_size = 40 + nfa.width // 7
        self._tokens = as_bits(nfa.of_kind(NodeKind.TOKEN))
        self._reports = nfa.reports
        self._reporters = as_bits(nfa.reports)
        self._span_nodes: dict[int, int] = {}  # by hit bits, of one list or of several
        for node in nfa.of_kind(NodeKind.SPAN):
            hit = nfa.data[node][1]
            self._span_nodes[hit] = self._span_nodes.get(hit, 0) | 1 << node
        self._span_hits = sum(self._span_nodes)
        self._slots = count(1)
        self._looks: dict[int, Looks] = {}
        self._closed: dict[int, tuple[int, int]] = {}
        self._states: dict[Any, State] = {}
        self._plain_states: dict[int, State] = {}
        self._transitions: dict[Any, Transitions] = {}
        self._start = State(0, (), Transitions(self._closure.assertions, 0))

    def prepared(self, lattice: Lattice, symbols: list[Symbol], edges: list[Edge]) -> list[Symbol]:
        """The symbols to scan: these, with the answers to the look-arounds that run the other way."""
        if self._opposite is None:
            return symbols
        symbols = symbols.copy()
        add_looks(self._opposite.answers(lattice, symbols, edges), symbols)
        return symbols

    def answers(self, lattice: Lattice, symbols: list[Symbol], edges: list[Edge]) -> list[State]:
        """The states for `add_looks`."""
        return self.scan(lattice, self.prepared(lattice, symbols, edges), edges, None)

    def scan(self, lattice: Lattice, symbols: list[Symbol], edges: list[Edge], found: list[int] | None) -> list[State]:
        """The state at the position before each token. Those with an outcome add their position to `found`.

        `edges` come by their first token.
        """
        size = len(lattice.tokens)
        states: list[State] = []  # Until the end, all is counted in the order of reading.
        state, met = self._start, -1
        lengths: list[tuple[int, int]] = []
        for edge in sorted(edges, key=_after) if self._behind else edges[::-1]:
            nodes = self.nodes_taking(edge, lattice, symbols)
            if not nodes:
                continue
            near, length = edge.after if self._behind else size - 1 - edge.first, edge.after - edge.first
            if near != met:
                state = self._run(state, self._stretch(symbols, size, len(states), near), lengths, states, found)
                met = near
            beyond = states[near - length]
            nodes &= beyond.transitions.wanted
            if nodes:
                lengths.append((length, nodes))
        self._run(state, self._stretch(symbols, size, len(states), size), lengths, states, found)
        if not self._behind:
            states.reverse()
            if found:
                found[:] = [size - 1 - at for at in reversed(found)]
        return states

    def _stretch(self, symbols: list[Symbol], size: int, start: int, end: int) -> list[Symbol]:
        """Those from `start` to `end` in the order of reading."""
        if self._behind:
            return symbols[start:end]
        stretch = symbols[size - end : size - start]
        stretch.reverse()
        return stretch

    def _run(
        self,
        state: State,
        symbols: list[Symbol],
        lengths: list[tuple[int, int]],
        states: list[State],
        found: list[int] | None,
    ) -> State:
        """Read on, and take the first step with the edges in `lengths`. Every token goes through here."""
        if lengths:
            state = self._step_with_edges(state, symbols.pop(0), lengths, states, found)
            lengths.clear()
        number = self._number
        for symbol in symbols:
            following = state.near[symbol.slots[number]]
            if following is None:
                following = self._step(state, symbol, len(states), found)
            states.append(following)
            state = following
        return state

    def _step(self, state: State, symbol: Symbol, position: int, found: list[int] | None) -> State:
        """A step that `near` does not have. It never has one whose position is to be noted."""
        kind = symbol.classes[self._number]
        if kind is None:
            kind = self.classes.of(symbol)
        transitions = state.transitions
        following = transitions.next.get(kind)
        if following is None:
            following = self._successor(transitions, kind.alone)
            self._budget.store(transitions.next, kind, following, 0)
        if found is not None and following.outcome is not None:
            found.append(position)
        elif kind.slot:
            self._keep_near(state, symbol, kind.slot, following)
        elif kind.visits < _COMMON:
            kind.visits += 1
            slot = next(self._slots) if kind.visits == _COMMON else 0
            if 0 < slot < _SLOTS:
                kind.slot = slot
        return following

    def _keep_near(self, state: State, symbol: Symbol, slot: int, following: State) -> None:
        transitions = state.transitions
        if transitions.visits < _COMMON:
            transitions.visits += 1
            return
        if self._budget.has_room(8 * _SLOTS if transitions.near is _NO_SLOTS else 0):
            if transitions.near is _NO_SLOTS:
                transitions.near = _NO_SLOTS.copy()
            transitions.near[slot] = following
        state.near = transitions.near
        slots, number = symbol.slots, self._number
        if not slots[number]:
            symbol.slots = slots[:number] + _AS_BYTE[slot] + slots[number + 1 :]

    def nodes_taking(self, edge: Edge, lattice: Lattice, symbols: list[Symbol]) -> int:
        """The nodes that can take an edge: tests for a whole token, and strings and lists for their match."""
        if edge.slot:
            return self.classes.of(symbols[edge.slot]).passing & self._tokens
        hits = edge.hits & self._span_hits
        if not hits:
            return 0
        nodes = self._span_nodes.get(hits)
        if nodes is None:
            nodes = sum([self._span_nodes[1 << hit] for hit in members(hits)])
            self._budget.store(self._span_nodes, hits, nodes, 2 * self._set_size)
        for position in range(edge.first, edge.after if lattice.found else 0):
            if lattice.cover[position]:
                nodes &= self.classes.of(symbols[position]).passing
        return nodes

    def _step_with_edges(
        self,
        state: State,
        symbol: Symbol,
        lengths: list[tuple[int, int]],
        states: list[State],
        found: list[int] | None,
    ) -> State:
        kind = self.classes.of(symbol)
        if len(lengths) > 1:
            lengths.sort(reverse=True)
        key = kind, tuple(lengths)
        following = state.transitions.next.get(key)
        if following is None:
            following = self._successor_with_edges(state.transitions, kind.alone, key[1])
            self._budget.store(state.transitions.next, key, following, 150 + len(lengths) * (self._set_size + 60))
        if found is not None and following.outcome is not None:
            found.append(len(states))
        states.append(following)
        return following

    def _successor(self, before: Transitions, passing: int) -> State:
        if self._behind:
            return self._successor_with_edges(before, passing, ())
        passed = before.wanted & passing
        following = self._plain_states.get(passed)
        if following is None:
            reach, wanted = self._closure.of(passed)
            following = self._state(reach, reach, (), wanted, 0)
            self._budget.store(self._plain_states, passed, following, self._set_size)
        return following

    def _successor_with_edges(self, before: Transitions, passing: int, lengths: Lengths) -> State:
        by_edges = 0
        for _, nodes in lengths:
            by_edges |= nodes
        if self._behind:  # A position's features are on the token to its right, which this scan has not taken yet.
            reach, wanted = self._close(before.taken | by_edges | passing & self._closure.assertions)
            reach, taken = reach & self._reporters, wanted & passing
            return self._state((reach, wanted, taken), reach, (), wanted, taken)
        passed = before.wanted & passing
        reach, wanted = self._close(passed | by_edges)
        if both := passed & by_edges:  # They take a whole token, and its first piece too.
            lengths = (*lengths, (1, both))
        return self._state((reach, lengths), reach, lengths, wanted, 0)

    def _state(self, key: Any, reach: int, lengths: Lengths, wanted: int, taken: int) -> State:
        state = self._states.get(key)
        if state is None:
            state = State(reach, lengths, self._shared(wanted, taken))
            state.outcome = self._outcome_of(state)
            self._budget.store(self._states, key, state, 150 + self._set_size)
        return state

    def _shared(self, wanted: int, taken: int) -> Transitions:
        key = (wanted, taken) if self._behind else wanted
        transitions = self._transitions.get(key)
        if transitions is None:
            transitions = Transitions(wanted | self._closure.assertions, taken)
            self._budget.store(self._transitions, key, transitions, 350 + 2 * self._set_size)
        return transitions

    def _close(self, passed: int) -> tuple[int, int]:
        closed = self._closed.get(passed)
        if closed is None:
            closed = self._closure.of(passed)
            self._budget.store(self._closed, passed, closed, 3 * self._set_size)
        return closed

    def _reported(self, state: State) -> Looks | None:
        bodies = state.reach & self._reporters
        if not bodies:
            return None
        looks = self._looks.get(bodies)
        if looks is None:
            looks = Looks(sum([self._reports[body] for body in members(bodies)]))
            self._budget.store(self._looks, bodies, looks, 300 + self._set_size)
        return looks


def add_looks(states: list[State], symbols: list[Symbol]) -> None:
    """Write into the symbols which look-arounds match, by the `answers` of their DFA."""
    for position, state in enumerate(states):
        looks = state.outcome
        if looks is not None:
            symbol = symbols[position]
            added = looks.added.get(symbol)
            symbols[position] = looks.add_to(symbol) if added is None else added
