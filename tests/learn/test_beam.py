from collections import Counter
from itertools import pairwise, product
from math import exp
from random import Random

import pytest

from rulener.learn import beam
from rulener.learn.tags import NAT, OUTSIDE, TagSet, pack


@pytest.mark.parametrize("marks_ends", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_with_a_wide_beam_the_chances_are_the_exact_marginals(seed, marks_ends, monkeypatch):
    monkeypatch.setattr(beam, "MARGIN", 60 * NAT)
    monkeypatch.setattr(beam, "MOST_PATHS", 10_000)
    random, tags, length = Random(seed), TagSet(["A", "B"], marks_ends), 4
    every = range(len(tags))
    transitions = [[random.randint(-NAT, NAT) for _ in every] for _ in every]
    scores = [[random.randint(-2 * NAT, 2 * NAT) for _ in every] for _ in range(length)]
    exact, total = Counter(), 0
    for row in product(every, repeat=length):
        steps = list(pairwise([OUTSIDE, *row, OUTSIDE]))
        if all(tags.may_follow(tag, last) for last, tag in steps):
            score = sum(transitions[last][tag] for last, tag in steps) + sum(map(list.__getitem__, scores, row))
            total += exp(score / NAT)
            exact.update(dict.fromkeys(tags.decode("".join(map(chr, row))), exp(score / NAT)))
    packed = {token: pack(enumerate(row)) for token, row in enumerate(scores)}
    chances = {}
    assert beam.BeamSearch(tags, transitions).window(0, range(length), packed.get, chances) == length
    assert chances == pytest.approx({name: weight / total for name, weight in exact.items()}, rel=0.01)
