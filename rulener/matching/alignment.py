"""The path through a rule that would mark a given span with the fewest tests failing.

It runs on a phase's own automaton, and takes the result of every test from the trace of the real run.
"""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from rulener.errors import Place
from rulener.language import syntax
from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching.automaton.compiler import CLOSE, NOTES
from rulener.matching.automaton.nfa import ACCEPT, DEAD_END, MAY_END, MAY_START, NodeKind
from rulener.matching.phase import PhaseTrace

TOKEN_EDGE = syntax.Anchor(Place("", 1, 1), "")
"""The test that a match does not start or end at a seam."""

_MOST_COST = 3.5
_BEFORE, _AFTER = 0, -1  # in between, the stage counts the open marks


class Failure(NamedTuple):
    """A test that fails on the tokens from `first` to `after`. With no test, the label ends before these tokens."""

    test: syntax.Node | None
    first: int
    after: int
    in_label: bool


class Alignment(NamedTuple):
    cost: float
    support: int
    """How much of the text the rule did match; a word or list says more than a shape."""
    start: int
    label: str
    failures: tuple[Failure, ...]


class _Step(NamedTuple):
    node: int
    position: int
    stage: int
    path: Alignment


class Aligner:
    """Aligns the rules of one phase with the tokens from `first` to `after`."""

    def __init__(
        self, trace: PhaseTrace, first: int, after: int, label: str | None, context: int = MATCH_TOKENS
    ) -> None:
        """`context` is how many tokens before the span a match may start."""
        self._forms, self._trace, self._nfa = trace.lattice.forms(), trace, trace.phase.nfa
        self._first, self._after, self._label = first, after, label
        self._earliest = first
        while self._earliest > max(0, after - MATCH_TOKENS, first - context) and self._forms[self._earliest - 1]:
            self._earliest -= 1
        self._tests = trace.tests(range(self._earliest, min(after + MATCH_TOKENS + 1, len(self._forms))))

    def best(self, rule: Rule) -> Alignment | None:
        """Cheapest first within each position; as positions only grow, the first path to reach a step is its best."""
        order = count()
        heap: list[tuple[int, float, int, int, _Step]] = []
        visited, finished = set(), []

        def push(step: _Step) -> None:
            limit = self._first if step.stage == _BEFORE else self._after if step.stage > 0 else step.position
            if step.path.cost <= _MOST_COST and step.position <= limit and step.position in self._tests:
                heappush(heap, (step.position, step.path.cost, -step.path.support, next(order), step))

        starts = self._trace.phase.starts[rule]
        for start in range(self._earliest, self._first + 1):
            path = Alignment(0, 0, start, "", ())
            if MAY_START not in self._tests[start][0]:
                push(_Step(starts.at_seam or DEAD_END, start, _BEFORE, path))
                path = _failed(path, TOKEN_EDGE, start, 0, False, 1)
            push(_Step(starts.first, start, _BEFORE, path))
        while heap:
            step = heappop(heap)[-1]
            if step[:3] in visited:
                continue
            visited.add(step[:3])
            if step.node == ACCEPT and step.stage == _AFTER:
                finished.append(step.path)
            for following in self._steps_from(*step):
                push(following)
        return min(finished, key=lambda path: (path.cost, -path.support), default=None)

    def _steps_from(self, node: int, position: int, stage: int, path: Alignment) -> Iterator[_Step]:
        kind, nexts, test = self._nfa.kinds[node], self._nfa.nexts[node], self._nfa.sources[node]
        moves = [(one, 0) for one in nexts] if kind is NodeKind.GAP else self._nfa.moves(node, *self._tests[position])
        if kind is NodeKind.TAG:
            yield from self._past_tag(node, position, stage, path)
        elif moves:
            for following, length in moves:
                support = 2 * length if kind is NodeKind.SPAN else _weight(test) if length else 0
                yield _Step(following, position + length, stage, path._replace(support=path.support + support))
        elif kind is NodeKind.TOKEN and node != DEAD_END:
            yield from self._past_failed_test(node, position, stage, path)
        elif kind in (NodeKind.ASSERT, NodeKind.LOOK):
            failed = _failed(path, TOKEN_EDGE if node == MAY_END else test, position, 0, False, 1)
            yield _Step(nexts[0], position, stage, failed)

    def _past_failed_test(self, node: int, position: int, stage: int, path: Alignment) -> Iterator[_Step]:
        following, test, inside = self._nfa.nexts[node][0], self._nfa.sources[node], stage > 0
        if self._forms[position]:
            whole = self._trace.lattice.wholes.get(position)
            is_cut = whole is None or position < self._first < whole.after or position < self._after < whole.after
            size = 1 if is_cut or whole is None else whole.after - position
            yield _Step(following, position + size, stage, _failed(path, test, position, size, inside, 1))
            if inside and position > self._first:  # The rule may have no place for this token at all.
                yield _Step(node, position + size, stage, _failed(path, test, position, size, inside, 1.1))
            if inside and isinstance(test, syntax.ListRef):  # A longer name may be missing from the list.
                for length in range(2, self._after - position + 1):
                    missing = _failed(path, test, position, length, inside, 1 + length / 100)
                    yield _Step(following, position + length, stage, missing)
        # Or there is no token left for the test: in the span, or in the paragraph.
        at_start = stage == _BEFORE and position == self._earliest == path.start and not self._forms[position - 1]
        if position == self._after if inside else not self._forms[position] or at_start:
            yield _Step(following, position, stage, _failed(path, test, position, 0, inside, 1.25))

    def _past_tag(self, node: int, position: int, stage: int, path: Alignment) -> Iterator[_Step]:
        following, event = self._nfa.nexts[node][0], self._nfa.data[node]
        if event[0] in NOTES:
            yield _Step(following, position, stage, path)
        elif stage <= 0:
            yield _Step(following, position, stage, path)
            if stage == _BEFORE and position == self._first and event[0] == "label" and self._label in (None, event[1]):
                yield _Step(following, position, 1, path._replace(label=event[1]))
        elif event != CLOSE or stage > 1:
            yield _Step(following, position, stage + (-1 if event == CLOSE else 1), path)
        elif position == self._after:
            yield _Step(following, position, _AFTER, path)
        elif position > self._first:
            left = self._after - position
            yield _Step(following, self._after, _AFTER, _failed(path, None, position, left, True, 1 + left / 4))


def _failed(
    path: Alignment, test: syntax.Node | None, first: int, length: int, in_label: bool, cost: float
) -> Alignment:
    return path._replace(
        cost=path.cost + cost, failures=(*path.failures, Failure(test, first, first + length, in_label))
    )


def _weight(test: syntax.Node | None) -> int:
    if isinstance(test, syntax.Shape):
        return int(test.name != "Any")
    if isinstance(test, syntax.Not):
        return 0
    children = syntax.children(test) if test else ()
    return (max if isinstance(test, syntax.Both) else min)(map(_weight, children)) if children else 2
