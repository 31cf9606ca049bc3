import numpy as np
import pytest

from rulener.induction.ripper import Ripper

TABLE = np.random.RandomState(0).random_sample((900, 12)) < 0.4


def learned(weights, optimisations=0, most_conditions=3):
    return Ripper(TABLE, weights, np.random.RandomState(1), most_conditions, 2).rules(optimisations)


@pytest.mark.parametrize("optimisations", [0, 1])
def test_it_finds_the_rules_behind_noisy_classes(optimisations):
    is_positive = (TABLE[:, 0] & TABLE[:, 1]) | (TABLE[:, 2] & TABLE[:, 3] & TABLE[:, 4])
    is_positive[::40] ^= True
    assert set(map(frozenset, learned(np.where(is_positive, 1.0, -1.0), optimisations))) == {
        frozenset({0, 1}),
        frozenset({2, 3, 4}),
    }


def test_the_heavier_rows_come_first():
    weights = np.where(TABLE[:, 5] & TABLE[:, 6], 20.0, np.where(TABLE[:, 0] & TABLE[:, 1], 1.0, -5.0))
    assert set(learned(weights)[0]) == {5, 6}


def test_no_rule_has_more_conditions_than_allowed():
    assert {len(rule) for rule in learned(np.where(TABLE[:, :3].all(axis=1), 1.0, -1.0), 1, 2)} == {2}


def test_one_class_gives_no_rules():
    assert learned(np.ones(900)) == learned(-np.ones(900)) == []
