"""Many short runs of RIPPER, and the conjunctions that they agree on."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from rulener.induction.conditions import FORMS, GOES_ON, INSIDE, OPENS, UNCOMMON, Condition, Position
from rulener.induction.instances import FOLDS, NONE, Array, Instances
from rulener.induction.ripper import Ripper

MOST_CONDITIONS = 3
RECURRENCES = 2
_POSITIVES = 400
_FEATURES = 60
_NEGATIVES_FOR_A_POSITIVE = (1, 2, 4)
_PRUNE_SIZES = (0.33, 0.2)
_NEAR = (Position.BEFORE, Position.ABBREVIATION, Position.APPOSITION, Position.FIRST, Position.LAST)


class Template(NamedTuple):
    """A rule with one word left open: `slot` is any condition of the kind that fills it. Some have no slot."""

    label: int
    fixed: tuple[Condition, ...]
    slot: Condition | None


def recurring(instances: Instances, soft_labels: Array, pool: Array, label: int, runs: int) -> Iterator[list[Template]]:
    """Does one run for each item, and gives the templates that have recurred with it. `pool` has the rows to tag."""
    votes = Counter[Template]()
    everything = np.flatnonzero(instances.label < soft_labels.shape[1])
    for run in range(runs):
        # Tagged names show more contexts, but their insides show only what the seed can find.
        is_context_only = run % 3 == 2 and instances.label[pool[0]] == NONE
        rows = everything if is_context_only else pool
        rows = rows[instances.fold[rows] != run % FOLDS]
        rules = _run(instances, rows, soft_labels[rows, label], run, is_context_only) if len(rows) else []
        templates = {template for rule in rules for template in _templates(label, rule)}
        votes.update(templates)
        yield sorted((one for one in templates if votes[one] == min(RECURRENCES, runs)), key=repr)


def cue_templates(label: int) -> list[Template]:
    """A cue word that is rare never pays for a rule in RIPPER, though a list of them does."""
    return [Template(label, (), Condition(position, "word=")) for position in (*_NEAR, Position.AFTER)]


def shape_templates(label: int, instances: Instances, form: str | None) -> Iterator[Template]:
    """What pays in most languages is tried whether or not RIPPER comes upon it: endings, acronyms, rows of names."""
    known = set(instances.conditions)
    plain = Condition(Position.FIRST, UNCOMMON), Condition(Position.OPENING, GOES_ON)
    slots = [
        Condition(Position.BEFORE, "word="),
        Condition(Position.LAST, "suffix=__"),
        Condition(Position.LAST, "suffix=___"),
    ]
    entity = f"entity={instances.labels[label]}"
    shapes = [
        *(((*plain, Condition(Position.WHOLE, f"form={one}")), slot) for one in FORMS[:2] for slot in (None, *slots)),
        *(((), Condition(Position.LAST, f"suffix={'_' * size}")) for size in (3, 4) if form),
        *(((Condition(Position.FIRST, "Upper"), Condition(Position.FIRST, f"length={size}")), None) for size in (3, 4)),
        ((), Condition(Position.BEFORE, "suffix=____")),
        ((Condition(Position.OPENING, OPENS),), Condition(Position.AFTER, "word=")),
        ((Condition(Position.SECOND_BEFORE, entity),), Condition(Position.BEFORE, "word=")),
        ((Condition(Position.SECOND_AFTER, entity),), Condition(Position.AFTER, "word=")),
    ]
    return (Template(label, fixed, slot) for fixed, slot in shapes if known.issuperset(fixed))


def _templates(label: int, rule: list[Condition]) -> Iterator[Template]:
    """Runs seldom agree on a whole rule, so its parts count too."""
    for size in range(1, len(rule) + 1):
        for part in combinations(sorted(rule), size):
            words = [condition for condition in part if condition.is_lexical]
            yield Template(label, part, None)
            for word in words:
                blank = Condition(word.position, f"{word.feature.partition('=')[0]}={'_' * len(word.value)}")
                slot = Condition(word.position, "word=") if word.kind == "word" else blank
                yield Template(label, tuple(other for other in part if other != word), slot)


def _run(
    instances: Instances, rows: Array, soft_labels: Array, run: int, is_context_only: bool
) -> list[list[Condition]]:
    chance = np.random.RandomState(run)  # the one generator whose stream numpy keeps from release to release
    is_positive = chance.random_sample(len(rows)) < soft_labels
    # Sampling without replacement, by weight.
    order = np.argsort(chance.exponential(size=len(rows)) / instances.weights(rows), kind="stable")
    positives = rows[order[is_positive[order]][:_POSITIVES]]
    negatives = rows[order[~is_positive[order]][: len(positives) * _NEGATIVES_FOR_A_POSITIVE[run // 2 % 3]]]
    if min(len(positives), len(negatives)) < 3:
        return []
    table = instances.matrix(np.concatenate([positives, negatives]))
    is_allowed = np.array([not (is_context_only and one.position in INSIDE) for one in instances.conditions])
    columns = _distinct(table, _telling(table, len(positives), is_allowed), instances.conditions)
    if not columns:
        return []
    weights = np.where(np.arange(table.shape[0]) < len(positives), 1.0, -1.0)
    ripper = Ripper(table[:, columns].toarray() > 0, weights, chance, MOST_CONDITIONS, 15, _PRUNE_SIZES[run % 2])
    return [[instances.conditions[columns[at]] for at in rule] for rule in ripper.rules(int(run % 4 == 1))]


def _distinct(table: sparse.csr_matrix, columns: Array, conditions: list[Condition]) -> list[int]:
    """Of conditions that hold for the same rows, the one that is easiest to read."""
    plainest = sorted(
        columns.tolist(), key=lambda at: (conditions[at].kind != "word", conditions[at].position not in _NEAR)
    )
    by_rows: dict[bytes, int] = {}
    for column, cells in zip(plainest, table[:, plainest].toarray().T, strict=True):
        by_rows.setdefault(cells.tobytes(), column)
    return list(by_rows.values())


def _telling(table: sparse.csr_matrix, positives: int, is_allowed: Array) -> Array:
    """The columns that go with the positives, which are the first rows, by chi-squared."""
    hits, total = table[:positives].getnnz(axis=0), table.getnnz(axis=0)
    share = positives / table.shape[0]
    score = (hits - total * share) / np.sqrt(total * (1 - total / table.shape[0]) + 1) * is_allowed * (hits >= 2)
    best = np.argsort(-score, kind="stable")[:_FEATURES]
    return np.asarray(best[score[best] > 0])
