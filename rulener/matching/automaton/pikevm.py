"""The exact match of one rule at one token: its longest way, and what that marks.

A walk follows all ways at once, in the order that a greedy regular expression would try them, and only those that
the scan found to lead somewhere. Its steps form a tree that is kept, so a match like an earlier one costs one look-up
a token.
"""

from typing import Any

from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching.automaton.captures import Capture, Capturer, Events
from rulener.matching.automaton.classes import Lengths
from rulener.matching.automaton.lazy_dfa import State
from rulener.matching.automaton.nfa import Nfa, NodeKind, as_bits
from rulener.matching.budget import Budget, Computed, IdentityDict

Thread = tuple[int, int, Events]
"""A way through the rule: its next node, how many tokens to pass before that, and its events so far."""


class Walk(IdentityDict[Any, "Walk"]):
    """`walk[state]` is this walk one token on. Once it has no `threads`, `marks` is its result.

    For a rule with clauses, `matches` has the marks of each match so far, the longest first.
    """

    __slots__ = ("depth", "marks", "matches", "relevant", "rule", "threads", "walker")

    def __init__(self, walker: "PikeVm", rule: Rule, depth: int, threads: list[Thread], marks: list[Capture]) -> None:
        self.walker, self.rule, self.depth, self.threads, self.marks = walker, rule, depth, threads, marks
        self.matches: tuple[list[Capture], ...] = ()
        self.relevant = 0
        for node, wait, _ in threads:
            self.relevant |= 0 if wait else walker.ahead[node]

    def __missing__(self, state: State) -> "Walk":
        reach, budget = state.reach & self.relevant, self.walker.budget
        lengths = state.lengths and tuple((n, spans & reach) for n, spans in state.lengths if spans & reach)
        following = self.get((reach, lengths))
        if following is None:
            following = self.walker.step(self, reach, lengths)
            budget.store(self, (reach, lengths), following, self.walker.size + 200 * len(following.threads))
        return budget.store(self, state, following)


class PikeVm:
    def __init__(self, graph: Nfa, marker: Capturer, budget: Budget) -> None:
        self.graph, self.marker, self.budget = graph, marker, budget
        self.size = 1000 + len(graph.kinds) // 4
        self.ahead = Computed(self._ahead, budget, self.size)
        self._deciding = as_bits(graph.of_kind(NodeKind.ASSERT, NodeKind.LOOK, NodeKind.TOKEN, NodeKind.SPAN))

    def start(self, rule: Rule, node: int) -> Walk:
        return Walk(self, rule, 0, [(node, 0, ())], [])

    def _ahead(self, node: int) -> int:
        """The nodes that can be met from this one before a token is taken."""
        beyond = (
            self.graph.closure([node], self.graph.nexts, NodeKind.TOKEN)
            if self.graph.kinds[node] < NodeKind.TOKEN
            else 0
        )
        return 1 << node | beyond

    def step(self, walk: Walk, reach: int, lengths: Lengths) -> Walk:
        threads, events = self._advance(walk.threads, walk.depth, reach, lengths)
        ended = [events]
        if threads and not any(wait or self.ahead[node] & self._deciding for node, wait, _ in threads):
            threads, events = self._advance(threads, walk.depth + 1, 0, ())  # Only the end is left: no need to look.
            ended = [events, *ended] if walk.rule.has_clauses else [events]
        matches = [self.marker.marks(walk.rule, events) for events in ended if events is not None]
        following = Walk(self, walk.rule, walk.depth + 1, threads, matches[0] if matches else walk.marks)
        if walk.rule.has_clauses:
            following.matches = (*matches, *walk.matches)
        return following

    def _advance(
        self, threads: list[Thread], depth: int, reach: int, lengths: Lengths
    ) -> tuple[list[Thread], Events | None]:
        """The threads after the token at `depth`, and the events of the first that ends before it."""
        kinds, data, nexts = self.graph.kinds, self.graph.data, self.graph.nexts
        survivors: list[Thread] = []
        accepted = None
        visited = set()
        waiting = threads[::-1]
        while waiting:
            node, wait, events = waiting.pop()
            if (node, wait) in visited:
                continue
            visited.add((node, wait))
            kind, following = kinds[node], nexts[node]
            if wait:
                survivors.append((node, wait - 1, events))
            elif kind is NodeKind.ACCEPT:
                accepted = events
            elif kind is NodeKind.SPLIT:
                waiting += [(choice, 0, events) for choice in reversed(following)]
            elif kind is NodeKind.TAG:
                waiting.append((following[0], 0, (*events, (data[node], depth))))
            elif kind is NodeKind.GAP:
                waiting.append((following[0] if reach >> following[0] & 1 else following[1], 0, events))
            elif not reach >> node & 1:
                continue
            elif kind is NodeKind.TOKEN:
                survivors.append((following[0], 0, events))
            elif kind is NodeKind.SPAN:
                survivors += [(following[0], n - 1, events) for n, spans in lengths if spans >> node & 1]
            else:
                waiting.append((following[0], 0, events))
        return [thread for thread in survivors if depth + thread[1] < MATCH_TOKENS], accepted
