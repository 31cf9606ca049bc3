"""The best rule for some candidates: RIPPER proposes its conditions, and held-out folds choose its list of words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from rulener.induction.conditions import WITHIN, Condition
from rulener.induction.instances import NONE, Array
from rulener.induction.labelled.held_out import without_each_fold
from rulener.induction.labelled.pool import ListSlot, SpanPool
from rulener.induction.ripper import Ripper

MOST_CONDITIONS = 3
_POSITIVES, _NEGATIVES = 500, 1500  # in a sample for RIPPER
_FEATURES = 60
_RULES_OF_A_RUN = 5
_FILLED = 12  # conjunctions that are tried with every slot
_KEPT = 6  # templates that are tried again when the gains have changed
_CONDITION_COST, _WORD_COST = 0.5, 0.02  # in entities
_MARGINS: tuple[float, ...] = (2.0, 0.9, 0.1)  # what a word must gain to be listed
_MARGINS_WITHIN = (2.0, 0.75)  # more than one name can give


class RuleTemplate(NamedTuple):
    conditions: tuple[Condition, ...]
    slot: ListSlot | None = None


@dataclass(frozen=True)
class ScoredRule:
    """`is_listed` says which of `words` fill the slot without each fold, and last with all."""

    template: RuleTemplate
    score: float
    precision: float
    words: Array | None = None
    is_listed: Array | None = None
    are_exceptions: bool = False
    """Whether the rule asks for any word but these."""


class RuleSearch:
    """Each call has `gains`: what marking each candidate would add now, or 0 where that is not possible."""

    def __init__(self, pool: SpanPool, is_right: Array, runs: int, least: float) -> None:
        self.pool, self.is_right, self.runs, self.least = pool, is_right, runs, least
        self.barred: set[RuleTemplate] = set()
        self._templates: list[RuleTemplate] | None = None
        self._chance = np.random.RandomState(0)  # the one generator whose stream numpy keeps from release to release

    def forget(self) -> None:
        """The next call runs RIPPER again, and does not just weigh the best templates of the last one."""
        self._templates = None

    def best(self, gains: Array) -> ScoredRule | None:
        rows = np.flatnonzero(gains)
        if self._templates is None:
            choices = list(self._fresh(gains, rows))
        else:
            choices = [self._weighed(one, gains, self._covered(one.conditions, rows)) for one in self._templates]
        ranked = sorted(filter(None, choices), key=lambda choice: -choice.score)
        self._templates = [choice.template for choice in ranked[:_KEPT]]
        return ranked[0] if ranked and ranked[0].score > self.least else None

    def simplified(self, choice: ScoredRule, gains: Array) -> ScoredRule:
        """Without the conditions that add nothing."""
        conditions, slot = choice.template
        for unwanted in conditions:
            fewer = tuple(one for one in conditions if one != unwanted)
            other = self._weighed(RuleTemplate(fewer, slot), gains, self._covered(fewer, np.flatnonzero(gains)))
            if other and other.score >= choice.score:
                return self.simplified(other, gains)
        return choice

    def marked(self, choice: ScoredRule) -> Array:
        """The rows that the rule marks, each with the words of the other folds."""
        conditions, slot = choice.template
        rows = self._covered(conditions, np.arange(len(self.pool.fold)))
        if slot is None or choice.words is None or choice.is_listed is None:
            return rows
        values = self.pool.values(slot, rows)
        at = np.searchsorted(choice.words, values).clip(max=len(choice.words) - 1)
        is_listed = (choice.words[at] == values) & choice.is_listed[self.pool.fold[rows], at]
        return np.asarray(rows[is_listed ^ choice.are_exceptions])

    def _covered(self, conditions: Sequence[Condition], rows: Array) -> Array:
        for condition in conditions:
            rows = rows[self.pool.holds(condition, rows)]
        return rows

    def _fresh(self, gains: Array, rows: Array) -> Iterator[ScoredRule | None]:
        covered: dict[tuple[Condition, ...], Array] = {(): rows}
        for rule in self._proposed(gains):
            for size in range(1, len(rule) + 1):
                for part in combinations(sorted(rule), size):
                    if part not in covered:
                        covered[part] = self._covered(part[-1:], covered[part[:-1]])
        floor, promise = self.least, {}
        for conditions, own in covered.items():
            yield (choice := self._weighed(RuleTemplate(conditions), gains, own))
            floor = max(floor, choice.score if choice else 0)
            promise[conditions] = gains[own].clip(min=0).sum(), gains[own].clip(max=0).sum()
        # A list takes most of the wrong rows away, and some of the right ones.
        for conditions in sorted(promise, key=lambda one: -promise[one][0] - 0.15 * promise[one][1])[:_FILLED]:
            for slot in self.pool.slots if 0.9 * promise[conditions][0] > floor else ():
                yield (choice := self._weighed(RuleTemplate(conditions, slot), gains, covered[conditions]))
                floor = max(floor, choice.score if choice else 0)

    def _proposed(self, gains: Array) -> Iterator[list[Condition]]:
        positives, negatives = np.flatnonzero(gains > 0), np.flatnonzero(gains < 0)
        for run in range(self.runs if len(positives) and len(negatives) else 0):
            good, bad = (
                self._chance.choice(rows, size, replace=False) if len(rows) > size else rows
                for rows, size in ((positives, _POSITIVES), (negatives, _NEGATIVES))
            )
            proportion = len(negatives) / len(bad) * len(good) / len(positives)
            weights = 2 * np.append(gains[good], gains[bad] * proportion * (1, 0.5, 2)[run % 3])
            table, conditions = self.pool.table(np.append(good, bad), weights > 0)
            columns = _telling(table, weights)
            table = np.hstack([table[:, columns], ~table[:, columns]])
            named = [conditions[at]._replace(is_negated=is_negated) for is_negated in (False, True) for at in columns]
            for rule in Ripper(table, weights, self._chance, MOST_CONDITIONS, _RULES_OF_A_RUN).rules(run % 3 == 2):
                yield [named[at] for at in rule]

    def _weighed(self, template: RuleTemplate, gains: Array, rows: Array) -> ScoredRule | None:
        if template in self.barred:
            return None
        if template.slot:
            return self._filled(template, template.slot, gains, rows)
        if gains[rows].sum() <= self.least:
            return None
        return ScoredRule(template, *self._judged(rows, gains, len(template.conditions)))

    def _judged(self, rows: Array, gains: Array, size: float) -> tuple[float, float]:
        """The gain less its standard error, in which the mentions of a name count as one, and less the rule's size."""
        by_name = np.bincount(self.pool.name[rows], gains[rows])
        score = by_name.sum() - np.sqrt(by_name @ by_name) - _CONDITION_COST * size
        return round(float(score), 6), float(self.is_right[rows].mean())

    def _filled(self, template: RuleTemplate, slot: ListSlot, gains: Array, rows: Array) -> ScoredRule | None:
        own, values, fold = gains[rows], self.pool.values(slot, rows), self.pool.fold[rows]
        total, best, votes, margins = own.sum(), None, own, _MARGINS
        if slot.position in WITHIN:
            # Whether a name is still a candidate in other folds depends on this one, and would give its label away.
            name = self.pool.name[rows]
            votes, margins = own / (np.bincount(name)[name] * self.pool.weights[rows]), _MARGINS_WITHIN
        for sign in (1, -1) if total > -0.5 * own.clip(min=0).sum() else (1,):
            is_useful = np.zeros(values.max(initial=NONE) + 1, bool)
            is_useful[values[own * sign > 0]] = True
            is_useful[NONE] = False
            words, at = np.flatnonzero(is_useful), np.flatnonzero(is_useful[values])
            item = np.searchsorted(words, values[at])
            sums = without_each_fold(item, fold[at], len(words), votes[at] * sign).round(6)
            elsewhere = sums[fold[at], item]
            for margin in margins:
                listed, cost = at[elsewhere > margin], _WORD_COST * np.count_nonzero(sums[-1] > margin)
                gain = sign * own[listed].sum() + total * (sign < 0) - cost
                if cost and gain > (best[0] + 0.5 if best else self.least):
                    best = gain, cost, listed, words, sums > margin, sign < 0
        if not best:
            return None
        _, cost, listed, words, is_listed, are_exceptions = best
        marked = np.delete(rows, listed) if are_exceptions else rows[listed]
        score, precision = self._judged(marked, gains, len(template.conditions) + 2)
        return ScoredRule(template, score - cost, precision, words, is_listed, are_exceptions)


def _telling(table: Array, weights: Array) -> list[int]:
    """The columns that say most about the classes, by chi-squared."""
    mass = np.stack([weights.clip(min=0), np.abs(weights)]).astype(np.float32)
    (hits, total), (positive, size) = mass @ table.astype(np.float32), mass.sum(axis=1)
    score = (hits - total * positive / size) / np.sqrt((total * (1 - total / size)).clip(min=0) + 1)
    return list(np.argsort(-np.abs(score).round(2), kind="stable")[:_FEATURES].tolist())
