"""RIPPER (Cohen, 1995) on weighted rows: grow and prune rules one by one, then optimise each in turn."""

from dataclasses import dataclass
from math import log2

import numpy as np

from rulener.induction.instances import Array

Conjunction = tuple[int, ...]
"""Columns that must all hold, in the order in which they were added."""

_SURPLUS_BITS = 64  # how far the description length may rise above its lowest before no more rules are tried


@dataclass
class Ripper:
    """`table` says which conditions hold for which rows. A row's weight is above 0 if rules should cover it."""

    table: Array
    weights: Array
    chance: np.random.RandomState
    most_conditions: int
    most_rules: int
    prune_share: float = 1 / 3

    def __post_init__(self) -> None:
        self._cells = self.table.astype(np.float32)
        self._mass = np.stack([self.weights.clip(min=0), (-self.weights).clip(min=0)]).astype(np.float32)

    def rules(self, optimisations: int = 0) -> list[Conjunction]:
        rules = self._extended([])
        for _ in range(optimisations):
            for number in range(len(rules)):
                rules[number] = self._optimised(rules[:number], rules[number], rules[number + 1 :])
            rules = self._extended(rules)
        return rules

    def _extended(self, rules: list[Conjunction]) -> list[Conjunction]:
        """IREP*: adds rules for the positives that are left."""
        shortest = self._description_length(rules)
        while len(rules) < self.most_rules:
            growing, pruning = self._split(rules)
            rule = self._pruned(self._grown((), growing), pruning)
            if not rule or (length := self._description_length([*rules, rule])) > shortest + _SURPLUS_BITS:
                break
            rules, shortest = [*rules, rule], min(shortest, length)
        return rules

    def _optimised(self, before: list[Conjunction], rule: Conjunction, after: list[Conjunction]) -> Conjunction:
        """The best of the rule, a revision of it, and a replacement grown from nothing."""
        growing, pruning = self._split(before + after)
        variants = [rule, *(self._pruned(self._grown(start, growing), pruning) for start in (rule, ()))]
        return min(filter(None, variants), key=lambda one: self._description_length([*before, one, *after]))

    def _split(self, rules: list[Conjunction]) -> tuple[Array, Array]:
        left = np.flatnonzero(~self._covered(rules))
        is_pruning = self.chance.random_sample(len(left)) < self.prune_share
        return left[~is_pruning], left[is_pruning]

    def _grown(self, rule: Conjunction, rows: Array) -> Conjunction:
        """Adds the condition with the most information gain, as FOIL does, until no negative is covered."""
        rows = rows[self.table[rows][:, rule].all(axis=1)] if rule else rows
        while len(rule) < self.most_conditions:
            mass = self._mass[:, rows]
            positive, negative = mass.sum(axis=1)
            if not (positive and negative):
                break
            right, wrong = mass @ self._cells[rows]
            gains = right * (np.log2((right + 0.1) / (right + wrong + 1)) - log2(positive / (positive + negative)))
            if gains[best := int(gains.round(3).argmax())] <= 0:
                break
            rule, rows = (*rule, best), rows[self.table[rows, best]]
        return rule

    def _pruned(self, rule: Conjunction, rows: Array) -> Conjunction:
        """Without the last conditions, if it does as well on these rows without them."""
        right, wrong = self._mass[:, rows] @ np.logical_and.accumulate(self.table[:, rule][rows], axis=1)
        return rule[: int(((right - wrong) / (right + wrong + 1)).round(3).argmax()) + 1] if rule else ()

    def _covered(self, rules: list[Conjunction]) -> Array:
        covered = np.zeros(len(self.table), bool)
        for rule in rules:
            covered |= self.table[:, rule].all(axis=1)
        return covered

    def _description_length(self, rules: list[Conjunction]) -> float:
        """The bits that it takes to send the rules, and then their mistakes."""
        covered = self._covered(rules)
        theory = sum(0.5 * (log2(len(rule) + 1) + _subset_bits(self.table.shape[1], len(rule))) for rule in rules)
        (right, wrong), (missed, left) = self._mass @ covered, self._mass @ ~covered
        return theory + _subset_bits(right + wrong, wrong) + _subset_bits(missed + left, missed)


def _subset_bits(size: float, chosen: float) -> float:
    return sum(-part * log2(part / size) for part in (chosen, size - chosen) if part > 0)
