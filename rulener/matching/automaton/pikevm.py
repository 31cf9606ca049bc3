"""The Pike VM: the exact match of one rule at one token, and what that marks.

A walk runs all threads at once, in the order that a greedy regular expression would try them, and only those that the
lazy DFA found to lead somewhere. Its steps form a tree that is kept, so a match like an earlier one costs one look-up
a token.
"""

from typing import Any

from rulener.cache import Budget, Cache
from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching.automaton.bitsets import as_bits, members
from rulener.matching.automaton.captures import Capture, Capturer, Events
from rulener.matching.automaton.lazy_dfa import State
from rulener.matching.automaton.nfa import ACCEPT, MAY_END, Lengths, Nfa, NodeKind

Thread = tuple[int, int, int, Events]
"""A path through the rule: its next node, the positions to pass before that, the tokens taken, and its events."""

Matches = tuple[list[Capture], ...]
"""The captures of each match at one token, the longest match first."""


class Walk:
    """It is `depth` positions into a match.

    Once it has no `threads`, `matches` is its result. Only a rule with clauses keeps more than the longest.
    """

    __slots__ = ("depth", "matches", "next", "relevant", "rule", "threads")

    def __init__(self, rule: Rule, depth: int, threads: list[Thread], matches: Matches) -> None:
        self.rule = rule
        self.depth = depth
        self.threads = threads
        self.matches = matches
        self.relevant = 0
        self.next: dict[Any, Walk] = {}


class PikeVm:
    def __init__(self, nfa: Nfa, capturer: Capturer, budget: Budget) -> None:
        self._nfa = nfa
        self._capturer = capturer
        self._budget = budget
        self._set_size = 40 + nfa.width // 7
        self._ahead: Cache[int, int] = Cache(lambda node: nfa.as_set(nfa.ahead(node)), 20_000_000 // self._set_size)
        tests = nfa.of_kind(NodeKind.ASSERT, NodeKind.LOOK, NodeKind.TOKEN, NodeKind.SPAN)
        self._deciding = as_bits(tests) & ~(1 << MAY_END)
        self._events = {node: nfa.data[node] for node in nfa.of_kind(NodeKind.TAG)}
        self._is_free = list(map(NodeKind.ASSERT.__gt__, nfa.kinds))
        self._counts_each = {node for node in nfa.of_kind(NodeKind.SPAN) if not nfa.data[node][2]}
        self._starts: dict[tuple[Rule, int], Walk] = {}

    def start(self, rule: Rule, node: int) -> Walk:
        walk = self._starts.get((rule, node))
        if walk is None:
            walk = self._walk(rule, 0, [(node, 0, 0, ())], ())
            self._budget.store(self._starts, (rule, node), walk, 500 + self._set_size)
        return walk

    def finish(self, walk: Walk, states: list[State], start: int) -> Walk:
        """The end of a walk whose match began at `start`."""
        while walk.threads:
            state = states[start + walk.depth]
            following = walk.next.get(state)
            walk = self.step(walk, state) if following is None else following
        return walk

    def step(self, walk: Walk, state: State) -> Walk:
        reach = state.reach & walk.relevant
        lengths = state.lengths
        if lengths:
            lengths = tuple([(length, nodes & reach) for length, nodes in lengths if nodes & reach])
        key = (reach, lengths) if lengths else reach
        following = walk.next.get(key)
        if following is None:
            following = self._stepped(walk, reach, lengths)
            self._budget.store(walk.next, key, following, 600 + 2 * self._set_size + 200 * len(following.threads))
        self._budget.store(walk.next, state, following, 0)
        return following

    def _stepped(self, walk: Walk, reach: int, lengths: Lengths) -> Walk:
        threads, events = self._advance(walk.threads, walk.depth, reach, lengths)
        matches = self._with_match(walk.rule, walk.matches, events, walk.depth)
        if len(threads) > 2 and not walk.rule.has_clauses:
            threads = self._without_shorter_ends(threads)
        stride = min([thread[1] for thread in threads]) if threads else 0
        threads = [(node, wait - stride, count, so_far) for node, wait, count, so_far in threads]
        following = self._walk(walk.rule, walk.depth + stride, threads, matches)
        if threads and not following.relevant & self._deciding and not any([thread[1] for thread in threads]):
            # Only the end is left, and the DFA has found that it holds.
            following.threads, events = self._advance(threads, following.depth, 1 << MAY_END, ())
            following.matches = self._with_match(walk.rule, matches, events, following.depth)
        return following

    def _without_shorter_ends(self, threads: list[Thread]) -> list[Thread]:
        """Of the threads that have only the end before them, those that reach it sooner cannot be the longest match."""
        ends = [0 if self._ahead[node] & self._deciding else wait for node, wait, _, _ in threads]
        furthest = max(ends)
        return [thread for thread, end in zip(threads, ends, strict=True) if end in (0, furthest)]

    def _walk(self, rule: Rule, depth: int, threads: list[Thread], matches: Matches) -> Walk:
        walk = Walk(rule, depth, threads, matches)
        for thread in threads:
            if not thread[1]:
                walk.relevant |= self._ahead[thread[0]]
        return walk

    def _with_match(self, rule: Rule, matches: Matches, events: Events | None, length: int) -> Matches:
        if events is None:
            return matches
        captures = self._capturer.captures(rule, events, length)
        return (captures, *matches) if rule.has_clauses else (captures,)

    def _advance(
        self, threads: list[Thread], depth: int, reach: int, lengths: Lengths
    ) -> tuple[list[Thread], Events | None]:
        """The threads after the position at `depth`, and the events of the first that ends there."""
        survivors: list[Thread] = []
        accepted = None
        holding, visited = set(members(reach)), set()
        waiting = threads[::-1]
        while waiting:
            thread = waiting.pop()
            node, wait, count, events = thread
            key = (node, wait) if wait else node
            if key in visited:
                continue
            visited.add(key)
            if wait:
                survivors.append(thread)
            elif node == ACCEPT:
                accepted = events
            else:
                event = self._events.get(node)
                if event is not None:
                    events = (*events, (event, depth))
                for following, length in reversed(self._nfa.moves(node, holding, lengths)):
                    if length:
                        taken = count + (length if node in self._counts_each else 1)
                        if taken <= MATCH_TOKENS:
                            waiting.append((following, length, taken, events))
                    elif following in holding or self._is_free[following]:
                        waiting.append((following, 0, count, events))
        return survivors, accepted
