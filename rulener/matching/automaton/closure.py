"""From the tests that pass at a position to all the nodes from which a match can be finished there."""

from collections import defaultdict

from rulener.cache import Budget
from rulener.matching.automaton.bitsets import Spread, as_bits
from rulener.matching.automaton.nfa import ACCEPT, Nfa, NodeKind


class Closure:
    """The epsilon closure, against the direction of the patterns. It passes assertions and look-arounds that hold."""

    def __init__(self, nfa: Nfa, budget: Budget) -> None:
        self.assertions = as_bits(nfa.of_kind(NodeKind.ASSERT))
        self._consumers = as_bits(nfa.of_kind(NodeKind.TOKEN, NodeKind.SPAN))
        self._free = nfa.as_set(nfa.of_kind(NodeKind.SPLIT, NodeKind.GAP, NodeKind.TAG))
        self._before = nfa.predecessors(budget)
        looks_of_body: dict[int, int] = defaultdict(int)
        by_depth: dict[int, int] = defaultdict(int)
        self._negative = 0
        for node in nfa.of_kind(NodeKind.LOOK):
            body, negative, depth = nfa.data[node]
            looks_of_body[body] |= 1 << node
            by_depth[depth] |= 1 << node
            self._negative |= negative << node
        self._looks = [*[by_depth[depth] for depth in sorted(by_depth)], 0]
        self._bodies = as_bits(looks_of_body)
        self._looks_of = Spread(self._bodies, looks_of_body.__getitem__, budget)

    def of(self, passed: int) -> tuple[int, int]:
        """From the nodes that took a token and the assertions that hold: all the nodes that reach the former or the
        end without a token, and the nodes that lead to those by one.
        """
        holding = passed & self.assertions
        taken = passed ^ (holding | 1 << ACCEPT)
        front = self._before.of(taken)
        reach = taken & self._bodies  # Until the end, it has only nodes with low numbers.
        for looks in self._looks:
            while opened := front & holding:
                reach |= opened
                holding ^= opened
                front |= self._before.of(opened)
            reach |= front & self._free
            if looks:
                holding |= (self._looks_of.of(reach) ^ self._negative) & looks
        return reach | taken, front & self._consumers
