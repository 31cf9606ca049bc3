"""Training the CRF with python-crfsuite, and taking its weights out."""

import os
from collections import defaultdict
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any

import pycrfsuite

from rulener.learn.crf import HEAVIEST
from rulener.learn.tags import NAT, OUTSIDE, TagSet
from rulener.learn.training_set import TrainingSet
from rulener.progress import Progress

_ITERATIONS = 70
_L1, _L2 = 0.05, 0.5
_L2_BESIDE_RULES = 3  # The rules' finds say most of it, so single words need less weight.
_MOST_LABELS_WITH_ENDS = 8  # Time grows with the square of the number of tags.
_EDGE = "edge"


class _Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
    progress: Progress

    def message(self, message: str) -> None:
        if self.logparser.feed(message) == "iteration":
            self.progress("Training the CRF", self.logparser.last_iteration["num"], _ITERATIONS)


def fit_crf(training_set: TrainingSet, progress: Progress) -> dict[str, Any]:
    tags = TagSet(training_set.labels, marks_ends=len(training_set.labels) <= _MOST_LABELS_WITH_ENDS)
    # crfsuite sees only numbers, so that no word can upset the text in which it reports its weights.
    numbers = defaultdict[str, bytes](map(b"%d".__mod__, count()).__next__)
    edge = [numbers[_EDGE]]
    trainer = _Trainer(verbose=False)
    trainer.progress = progress
    for rows, row_tags in training_set.windows(tags, numbers.__getitem__, progress):
        # A window starts after a token that is outside names; crfsuite has no other way to know.
        trainer.append([edge, *(row or edge for row in rows)], list(map(str, [OUTSIDE, *row_tags])))
    scale = training_set.copies * training_set.caution
    penalties = {"c1": scale * _L1, "c2": scale * (_L2_BESIDE_RULES if training_set.metadata.found_labels else _L2)}
    trainer.set_params({**penalties, "max_iterations": _ITERATIONS, "feature.possible_transitions": True})
    with TemporaryDirectory() as folder:
        trainer.train(file := os.path.join(folder, "weights"))
        with (tagger := pycrfsuite.Tagger()).open(file):
            found = tagger.info()
    names, every = list(numbers), range(len(tags))
    weights = sorted(
        (names[int(name)], int(tag), _whole(weight)) for (name, tag), weight in found.state_features.items()
    )
    weights = [entry for entry in weights if entry[2] and entry[0] != _EDGE]
    return {
        "marks_ends": tags.marks_ends,
        "transitions": [[_whole(found.transitions.get((str(a), str(b)), 0)) for b in every] for a in every],
        **{name: [entry[column] for entry in weights] for column, name in enumerate(["features", "tags", "weights"])},
    }


def _whole(weight: float) -> int:
    return max(-HEAVIEST, min(HEAVIEST, round(weight * NAT)))
