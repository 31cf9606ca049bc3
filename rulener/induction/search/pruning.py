"""Backward elimination: of the learned rules, the one that the others can best do without goes first."""

import heapq
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from rulener.induction.proposal import Stage
from rulener.induction.search.markup import Markup
from rulener.induction.search.phase import PhaseLearner
from rulener.induction.search.rules import Objective, ScoredRule
from rulener.induction.search.word_classes import WordClasses
from rulener.induction.table import Array


class Learned(NamedTuple):
    rule: ScoredRule
    stage: Stage
    round: int


class Pruner:
    """`start` has the entities before any learned rule. `objective` judges the result, to which a rule adds `least`."""

    def __init__(self, classes: WordClasses, start: Markup, vetoed: Array, objective: Objective, least: float) -> None:
        self._least = least
        self._classes, self._start, self._vetoed, self._objective = classes, start, vetoed, objective

    def pruned(self, learned: Sequence[Learned], size: int) -> list[Learned]:
        """At most so many, and none that adds too little. They are fitted again without the others."""
        kept, total = set(range(len(learned))), self._scorer(learned)
        queue, worth = [(-np.inf, number) for number in sorted(kept)], total(kept)
        # A rule's loss seldom shrinks as others go, so only the least is worked out again.
        while queue:
            self._start.table.progress("Choosing the best rules", 0, None)
            number = heapq.heappop(queue)[1]
            loss = round(worth - total(kept - {number}), 4)
            if queue and loss > queue[0][0]:
                heapq.heappush(queue, (loss, number))
            elif len(kept) > size or loss < self._least:
                kept, worth = kept - {number}, worth - loss
            else:
                break
        return self._refitted([learned[number] for number in sorted(kept)])

    def _scorer(self, learned: Sequence[Learned]) -> Callable[[set[int]], float]:
        """For the numbers of some rules, what their entities are worth. Trials that start alike share that work."""

        @lru_cache(maxsize=2 * len(Stage))
        def phase_after(earlier: tuple[tuple[int, ...], ...]) -> PhaseLearner:
            markup = self._start
            if earlier:
                markup = phase_after(earlier[:-1]).applied([learned[number].rule for number in earlier[-1]])
            return PhaseLearner(self._classes, markup, self._objective, self._vetoed)

        def total(numbers: set[int]) -> float:
            phases = tuple(tuple(own) for _, own in groupby(sorted(numbers), lambda number: learned[number][1:]))
            return phase_after(phases).before.total(self._objective.threshold)

        return total

    def _refitted(self, learned: list[Learned]) -> list[Learned]:
        markup, kept = self._start, list[Learned]()
        for (stage, number), own in groupby(learned, lambda one: one[1:]):
            phase = PhaseLearner(self._classes, markup, self._objective, self._vetoed)
            for one in own:
                phase.refit(one.rule.template)
            kept += [Learned(rule, stage, number) for rule in phase.rules]
            markup = phase.markup
        return kept
