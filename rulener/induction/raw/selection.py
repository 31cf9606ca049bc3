"""From recurring templates to an ordered list of rules that hold up on held-out documents."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from rulener.induction.conditions import INSIDE, Condition, Position
from rulener.induction.instances import FOLDS, NONE, Array, Instances
from rulener.induction.raw.templates import Template

FEWEST_NAMES = 4  # different ones, for a rule or for a word in its list
FEWEST_NAMES_FOR_A_CUE = 2
FLATTERY = 0.15
_DOUBT = 2.5  # a word starts out with this many matches that are as good as usual
_SLACK = 0.05  # how far a rule may fall below the threshold on held-out documents


@dataclass(frozen=True)
class LearnedRule:
    """`words` fill the template's slot, commonest first. `band` is the threshold's number."""

    template: Template
    words: tuple[Condition, ...]
    band: int
    precision: float
    rows: Array
    """The instances of the pool that it covers, whether or not an earlier rule does."""


class InstancePool:
    """The rows that new rules may tag: all open, or all tagged."""

    def __init__(self, instances: Instances, soft_labels: Array, rows: Array) -> None:
        self.conditions, self.rows = instances.conditions, rows
        self.table = instances.matrix(rows).tocsc()
        self.soft_labels, self.weights = soft_labels[rows], instances.weights(rows)
        self.fold, self.name, self.label = instances.fold[rows], instances.name[rows], instances.label[rows]
        self.columns = {condition: column for column, condition in enumerate(self.conditions)}
        self._kinds: dict[tuple[Position, str], list[int]] = defaultdict(list)
        for column, condition in enumerate(self.conditions):
            self._kinds[condition.position, condition.kind].append(column)
        self._fillers: dict[Condition, Array] = {}

    def covered(self, conditions: Iterable[Condition]) -> Array:
        starts, rows = self.table.indptr, self.table.indices
        each = [rows[starts[column] : starts[column + 1]] for column in map(self.columns.__getitem__, conditions)]
        return reduce(lambda a, b: np.intersect1d(a, b, True), each) if each else np.arange(len(self.rows))

    def fillers(self, slot: Condition) -> Array:
        """For each row, the column of the condition that fills the slot, or -1."""
        if slot not in self._fillers:
            columns = np.array(self._kinds[slot.position, slot.kind], int)
            cells = self.table[:, columns].tocoo()
            self._fillers[slot] = np.full(len(self.rows), -1)
            self._fillers[slot][cells.row] = columns[cells.col]
        return self._fillers[slot]


class _Family:
    """All the rules that one template can become."""

    def __init__(self, pool: InstancePool, template: Template) -> None:
        self.pool, self.template = pool, template
        positions = {condition.position for condition in (*template.fixed, template.slot) if condition}
        self.lacks_context = positions <= {*INSIDE, Position.OPENING, Position.CLOSING}
        rows = pool.covered(template.fixed)
        self.base = rows = rows[pool.label[rows] != template.label]
        columns = pool.fillers(template.slot)[rows] if template.slot else np.zeros(len(rows), int)
        self.rows = rows[columns >= 0]
        self.columns, self.word = np.unique(columns[columns >= 0], return_inverse=True)
        self.is_new_name = np.zeros(len(self.rows))
        self.is_new_name[np.unique(pool.name[self.rows] * np.int64(len(self.columns)) + self.word, True)[1]] = 1

    def choose(self, is_left: Array, threshold: float, trust: float) -> tuple[Array, float, float]:
        """The words to keep; and how much was right, of how much, when each fold met the words of the others."""
        pool, rows, label = self.pool, self.rows, self.template.label
        weights = pool.weights[rows] * is_left[rows]
        cell = self.word * FOLDS + pool.fold[rows]
        right, total, names = (
            np.bincount(cell, values, len(self.columns) * FOLDS).reshape(-1, FOLDS)
            for values in (weights * pool.soft_labels[rows, label] * trust, weights, self.is_new_name * is_left[rows])
        )
        base = self.base[is_left[self.base]]
        usual = pool.weights[base] @ pool.soft_labels[base, label] / (pool.weights[base].sum() + 1)
        usual = min(usual, threshold - 0.15)

        slot = self.template.slot
        fewest = FEWEST_NAMES_FOR_A_CUE if slot and slot.position not in INSIDE else FEWEST_NAMES

        def holds(right: Array, total: Array, names: Array) -> Array:
            is_precise = right + _DOUBT * usual >= threshold * (total + _DOUBT)
            return np.asarray(is_precise & (names >= fewest))

        sums = [values.sum(axis=1, keepdims=True) for values in (right, total, names)]
        held_out = holds(sums[0] - right, sums[1] - total, sums[2] - names)
        return holds(*sums)[:, 0], right[held_out].sum(), total[held_out].sum()


def select(pool: InstancePool, templates: Sequence[Template], thresholds: Sequence[float]) -> list[LearnedRule]:
    """Takes the template that gains most on the rows left, again and again."""
    families = [_Family(pool, template) for template in templates]
    is_left = np.ones(len(pool.rows), bool)
    least = max(3, pool.weights.sum() / 4000)
    learned: list[LearnedRule] = []
    # Soft labels about raw text are partly drawn from spelling, so they flatter a rule that has no context.
    flattery = 0 if np.isin(pool.soft_labels, (0, 1)).all() else FLATTERY
    for band, threshold in enumerate(thresholds):
        # A gain seldom grows as rows are taken, so only the best is worked out again.
        queue = [(-np.inf, number) for number in range(len(families))]
        while queue:
            family = families[number := heapq.heappop(queue)[1]]
            words, right, total = family.choose(is_left, threshold, 1 - flattery * family.lacks_context)
            if not words.any() or right < least or right < (threshold - _SLACK) * total:
                continue
            gain = (right - (threshold - 0.1) * total) * 0.8 ** len(family.template.fixed)
            if queue and (-gain, number) > queue[0]:
                heapq.heappush(queue, (-gain, number))
                continue
            rows = family.rows[words[family.word]]
            is_left[rows] = False
            commonest = np.argsort(-np.bincount(family.word), kind="stable")
            columns = family.columns[commonest[words[commonest]]] if family.template.slot else ()
            filled = tuple(pool.conditions[column] for column in columns)
            learned.append(LearnedRule(family.template, filled, band, float((right + 0.5) / (total + 1)), rows))
    return [replace(rule, rows=pool.rows[rule.rows]) for rule in _without_subsumed(learned, len(pool.rows))]


def _without_subsumed(rules: list[LearnedRule], size: int) -> list[LearnedRule]:
    """A rule goes if the others give each of its rows the same label, on the same side of memory."""

    def outcome(rules: list[LearnedRule]) -> Array:
        verdicts = np.full((size, 2), NONE)
        for rule in reversed(rules):
            verdicts[rule.rows] = rule.template.label, min(rule.band, 1)
        return verdicts

    wanted = outcome(rules)
    for rule in list(rules):
        others = [other for other in rules if other is not rule]
        if np.array_equal(outcome(others), wanted):
            rules = others
    return rules
