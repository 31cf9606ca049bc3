# cython: boundscheck=False, wraparound=False
"""The lazy DFA, which finds where rules match.

It reads a document against the direction of its patterns, so the state at each position holds exactly the nodes from
which a match can be finished there. A state is built the first time that it is needed.
"""

from collections import defaultdict
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from rulener.cache import Budget
from rulener.matching.automaton.alphabet import Symbol
from rulener.matching.automaton.classes import SLOTS, EquivalenceClass, EquivalenceClasses
from rulener.matching.automaton.nfa import ACCEPT, Lengths, Nfa, NodeKind, Spread, as_bits, members
from rulener.matching.lattice import Edge, Lattice, Looks

_after = attrgetter("after")
_NO_SLOTS: list[Any] = [None] * SLOTS


class State:
    """`reach` has the nodes from which a match can be finished here, and `lengths` those that do so by an edge.

    `wanted` has the nodes that lead to those by taking a token or an edge. A DFA that reads forwards has already read
    the token after its position, and has the nodes that took it in `taken`.
    `next` has the transitions, and `near` the commonest again, where they are quicker to get.
    `outcome` is what the scan is for, and None at most positions.
    """

    __slots__ = ("lengths", "near", "next", "outcome", "reach", "taken", "wanted")

    def __init__(self, reach: int, lengths: Lengths, wanted: int, taken: int) -> None:
        self.reach = reach
        self.lengths = lengths
        self.wanted = wanted
        self.taken = taken
        self.next: dict[Any, State] = {}
        self.near = _NO_SLOTS
        self.outcome: Any = None


