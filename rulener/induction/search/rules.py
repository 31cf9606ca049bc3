"""The best rule for some spans: a library's learner proposes its conditions, and held-out folds choose its list."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rulener.induction.search.conjunctions import Conjunction, by_ripper, by_tree
from rulener.induction.search.pool import Condition, Conditions, ListSlot, SpanPool
from rulener.induction.search.shapes import Shape
from rulener.induction.table import NONE, Array, without_each_fold

_POSITIVES, _NEGATIVES = 500, 1500  # in a sample to propose conditions from
# These bound the time of a search.
_FILLED = 6  # conjunctions that are tried with every slot
_KEPT = 6  # templates that are tried again when the gains have changed
_TRIED = 3  # conditions, in each step of hill climbing
_MARGINS = (2.0, 0.9)  # what a word must gain to be listed: much, or just more than one name can give
_CONDITION_SHARE = 0.02  # of a rule's gain each condition must bring, and half of the least gain; a list twice that
_STANDARD_ERRORS = 0.7  # so that three times in four a rule gains what it is credited with
_MOST_CONDITIONS = 2  # beside a list; more are hard to read, and were no more accurate


@dataclass(frozen=True)
class Objective:
    """A right entity gains 1 less `threshold`, and a wrong one loses `threshold`."""

    threshold: float
    least_gain: float
    least_precision: float


class Template(NamedTuple):
    """A rule, but for the words of its list."""

    shape: Shape
    label: int
    conditions: Conditions = ()
    slot: ListSlot | None = None


@dataclass(frozen=True)
class ScoredRule:
    """`is_listed` says which of `words` fill the slot without each fold, and last with all. The best come first."""

    template: Template
    score: float
    precision: float
    words: Array | None = None
    is_listed: Array | None = None


class RuleSearch:
    """Each call has `gains`: what marking each span would add now, or 0 where that is not possible.

    `known` are conditions to try beside those of a decision tree.
    """

    def __init__(
        self, pool: SpanPool, label: int, is_right: Array, objective: Objective, known: Sequence[Conditions] = ()
    ) -> None:
        self.pool, self.is_right, self._objective, self._known = pool, is_right, objective, known
        self.blank, self.least = Template(pool.shape, label), 0.0
        self.barred: set[Template] = set()
        self._templates: list[Template] | None = None
        self._chance = np.random.RandomState(0)  # the one generator whose stream numpy keeps from release to release

    def forget(self) -> None:
        """The next call asks for new conditions, and does not just weigh the best templates of the last one."""
        self._templates = None

    def best(self, gains: Array) -> ScoredRule | None:
        rows = np.flatnonzero(gains)
        if self._templates is None:
            choices = list(self._fresh(gains, rows))
        else:
            choices = [self.weighed(template, gains, rows) for template in self._templates]
        ranked = sorted(filter(None, choices), key=lambda choice: -choice.score)
        self._templates = [choice.template for choice in ranked[:_KEPT]]
        return ranked[0] if ranked and ranked[0].score > self.least else None

    def refined(self, choice: ScoredRule, gains: Array) -> ScoredRule:
        """Hill climbing: a condition goes, comes or takes another's place for as long as that gains."""
        rows, template = np.flatnonzero(gains), choice.template
        conditions = template.conditions
        fewer = list(combinations(conditions, len(conditions) - 1)) if conditions else []
        others = [template._replace(conditions=one) for one in fewer]
        others += [template._replace(slot=slot) for slot in (None, *self.pool.slots)]
        for kept in [*fewer, conditions]:
            if len(kept) < _MOST_CONDITIONS:
                own = self.marked(choice, kept, rows)
                for one in self._best_conditions(gains, own[self.pool.counts[own]]):
                    others.append(template._replace(conditions=tuple(sorted({*kept, one}))))
        scored = filter(None, (self.weighed(one, gains, rows) for one in others))
        best = max(scored, key=lambda one: one.score, default=choice)
        return self.refined(best, gains) if best.score > choice.score else choice

    def _best_conditions(self, gains: Array, rows: Array) -> Iterator[Condition]:
        rows, weights = self._sample(gains, rows, 4)
        table, conditions = self.pool.conditions(rows, weights > 0)
        sums = weights @ table.astype(np.float32)
        negated = np.where([one.can_negate for one in conditions], weights.sum() - sums, -np.inf)
        for column in np.argsort(-np.append(sums, negated).round(2), kind="stable")[:_TRIED].tolist():
            yield conditions[column % len(sums)]._replace(is_negated=column >= len(sums))

    def marked(self, choice: ScoredRule, conditions: Conditions, rows: Array) -> Array:
        """Those of the rows that the rule marks under these conditions, each with the words of the other folds."""
        rows, slot = self.pool.covered(conditions, rows), choice.template.slot
        if slot is None or choice.words is None or choice.is_listed is None:
            return rows
        values = self.pool.values(slot, rows)
        column = np.zeros(max(values.max(initial=0), choice.words.max()) + 1, int) - 1
        column[choice.words] = np.arange(len(choice.words))
        return np.asarray(rows[(column[values] >= 0) & choice.is_listed[self.pool.fold[rows], column[values]]])

    def _fresh(self, gains: Array, rows: Array) -> Iterator[ScoredRule | None]:
        covered: dict[Conditions, Array] = {(): rows}
        for part in sorted(self._proposed(gains, rows, by_tree).union(self._known), key=lambda one: (len(one), one)):
            covered[part] = self.pool.covered(part[-1:], covered[part[:-1]])
        floor, promise, counted = self.least, {}, gains * self.pool.counts
        for conditions, own in covered.items():
            yield (choice := self._scored(self.blank._replace(conditions=conditions), gains, own))
            floor = max(floor, choice.score if choice else 0)
            promise[conditions] = counted[own].clip(min=0).sum(), counted[own].clip(max=0).sum()
        # A list takes about six in seven of the wrong rows away.
        for conditions in sorted(promise, key=lambda one: -promise[one][0] - promise[one][1] / 7)[:_FILLED]:
            for slot in self.pool.slots if promise[conditions][0] > floor else ():
                template = self.blank._replace(conditions=conditions, slot=slot)
                yield (choice := self._scored(template, gains, covered[conditions]))
                floor = max(floor, choice.score if choice else 0)

    def _sample(self, gains: Array, rows: Array, scale: int = 1) -> tuple[Array, Array]:
        """Some of the rows, with weights that stand for all."""
        drawn, weights = [], []
        for side, size in ((rows[gains[rows] > 0], _POSITIVES * scale), (rows[gains[rows] < 0], _NEGATIVES * scale)):
            drawn.append(side[self._chance.randint(len(side), size=size)] if len(side) > size else side)
            weights.append(gains[drawn[-1]] * max(1, len(side) / size))
        return np.concatenate(drawn), np.concatenate(weights).astype(np.float32)

    def _proposed(
        self, gains: Array, rows: Array, learn: Callable[[Array, Array], list[Conjunction]]
    ) -> set[Conditions]:
        """Learners seldom agree on a whole conjunction, so its parts count too."""
        sample, weights = self._sample(gains, rows[self.pool.counts[rows]])
        if not ((weights > 0).any() and (weights < 0).any()):
            return set()
        table, conditions = self.pool.conditions(sample, weights > 0)
        rules = (sorted({conditions[at]._replace(is_negated=no) for at, no in rule}) for rule in learn(table, weights))
        rules = ([one for one in rule if one.can_negate or not one.is_negated] for rule in rules)
        return {part for rule in rules for size in range(_MOST_CONDITIONS) for part in combinations(rule, size + 1)}

    def recurring(self, gains: Array, runs: int) -> list[Conditions]:
        """What two runs of RIPPER agree on. Each run has another sample."""
        learn, rows = partial(by_ripper, chance=self._chance), np.flatnonzero(gains)
        votes = Counter(one for _ in range(runs) for one in self._proposed(gains, rows, learn))
        return sorted(one for one, count in votes.items() if count >= min(2, runs))

    def weighed(self, template: Template, gains: Array, rows: Array) -> ScoredRule | None:
        return self._scored(template, gains, self.pool.covered(template.conditions, rows))

    def _scored(self, template: Template, gains: Array, rows: Array) -> ScoredRule | None:
        if template in self.barred or not self.pool.is_sound(template.conditions, template.slot):
            return None
        if template.slot:
            return self._filled(template, template.slot, gains, rows)
        rows = rows[self.pool.counts[rows]]
        return ScoredRule(template, *self._judged(template, gains, rows)) if gains[rows].sum() > self.least else None

    def _judged(self, template: Template, gains: Array, rows: Array) -> tuple[float, float]:
        """The gain less its standard error, in which the mentions of a name count as one, and less the rule's size."""
        size = len(template.conditions) + 2 * bool(template.slot) + template.shape[0].is_linked
        by_name = np.bincount(self.pool.name[rows], gains[rows])
        gain = by_name.sum() - _STANDARD_ERRORS * np.sqrt(by_name @ by_name)
        score = gain * (1 - _CONDITION_SHARE) ** size - size * self._objective.least_gain / 2
        return round(float(score), 6), float(self.is_right[rows].mean())

    def _filled(self, template: Template, slot: ListSlot, gains: Array, rows: Array) -> ScoredRule | None:
        values = self.pool.values(slot, rows)
        is_useful = np.zeros(values.max(initial=NONE) + 1, bool)
        is_useful[values[gains[rows] > 0]] = True
        is_useful[NONE] = False
        words, at = np.flatnonzero(is_useful), np.flatnonzero(is_useful[values])
        item, rows = np.searchsorted(words, values[at]), rows[at]
        # A word must do well with several names, so each of them has one vote.
        _, pair, mentions = np.unique(item << 32 | self.pool.name[rows], return_inverse=True, return_counts=True)
        votes = gains[rows] / (mentions[pair] * self.pool.weights[rows])
        sums = without_each_fold(item, fold := self.pool.fold[rows], len(words), votes)
        elsewhere, best, floor = sums[fold, item] * self.pool.counts[rows], None, self.least
        for margin in _MARGINS:  # a longer list must gain more
            if sums[-1].max(initial=0) > margin and (gain := gains[rows[elsewhere > margin]].sum()) > floor:
                best, floor = margin, gain + self._objective.least_gain
        if not best:
            return None
        order = np.argsort(-sums[-1], kind="stable")
        score, precision = self._judged(template, gains, rows[elsewhere > best])
        return ScoredRule(template, score, precision, words[order], sums[:, order] > best)
