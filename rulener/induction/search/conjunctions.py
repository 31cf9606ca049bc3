"""Sets of conditions that may make a rule, from two libraries' learners. The search then judges them all alike.

Each takes a table of conditions, and a weight for each row that is above 0 if rules should cover it.
"""

import random
import warnings

import numpy as np
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor
from wittgenstein import RIPPER

from rulener.induction.table import Array

_DEPTH = 3  # conditions; the search tries their parts
_FEATURES = 60  # as Farkas, Szarvas and Kocsor kept
_RIPPER_ROWS, _RIPPER_FEATURES, _RIPPER_RULES = 300, 15, 4  # small runs, as its time grows with each of these

Conjunction = list[tuple[int, bool]]
"""Columns, each with whether it must not hold."""


def by_tree(table: Array, weights: Array) -> list[Conjunction]:
    """The best paths of a decision tree. It takes weights, and is quick enough for the hundreds of runs of a search."""
    columns = _telling(table, weights, _FEATURES)
    cells, learner = (
        table[:, columns].astype(np.float32),
        DecisionTreeRegressor(max_depth=_DEPTH, random_state=0),
    )
    with config_context(skip_parameter_validation=True):
        tree = learner.fit(cells, (weights > 0).astype(float), np.abs(weights).astype(float), check_input=False).tree_
    paths: dict[int, Conjunction] = {0: []}
    for node in np.flatnonzero(tree.children_left > 0).tolist():
        for child, is_negated in ((tree.children_left[node], True), (tree.children_right[node], False)):
            paths[child] = [*paths[node], (columns[tree.feature[node]], is_negated)]
    # A list may yet take wrong rows away, so those count half.
    promise = np.bincount(leaves := tree.apply(cells), np.maximum(weights, weights / 2))
    return [paths[leaf] for leaf in sorted(np.unique(leaves[weights > 0]).tolist(), key=lambda one: -promise[one])[:2]]


def by_ripper(table: Array, weights: Array, chance: np.random.RandomState) -> list[Conjunction]:
    """The rules of RIPPER (Cohen, 1995). It takes no weights, so its rows are drawn by theirs."""
    sides = (np.abs(weights * side, dtype=float) for side in (weights > 0, weights < 0))
    rows = np.concatenate([chance.choice(len(weights), _RIPPER_ROWS, p=side / side.sum()) for side in sides])
    columns = _telling(table[rows], np.sign(weights[rows]), _RIPPER_FEATURES)
    learner = RIPPER(k=0, max_rules=_RIPPER_RULES, max_rule_conds=_DEPTH, n_discretize_bins=None, random_state=1)
    state = random.getstate()  # it seeds the program's own generator
    try:
        with warnings.catch_warnings(action="ignore"):
            learner.fit(table[rows][:, columns].astype(int), (weights[rows] > 0).astype(int), pos_class=1)
    finally:
        random.setstate(state)
    return [[(columns[int(one.feature)], not one.val) for one in rule.conds] for rule in learner.ruleset_.rules]


def _telling(table: Array, weights: Array, count: int) -> list[int]:
    """The columns that say most about the classes, by chi-squared. scikit-learn's takes no weights."""
    mass = np.stack([weights.clip(min=0), np.abs(weights)]).astype(np.float32)
    (hits, total), (positive, size) = mass @ table.astype(np.float32), mass.sum(axis=1)
    score = (hits - total * positive / size) / np.sqrt((total * (1 - total / size)).clip(min=0) + 1)
    return list(np.argsort(-np.abs(score).round(2), kind="stable")[:count].tolist())