class LazyDfa:
    """`number` is its place in each symbol's classes. `opposite` answers the look-arounds that run the other way."""

    def __init__(self, nfa: Nfa, number: int, budget: Budget, outcome_of: Callable[[State], Any] | None = None) -> None:
        self.behind = nfa.behind
        self.number = number
        self.budget = budget
        self._outcome_of = outcome_of or self._reported
        self.opposite = None if nfa.opposite is None else LazyDfa(nfa.opposite, number + 1, budget)
        self._classes = EquivalenceClasses(nfa, budget)
        self._asks_shared = nfa.asks_shared
        self._set_size = 40 + len(nfa.kinds) // 7
        self._assertions = as_bits(nfa.of_kind(NodeKind.ASSERT))
        self._tokens = as_bits(nfa.of_kind(NodeKind.TOKEN))
        self._consumers = self._tokens | as_bits(nfa.of_kind(NodeKind.SPAN))
        self._free = as_bits(nfa.of_kind(NodeKind.SPLIT, NodeKind.GAP, NodeKind.TAG))
        self._reports = nfa.reports
        self._reporters = as_bits(nfa.reports)
        self._before = nfa.predecessors(budget)
        self._prepare_spans(nfa)
        self._prepare_looks(nfa)
        self._closed: dict[int, tuple[int, int]] = {}
        self._states: dict[tuple[int, Lengths, int, int], State] = {}
        self._plain_states: dict[int, State] = {}
        self._start = State(0, (), 0, 0)

    def _prepare_spans(self, nfa: Nfa) -> None:
        self._span_nodes: dict[int, int] = {}  # by hit bits, of one list or of several
        self._span_hits = 0
        for node in nfa.of_kind(NodeKind.SPAN):
            hit = nfa.data[node][1]
            self._span_nodes[hit] = self._span_nodes.get(hit, 0) | 1 << node
            self._span_hits |= hit

    def _prepare_looks(self, nfa: Nfa) -> None:
        looks_of_body: dict[int, list[int]] = defaultdict(list)
        by_depth: dict[int, int] = defaultdict(int)
        self._negative = 0
        for node in nfa.of_kind(NodeKind.LOOK):
            body, negative, depth = nfa.data[node]
            looks_of_body[body].append(node)
            by_depth[depth] |= 1 << node
            self._negative |= negative << node
        self._looks = [*[by_depth[depth] for depth in sorted(by_depth)], 0]
        self._bodies = as_bits(looks_of_body)
        self._looks_of = Spread(
            len(nfa.kinds), lambda bodies: as_bits([look for one in bodies for look in looks_of_body[one]]), self.budget
        )

    def looks(self, lattice: Lattice, symbols: list[Symbol], edges: list[Edge]) -> Looks | None:
        """The answers of other automata to this one's look-arounds."""
        shared = lattice.looks if self._asks_shared else None
        return shared if self.opposite is None else self.opposite.with_reports(shared, lattice, symbols, edges)

    def with_reports(self, looks: Looks | None, lattice: Lattice, symbols: list[Symbol], edges: list[Edge]) -> Looks:
        """`looks`, and the look-arounds of this automaton that match."""
        merged: Looks = [None] * len(lattice.tokens) if looks is None else looks.copy()
        states = self.scan(lattice, symbols, edges)
        for position in range(len(states)):
            state = states[position]
            if state.outcome is not None:
                known = merged[position]
                merged[position] = state.outcome if known is None else known | state.outcome
        return merged

    def scan(self, lattice: Lattice, symbols: list[Symbol], edges: list[Edge]) -> list[State]:
        """The state at the position before each token. `edges` come by their first token."""
        looks = self.looks(lattice, symbols, edges)
        size = len(lattice.tokens)
        states = [self._start] * size
        step = 1 if self.behind else -1
        state, position, end = self._start, 0 if self.behind else size - 1, size if self.behind else -1
        ordered = sorted(edges, key=_after) if self.behind else edges[::-1]
        lengths: list[tuple[int, int]] = []
        met = end
        for edge in ordered:
            nodes = self.nodes_taking(edge, lattice, symbols)
            if not nodes:
                continue
            near, far = (edge.after, edge.first) if self.behind else (edge.first, edge.after)
            if lengths and near != met:
                state = self._step_with_edges(state, met, lengths, symbols, looks, states)
                position, lengths = met + step, []
            state = self._run(state, position, near, step, symbols, looks, states)
            position = met = near
            beyond = states[far]
            nodes &= beyond.wanted
            if nodes:
                lengths.append((edge.after - edge.first, nodes))
        if lengths:
            state = self._step_with_edges(state, met, lengths, symbols, looks, states)
            position = met + step
        self._run(state, position, end, step, symbols, looks, states)
        return states

    def _run(
        self,
        state: State,
        position: int,
        end: int,
        step: int,
        symbols: list[Symbol],
        looks: Looks | None,
        states: list[State],
    ) -> State:
        """Read the tokens up to `end`. This is the loop that every token goes through, for each phase."""
        number = self.number
        while position != end:
            symbol = symbols[position]
            kind = symbol.classes[number]
            if kind is not None and looks is not None and looks[position] is not None:
                kind = kind.variants.get(looks[position])
            if kind is None:
                kind = self.class_at(position, symbols, looks)
            following = state.near[kind.slot]
            if following is None:
                following = self._step(state, kind)
            states[position] = state = following
            position += step
        return state

    def _step(self, state: State, kind: EquivalenceClass) -> State:
        following = state.next.get(kind)
        if following is None:
            following = self._successor(state, kind.passing, ())
            self.budget.store(state.next, kind, following, 0)
        elif kind.slot and self.budget.has_room(8 * SLOTS if state.near is _NO_SLOTS else 0):
            if state.near is _NO_SLOTS:
                state.near = _NO_SLOTS.copy()
            state.near[kind.slot] = following
        return following

    def class_at(self, position: int, symbols: list[Symbol], looks: Looks | None) -> EquivalenceClass:
        symbol = symbols[position]
        kind: EquivalenceClass | None = symbol.classes[self.number]
        if kind is None:
            kind = symbol.classes[self.number] = self._classes.of(symbol.features)
        if looks is not None:
            look = looks[position]
            if look is not None:
                variant = kind.variants.get(look)
                return self._classes.variant(kind, look) if variant is None else variant
        return kind

    def nodes_taking(self, edge: Edge, lattice: Lattice, symbols: list[Symbol]) -> int:
        """The nodes that can take an edge: tests for a whole token, and strings and lists for their match."""
        if edge.slot:
            return self.class_at(edge.slot, symbols, None).passing & self._tokens
        hits = edge.hits & self._span_hits
        if not hits:
            return 0
        nodes = self._span_nodes.get(hits)
        if nodes is None:
            nodes = sum([self._span_nodes[1 << hit] for hit in members(hits)])
            self.budget.store(self._span_nodes, hits, nodes, 2 * self._set_size)
        for position in range(edge.first, edge.after if lattice.found else 0):
            if lattice.cover[position]:
                nodes &= self.class_at(position, symbols, None).passing
        return nodes

    def _step_with_edges(
        self,
        state: State,
        position: int,
        lengths: list[tuple[int, int]],
        symbols: list[Symbol],
        looks: Looks | None,
        states: list[State],
    ) -> State:
        kind = self.class_at(position, symbols, looks)
        lengths.sort(reverse=True)
        key = kind, tuple(lengths)
        following = state.next.get(key)
        if following is None:
            following = self._successor(state, kind.passing, key[1])
            self.budget.store(state.next, key, following, 150 + len(lengths) * (self._set_size + 60))
        states[position] = following
        return following

    def _successor(self, state: State, passing: int, lengths: Lengths) -> State:
        holding, by_edges = passing & self._assertions, 0
        for _, nodes in lengths:
            by_edges |= nodes
        if self.behind:  # A position's features are on the token to its right, which this scan has not taken yet.
            reach, wanted = self._closure(state.taken | by_edges | holding)
            return self._state(reach & self._reporters, (), wanted, wanted & passing & self._tokens)
        taken = state.wanted & passing & self._tokens
        if lengths:
            reach, wanted = self._closure(taken | by_edges | holding)
            both = taken & by_edges  # They take a whole token, and its first piece too.
            return self._state(reach, (*lengths, (1, both)) if both else lengths, wanted, 0)
        passed = taken | holding
        following = self._plain_states.get(passed)
        if following is None:
            reach, wanted = self._close(passed)
            following = self._state(reach, (), wanted, 0)
            self.budget.store(self._plain_states, passed, following, self._set_size)
        return following

    def _state(self, reach: int, lengths: Lengths, wanted: int, taken: int) -> State:
        key = reach, lengths, wanted, taken
        state = self._states.get(key)
        if state is None:
            state = State(reach, lengths, wanted, taken)
            state.outcome = self._outcome_of(state)
            self.budget.store(self._states, key, state, 400 + 2 * self._set_size)
        return state

    def _closure(self, passed: int) -> tuple[int, int]:
        closed = self._closed.get(passed)
        if closed is None:
            closed = self._close(passed)
            self.budget.store(self._closed, passed, closed, 3 * self._set_size)
        return closed

    def _close(self, passed: int) -> tuple[int, int]:
        """From the nodes that took a token and the assertions that hold: all the nodes that reach the former or the
        end without a token, and the nodes that lead to those by one.
        """
        holding = passed & self._assertions
        reach = passed ^ holding | 1 << ACCEPT
        front = self._before.of(reach)
        for looks in self._looks:
            while opened := front & holding:
                reach |= opened
                holding ^= opened
                front |= self._before.of(opened)
            reach |= front & self._free
            if looks:
                holding |= (self._looks_of.of(reach & self._bodies) ^ self._negative) & looks
        return reach, front & self._consumers

    def _reported(self, state: State) -> int | None:
        looks = 0
        for body in members(state.reach & self._reporters):
            looks |= self._reports[body]
        return looks or None
