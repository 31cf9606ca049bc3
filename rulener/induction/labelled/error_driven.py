"""Error-driven learning (Brill, 1995) of one phase: take the rule that gains most on the entities as they now stand."""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rulener.induction.instances import NONE, Array
from rulener.induction.labelled.markup import Markup
from rulener.induction.labelled.pool import SpanPool
from rulener.induction.labelled.search import RuleSearch, ScoredRule
from rulener.induction.labelled.shapes import PartKind


class Step(NamedTuple):
    """A learned rule."""

    pool: SpanPool
    label: int
    choice: ScoredRule


@dataclass(frozen=True)
class Aim:
    """A right entity gains 1 less `threshold`, and a wrong one loses `threshold`."""

    threshold: float
    least_gain: float
    least_precision: float
    most_rules: int
    runs: int


class PhaseLearner:
    """`vetoed` has, for each label, the tokens that cannot be a name of their own. A later step wins ties."""

    def __init__(self, before: Markup, aim: Aim, vetoed: Array, is_new: Callable[[Step], bool]) -> None:
        self.before = self.markup = before
        self.aim, self.vetoed, self.is_new = aim, vetoed, is_new
        self.steps: list[Step] = []
        self._candidates = self._accepted = before.take(np.zeros(0, int))

    def learn(self, pools: Sequence[SpanPool], labels: Sequence[int]) -> Iterator[int]:
        """Gives the number of steps so far, now and then."""
        aim, pairs = self.aim, [(pool, x) for pool in pools for x in labels if pool.shape.label in (NONE, x)]
        searches = [(pool, x, RuleSearch(pool, pool.spans.truth == x, aim.runs, aim.least_gain)) for pool, x in pairs]
        # The great gains come first. They change what is left so much that RIPPER then looks at every shape again.
        for least, most in ((3 * aim.least_gain, aim.most_rules * 2 // 3), (aim.least_gain, aim.most_rules)):
            queue = sorted((-self._gains(pool, x).clip(min=0).sum(), n) for n, (pool, x) in enumerate(pairs))
            for _, _, search in searches:
                search.least = least
                search.forget()
            # A gain seldom grows as rules are added, so only the best is worked out again.
            while queue and -queue[0][0] > least and len(self.steps) < most:
                yield len(self.steps)
                pool, label, search = searches[number := heapq.heappop(queue)[1]]
                if not (choice := search.best(gains := self._gains(pool, label))):
                    continue
                if not queue or choice.score >= -queue[0][0]:
                    search.barred.add(choice.template)
                    step = Step(pool, label, choice := search.simplified(choice, gains))
                    search.barred.add(choice.template)
                    if self._taken(step, search.marked(choice)):
                        search.forget()
                heapq.heappush(queue, (-choice.score, number))

    def _gains(self, pool: SpanPool, label: int) -> Array:
        spans, threshold = pool.spans, self.aim.threshold
        if pool.shape.parts[0].kind is PartKind.SEEN and any(step.pool is pool for step in self.steps):
            return np.zeros(len(spans.first))
        gains = (spans.truth == label) - threshold - self.markup.displaced(spans, threshold)
        return np.asarray(
            gains.round(6) * pool.weights * (self._accepted.loses_to(spans) & self._is_allowed(pool, label))
        )

    def _is_allowed(self, pool: SpanPool, label: int) -> Array:
        first, after, _ = pool.spans
        return np.asarray(~self.vetoed[label, first] | (after - first > 1))

    def _taken(self, step: Step, rows: Array) -> bool:
        """Gains are summed as if candidates did not overlap, so each rule is tried before it is taken."""
        aim, spans = self.aim, step.pool.spans.take(rows[self._is_allowed(step.pool, step.label)[rows]])
        candidates = self._candidates.joined(Markup.by_rule(self.before.table, spans, step.label, len(self.steps)))
        after = self.before.under(accepted := candidates.settled())
        gain = after.worth(aim.threshold).sum() - self.markup.worth(aim.threshold).sum()
        is_good = gain >= max(aim.least_gain, 0.6 * step.choice.score) and step.choice.precision >= aim.least_precision
        if not (is_good and self.is_new(step)):
            return False
        self._candidates, self._accepted, self.markup = candidates, accepted, after
        self.steps.append(step)
        return True
