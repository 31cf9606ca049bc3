"""From a training set to a model file."""

from dataclasses import asdict
from typing import Any, NamedTuple

from rulener.extras import needs_extra
from rulener.learn import storage
from rulener.learn.learners import DEFAULT_SELECTION, Learner
from rulener.learn.metadata import Metadata
from rulener.learn.model import METADATA_PART, NAMES_PART, POS_PART, Model
from rulener.learn.parameters import Biases, Tokenisation
from rulener.learn.pos import PosCounts
from rulener.learn.storage import Parts, to_json
from rulener.learn.training_set import TrainingSet
from rulener.progress import Progress, quietly

_LEAST_ODDS = 0.005
_NO_BIASES = Biases()


class Fit(NamedTuple):
    """A learner's weights: what goes into JSON, and arrays."""

    training_set: TrainingSet
    learner: Learner
    weights: dict[str, Any]
    arrays: Parts

    def model(self, biases: Biases = _NO_BIASES) -> Model:
        training_set, corpus = self.training_set, self.training_set.corpus
        # Rules that tag nearly every name-like word mostly have a reason for leaving the others.
        odds = min(1.0, max(_LEAST_ODDS, (1 / training_set.coverage - 1) ** 4)) if corpus.from_rules else 1.0
        names = {
            "learner": self.learner.value,
            "labels": training_set.labels,
            "from_rules": corpus.from_rules,
            "odds": odds,
            "biases": biases._asdict(),
            **asdict(training_set.candidates),
            **asdict(training_set.trimmer()),
            "known": training_set.known().to_plain(),
            "weights": self.weights,
        }
        return _model(training_set.metadata, corpus.tokens, corpus.pos, {NAMES_PART: to_json(names), **self.arrays})


def fit(
    training_set: TrainingSet, learner: Learner, select: int = DEFAULT_SELECTION, progress: Progress = quietly
) -> Fit:
    with needs_extra("learn"):
        if learner is Learner.CRF:
            from rulener.learn.fit_crf import fit_crf

            return Fit(training_set, learner, fit_crf(training_set, progress), {})
        from rulener.learn.fit_classifiers import FeatureMatrix
    return Fit(training_set, learner, *FeatureMatrix(training_set, select, progress).fit(learner.members))


def pos_model(pos: PosCounts) -> Model:
    """A model that only gives parts of speech."""
    return _model(Metadata([], [], [], {}, {}, []), Tokenisation.WORDS, pos, {})


def _model(metadata: Metadata, tokens: Tokenisation, pos: PosCounts | None, parts: Parts) -> Model:
    tagger = {POS_PART: to_json(pos.tagger().to_plain())} if pos else {}
    return Model(storage.write({METADATA_PART: to_json(asdict(metadata) | {"tokens": tokens}), **tagger, **parts}))
