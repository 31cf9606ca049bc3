"""Every entity and every candidate name of a corpus, with the tokens around it, as columns of numbers."""

import re
from array import array
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from rulener.induction.conditions import (
    KINDS,
    OPENS,
    Condition,
    Position,
    kind_of,
)
from rulener.induction.texts import FOLDS as FOLDS
from rulener.language.ruleset import Rule

Array = NDArray[Any]

NONE = 0
_K = TypeVar("_K", bound=Hashable)


class Numbers(dict[_K, int], Generic[_K]):
    """Numbers things in the order in which they are first asked for."""

    def __init__(self, nothing: _K) -> None:
        super().__init__({nothing: NONE})

    def __missing__(self, key: _K) -> int:
        self[key] = len(self)
        return self[key]


def damped(name: Array, text: Array, following: Array, power: float) -> Array:
    """Rules are for the text to come, so a frequent name, or a table's rows, weigh less than their number."""
    _, place, alike = np.unique(text.astype(np.int64) << 32 | following, return_inverse=True, return_counts=True)
    return np.asarray(np.bincount(name)[name] ** -power * np.minimum(1, 8 / alike[place]) ** 0.75)


@dataclass
class Instances:
    """A row is an entity, or an *open* candidate, which has no rule and no label. The rest are its look-up tables."""

    text: Array
    start: Array
    end: Array
    length: Array
    name: Array
    rule: Array
    label: Array
    gold: Array
    tokens: Array
    """For each `Position`, the number of what stands there."""
    names: list[str]
    rules: list[Rule | None]
    labels: list[str]
    features_of: Callable[[int], Sequence[str]]
    """What holds for the token with this number."""
    classes: int
    """`labels[1:classes]` are the labels of names, which can be learned."""

    def __len__(self) -> int:
        return len(self.name)

    @cached_property
    def fold(self) -> Array:
        """Documents are held out a fold at a time."""
        return self.text % FOLDS

    @cached_property
    def is_doubtful(self) -> Array:
        """The rows that are no examples to learn from."""
        return np.asarray(np.array(list(map(is_doubtful, self.rules)))[self.rule])

    def opens_sentence(self, rows: Array) -> Array:
        places = self.tokens[rows, Position.OPENING]
        return np.isin(places, [place for place in np.unique(places) if OPENS in self.features_of(place)])

    def in_distinct_contexts(self, rows: Array) -> Array:
        """A name that stands between the same two words again is no new evidence."""
        keys = np.column_stack([self.name[rows], self.tokens[rows, Position.BEFORE], self.tokens[rows, Position.AFTER]])
        return np.asarray(rows[np.unique(keys, axis=0, return_index=True)[1]])

    def weights(self, rows: Array) -> Array:
        return damped(self.name[rows], self.text[rows], self.tokens[rows, Position.AFTER], 0.5)

    @cached_property
    def _index(self) -> tuple[list[Condition], list[sparse.csr_matrix]]:
        """The conditions that hold for two names or more and, position by position, the tokens that they hold for."""
        conditions: list[Condition] = []
        tables = []
        for position in Position:
            pairs = np.unique(self.tokens[:, position].astype(np.int64) * len(self.names) + self.name)
            tokens, names = np.unique(pairs // len(self.names), return_counts=True)
            features, rows, columns = Numbers(""), array("i"), array("i")
            for token in tokens.tolist():
                for feature in self.features_of(token):
                    if kind_of(feature) in KINDS[position]:
                        rows.append(token)
                        columns.append(features[feature])
            shape = int(self.tokens.max(initial=NONE)) + 1, len(features)
            table = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)), shape)
            kept = np.flatnonzero(table[tokens].T @ names >= 2)
            written = list(features)
            conditions += [Condition(position, written[column]) for column in kept]
            tables.append(table[:, kept])
        return conditions, tables

    @property
    def conditions(self) -> list[Condition]:
        return self._index[0]

    def matrix(self, rows: Array) -> sparse.csr_matrix:
        """Which of `conditions` hold for these rows."""
        return sparse.hstack(
            [table[self.tokens[rows, position]] for position, table in enumerate(self._index[1])], "csr"
        )


def is_doubtful(rule: Rule | None) -> bool:
    """What a learned context found would only confirm that context, so it counts with the guesses."""
    return rule is None or bool(re.search(r"(\b|_)(guess|echo|induced_(\d+_)?context)$", rule.phase))
