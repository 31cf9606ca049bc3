"""Error-driven learning (Brill, 1995) of one phase: take the rule that gains most on the entities as they now stand."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from rulener.induction.search.markup import Markup
from rulener.induction.search.pool import Conditions, SpanPool, TokenFeatures
from rulener.induction.search.rules import Objective, RuleSearch, ScoredRule, Template
from rulener.induction.search.shapes import MEMORIES, PartKind, Shape, ShapePart
from rulener.induction.search.word_classes import WordClasses
from rulener.induction.table import NONE, Array


class PhaseLearner:
    """`vetoed` has, for each label, the tokens that cannot be a name of their own. A later rule wins ties."""

    def __init__(self, classes: WordClasses, before: Markup, objective: Objective, vetoed: Array) -> None:
        self.features, self.before, self.markup = TokenFeatures(classes, before), before, before
        self.objective, self.vetoed = objective, vetoed
        self.rules: list[ScoredRule] = []
        """The score of each is what it gained when it was taken."""
        self.known: dict[int, list[Conditions]] = {}
        """For each label, conditions to try on every run of words."""
        self._matches: dict[int, Markup] = {}
        self._candidates = self._accepted = before.take(np.zeros(0, int))

    def learn(self, shapes: Iterable[Shape], labels: Sequence[int], most: int, taken: set[Template]) -> Iterator[int]:
        """Gives the number of rules so far, now and then."""
        least, pools = self.objective.least_gain, (SpanPool(self.features, shape) for shape in shapes)
        wanted = ((pool, x) for pool in pools for x in labels if max(part.label for part in pool.shape) in (NONE, x))
        searches = [one for one in (self._search(*pair) for pair in wanted) if one.is_right.sum() > least]
        # The great gains come first. They change what is left so much that every shape is then looked at again.
        for floor, limit in ((3 * least, most * 2 // 3), (least, most)):
            queue = sorted((-self._gains(one).clip(min=0) @ one.pool.counts, n) for n, one in enumerate(searches))
            for search in searches:
                search.least, search.barred = floor, taken
                search.forget()
            # A gain seldom grows as rules are added, so only the best is worked out again.
            while queue and -queue[0][0] > floor and len(self.rules) < limit:
                yield len(self.rules)
                search = searches[number := heapq.heappop(queue)[1]]
                if not (choice := search.best(gains := self._gains(search))):
                    continue
                if not queue or choice.score >= -queue[0][0]:
                    refined = search.refined(choice, gains)
                    taken |= {choice.template, refined.template}
                    if self._taken(search, refined, max(least, refined.score / 2)):
                        search.forget()
                heapq.heappush(queue, (-choice.score, number))

    def recurring(self, label: int, runs: int) -> list[Conditions]:
        """The conditions that RIPPER finds for the likeliest names that are left."""
        shape = (ShapePart(PartKind.RUN, self.features.classes.name_word),)
        search = self._search(SpanPool(self.features, shape), label)
        return search.recurring(self._gains(search), runs)

    def refit(self, template: Template) -> None:
        """Takes a rule that was learned beside others, as it suits the entities now, if it still gains."""
        search = self._search(SpanPool(self.features, template.shape), template.label)
        if choice := search.weighed(template, gains := self._gains(search), np.flatnonzero(gains)):
            self._taken(search, search.refined(choice, gains), self.objective.least_gain)

    def applied(self, rules: Sequence[ScoredRule]) -> Markup:
        """The entities after a phase with just these rules."""
        candidates = self._candidates
        for number, rule in enumerate(rules):
            if id(rule) not in self._matches:
                search = self._search(SpanPool(self.features, rule.template.shape), rule.template.label)
                self._matches[id(rule)] = self._matched(search, rule, 0)
            own = self._matches[id(rule)]
            candidates = candidates.joined(replace(own, rule=own.rule + number))
        return self.before.under(candidates.settled())

    def _matched(self, search: RuleSearch, rule: ScoredRule, number: int) -> Markup:
        rows = search.marked(rule, rule.template.conditions, np.flatnonzero(self._is_allowed(search)))
        return Markup.by_rule(self.before.table, search.pool.spans.take(rows), rule.template.label, number)

    def _search(self, pool: SpanPool, label: int) -> RuleSearch:
        is_run = pool.shape[0].kind is PartKind.RUN and not pool.shape[1:]
        known = self.known.get(label, ()) if is_run else ()
        return RuleSearch(pool, label, pool.table.probability(pool.spans, label), self.objective, known)

    def _gains(self, search: RuleSearch) -> Array:
        pool, threshold = search.pool, self.objective.threshold
        if pool.shape[0].kind in MEMORIES and any(rule.template.shape == pool.shape for rule in self.rules):
            return np.zeros(len(pool.fold))
        gains = search.is_right - threshold - self.markup.displaced(pool.spans, threshold)
        is_possible = self._accepted.loses_to(pool.spans) & self._is_allowed(search)
        return np.asarray(gains.round(5) * pool.weights * is_possible)

    def _is_allowed(self, search: RuleSearch) -> Array:
        first, after, _ = search.pool.spans
        return np.asarray(~self.vetoed[search.blank.label, first] | (after - first > 1))

    def _taken(self, search: RuleSearch, rule: ScoredRule, least: float) -> bool:
        """Gains are summed as if candidates did not overlap, so each rule is tried before it is taken."""
        candidates = self._candidates.joined(self._matched(search, rule, len(self.rules)))
        after = self.before.under(accepted := candidates.settled())
        gain = after.total(self.objective.threshold) - self.markup.total(self.objective.threshold)
        if gain < least or rule.precision < self.objective.least_precision:
            return False
        self._candidates, self._accepted, self.markup = candidates, accepted, after
        self.rules.append(replace(rule, score=min(gain, rule.score)))
        return True
