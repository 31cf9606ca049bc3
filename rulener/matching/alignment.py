"""The way through a rule that would mark a given span with the fewest tests failing.

It runs on a phase's own automaton, and takes every verdict on a token from the trace of the real run.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from rulener.language import syntax
from rulener.language.limits import MATCH_TOKENS
from rulener.language.ruleset import Rule
from rulener.matching.automaton.compiler import CLOSE
from rulener.matching.automaton.nfa import NodeKind
from rulener.matching.document import Analysis
from rulener.matching.phase import PhaseTrace

_MOST_COST = 3.5
_BEFORE, _AFTER = 0, -1  # in between, the stage counts the open marks


class Failure(NamedTuple):
    """A test that fails on the tokens from `first` to `after`. With no test, the label ends before these tokens."""

    test: syntax.Node | None
    first: int
    after: int
    in_label: bool


class Way(NamedTuple):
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
    way: Way


class Aligner:
    """Aligns the rules of one phase with the tokens from `first` to `after`."""

    def __init__(self, document: Analysis, trace: PhaseTrace, first: int, after: int, label: str | None) -> None:
        self._forms, self._trace, self._graph = document.forms, trace, trace.phase.graph
        self._first, self._after, self._label = first, after, label
        self._earliest = first
        while self._earliest > max(0, after - MATCH_TOKENS) and document.forms[self._earliest - 1]:
            self._earliest -= 1
        self._passing: dict[int, int] = {}
        self._phrases: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # by their first token
        for token in range(self._earliest, min(first + MATCH_TOKENS + 1, len(document.forms))):
            self._passing[token], lengths = trace.phase.scanner.verdicts[trace.symbols[token]]
            for length, nodes in lengths:
                self._phrases[token + 1 - length].append((length, nodes))

    def best(self, rule: Rule) -> Way | None:
        """Cheapest first within each position; as positions only grow, the first way to reach a step is its best."""
        order = count()
        heap: list[tuple[int, float, int, int, _Step]] = []
        visited, finished = set(), []

        def push(step: _Step) -> None:
            limit = self._first if step.stage == _BEFORE else self._after if step.stage > 0 else step.position
            if step.way.cost <= _MOST_COST and step.position <= limit and step.position in self._passing:
                heappush(heap, (step.position, step.way.cost, -step.way.support, next(order), step))

        for start in range(self._earliest, self._first + 1):
            push(_Step(self._trace.phase.first_nodes[rule], start, _BEFORE, Way(0, 0, start, "", ())))
        while heap:
            step = heappop(heap)[-1]
            if step[:3] in visited:
                continue
            visited.add(step[:3])
            if self._graph.kinds[step.node] is NodeKind.ACCEPT and step.stage == _AFTER:
                finished.append(step.way)
            for following in self._steps_from(*step):
                push(following)
        return min(finished, key=lambda way: (way.cost, -way.support), default=None)

    def _steps_from(self, node: int, position: int, stage: int, way: Way) -> Iterator[_Step]:
        kind, nexts = self._graph.kinds[node], self._graph.nexts[node]
        if kind is NodeKind.TAG:
            yield from self._past_tag(node, position, stage, way)
        elif kind is NodeKind.TOKEN:
            yield from self._past_test(node, position, stage, way)
        elif kind is NodeKind.SPAN:
            for length, nodes in self._phrases[position]:
                tokens = range(position, position + length)
                if nodes >> node & 1 and all(self._passing[token] >> node & 1 for token in tokens):
                    yield _Step(nexts[0], tokens.stop, stage, way._replace(support=way.support + 2 * length))
        elif kind in (NodeKind.ASSERT, NodeKind.LOOK) and not self._holds(node, position):
            yield _Step(nexts[0], position, stage, _failed(way, self._graph.sources[node], position, 0, False, 1))
        else:
            yield from (_Step(following, position, stage, way) for following in nexts)

    def _holds(self, node: int, position: int) -> bool:
        if self._graph.kinds[node] is not NodeKind.LOOK:
            return bool(self._passing[position] >> node & 1)
        body, negative, _ = self._graph.data[node]
        return bool(self._trace.states[position].reach >> body & 1 != negative)

    def _past_test(self, node: int, position: int, stage: int, way: Way) -> Iterator[_Step]:
        following, test, inside = self._graph.nexts[node][0], self._graph.sources[node], stage > 0
        if self._holds(node, position):
            yield _Step(following, position + 1, stage, way._replace(support=way.support + _weight(test)))
        elif self._forms[position]:
            yield _Step(following, position + 1, stage, _failed(way, test, position, 1, inside, 1))
            if inside and position > self._first:  # The rule may have no place for this token at all.
                yield _Step(node, position + 1, stage, _failed(way, test, position, 1, inside, 1.1))
            if inside and isinstance(test, syntax.ListRef):  # A longer name may be missing from the list.
                for length in range(2, self._after - position + 1):
                    missing = _failed(way, test, position, length, inside, 1 + length / 100)
                    yield _Step(following, position + length, stage, missing)
        # Or there is no token left for the test: in the span, or in the paragraph.
        at_start = stage == _BEFORE and position == self._earliest == way.start and not self._forms[position - 1]
        if position == self._after if inside else not self._forms[position] or at_start:
            yield _Step(following, position, stage, _failed(way, test, position, 0, inside, 1.25))

    def _past_tag(self, node: int, position: int, stage: int, way: Way) -> Iterator[_Step]:
        following, event = self._graph.nexts[node][0], self._graph.data[node]
        if stage <= 0:
            yield _Step(following, position, stage, way)
            if stage == _BEFORE and position == self._first and event[0] == "label" and self._label in (None, event[1]):
                yield _Step(following, position, 1, way._replace(label=event[1]))
        elif event != CLOSE or stage > 1:
            yield _Step(following, position, stage + (-1 if event == CLOSE else 1), way)
        elif position == self._after:
            yield _Step(following, position, _AFTER, way)
        elif position > self._first:
            left = self._after - position
            yield _Step(following, self._after, _AFTER, _failed(way, None, position, left, True, 1 + left / 4))


def _failed(way: Way, test: syntax.Node | None, first: int, length: int, in_label: bool, cost: float) -> Way:
    return way._replace(cost=way.cost + cost, failures=(*way.failures, Failure(test, first, first + length, in_label)))


def _weight(test: syntax.Node | None) -> int:
    if isinstance(test, syntax.Shape):
        return int(test.name != "Any")
    if isinstance(test, syntax.Not):
        return 0
    children = syntax.children(test) if test else ()
    return (max if isinstance(test, syntax.Both) else min)(map(_weight, children)) if children else 2


def match_ends(trace: PhaseTrace, rule: Rule, start: int) -> Iterator[int]:
    """Follows the nodes from which the scan found that a match can be finished."""
    graph, states = trace.phase.graph, trace.states
    waiting, visited = [(trace.phase.first_nodes[rule], start)], set()
    while waiting:
        node, position = here = waiting.pop()
        if here in visited or position >= len(states) or not states[position].reach >> node & 1:
            continue
        visited.add(here)
        kind, nexts = graph.kinds[node], graph.nexts[node]
        if kind is NodeKind.ACCEPT:
            yield position
        elif kind is NodeKind.SPAN:
            waiting += ((nexts[0], position + n) for n, spans in states[position].lengths if spans >> node & 1)
        elif kind is NodeKind.GAP:
            waiting.append((nexts[0] if states[position].reach >> nexts[0] & 1 else nexts[1], position))
        else:
            waiting += ((following, position + (kind is NodeKind.TOKEN)) for following in nexts)
