"""Training the tree, the network and the SVM with scikit-learn, on the features that chi-squared ranks best."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_selection import chi2
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import normalize
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from rulener.learn.classifiers import Arrays, stored
from rulener.learn.storage import Parts
from rulener.learn.tags import OUTSIDE, TagSet
from rulener.learn.training_set import TrainingSet
from rulener.progress import Progress

_HIDDEN = 64
_BATCH = 200
_EPOCHS, _LEAST_STEPS = 8, 400
_SVM_TOKENS = 20_000  # Its time grows with the square of this.


class FeatureMatrix:
    """A row for each token, a column for each selected feature. A learner is fitted once, also for the vote."""

    def __init__(self, training_set: TrainingSet, select: int, progress: Progress) -> None:
        self._progress = progress
        self._fitted: dict[str, Arrays] = {}
        numbers = defaultdict[str, int](count().__next__)
        # The first row is empty, so that there is a token outside names in any corpus.
        columns, ends, tags = array("i"), array("i", [0, 0]), [OUTSIDE]
        for rows, row_tags in training_set.windows(TagSet(training_set.labels, False), numbers.__getitem__, progress):
            for row, tag in zip(rows, row_tags, strict=True):
                if row:
                    columns.extend(set(row))
                    ends.append(len(columns))
                    tags.append(tag)
        rows = csr_matrix((np.ones(len(columns), "f4"), columns, ends), (len(tags), len(numbers)))
        self.classes, self.answers = np.unique(tags, return_inverse=True)
        best = np.argsort(-np.nan_to_num(chi2(rows, self.answers)[0]), kind="stable")[:select]
        names = list(numbers)
        self.features = [names[column] for column in best]
        self.rows = rows[:, best].sorted_indices()

    def fit(self, learners: Sequence[str]) -> tuple[dict[str, Any], Parts]:
        for learner in learners:
            if learner not in self._fitted:
                self._progress(f"Training the {learner}", 0, None)
                self._fitted[learner] = {"tree": self._tree, "mlp": self._network, "svm": self._svm}[learner]()
        shapes, parts = stored({f"{one}.{name}": a for one in learners for name, a in self._fitted[one].items()})
        return {"features": self.features, "classes": self.classes.tolist(), "shapes": shapes}, parts

    def _tree(self) -> Arrays:
        leaf = 1 if len(self.answers) < 2000 else 5
        learner = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=leaf, random_state=0)
        tree = learner.fit(self.rows, self.answers).tree_
        counts = tree.value[:, 0] * tree.weighted_n_node_samples[:, None] + 0.01  # A small leaf is never sure.
        nodes = np.column_stack([tree.feature, tree.children_left, tree.children_right])
        return {"nodes": nodes, "chances": counts / counts.sum(axis=1, keepdims=True)}

    def _network(self) -> Arrays:
        batch = min(_BATCH, len(self.answers))
        learner = MLPClassifier((_HIDDEN,), alpha=0.01, batch_size=batch, random_state=np.random.RandomState(0))
        epochs = max(_EPOCHS, _LEAST_STEPS * batch // len(self.answers))
        for epoch in range(epochs):
            learner.partial_fit(self.rows, self.answers, classes=np.arange(len(self.classes)))
            self._progress("Training the mlp", epoch + 1, epochs)
        (inner, outer), (inner_bias, outer_bias) = learner.coefs_, learner.intercepts_
        if len(self.classes) == 2:  # There is then one output, the log-odds of the second class.
            outer, outer_bias = np.column_stack([0 * outer, outer]), np.append(0, outer_bias)
        return {"inner": inner, "inner_bias": inner_bias, "outer": outer, "outer_bias": outer_bias}

    def _svm(self) -> Arrays:
        drawn = np.random.RandomState(0).permutation(len(self.answers))[:_SVM_TOKENS]
        drawn = np.union1d(drawn, np.unique(self.answers, return_index=True)[1])
        rows = self.rows[drawn]
        learner = SVC(kernel="poly", degree=3, gamma=1, coef0=1, cache_size=500)
        learner.fit(normalize(rows), self.answers[drawn])
        sign = -1 if len(self.classes) == 2 else 1  # scikit-learn turns a lone pair round.
        return {
            "support": rows[learner.support_].astype("u1").toarray().T,
            "weights": sign * learner.dual_coef_.toarray(),
            "bias": sign * learner.intercept_,
            "firsts": np.cumsum(learner.n_support_) - learner.n_support_,
        }
