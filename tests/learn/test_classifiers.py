"""Our arrays give the answers that scikit-learn gives."""

import numpy as np
import pytest
from sklearn.preprocessing import normalize

import rulener
from rulener.learn import fit_classifiers
from rulener.learn.classifiers import Classifier, vote
from rulener.learn.examples import prepare
from rulener.learn.training_set import TrainingSet
from rulener.progress import quietly
from tests.learn.town_news import documents, marked_news

CORPORA = {"two classes": ["We met [Bo](PER) in May.", "Then [Al](PER) left."], "more": marked_news(15)}


def training_set_of(marked):
    corpus = prepare(rulener.compile(""), documents(marked))
    return TrainingSet(corpus, corpus.examples)


@pytest.mark.parametrize("corpus", CORPORA)
@pytest.mark.parametrize(
    ("learner", "class_name"), [("tree", "DecisionTreeClassifier"), ("mlp", "MLPClassifier"), ("svm", "SVC")]
)
def test_same_answers(learner, class_name, corpus, monkeypatch):
    made, make = [], getattr(fit_classifiers, class_name)
    monkeypatch.setattr(fit_classifiers, class_name, lambda *a, **k: made.append(make(*a, **k)) or made[0])
    training_set = training_set_of(CORPORA[corpus])
    table = fit_classifiers.FeatureMatrix(training_set, 100, quietly)
    plain, parts = table.fit([learner])
    ours, theirs, rows = Classifier(learner, plain, training_set.labels, parts).judge, made[0], table.rows[:60]
    columns = [row.indices.tolist() for row in rows]
    if learner == "svm":
        margins = theirs.set_params(decision_function_shape="ovo").decision_function(normalize(rows))
        expected = -margins[:, None] if margins.ndim == 1 else margins
        assert np.allclose([ours.margins(row) for row in columns], expected, atol=1e-3)
    else:
        tolerance = 0.07 if learner == "tree" else 1e-4  # Leaves are smoothed.
        assert np.allclose([ours.chances(row) for row in columns], theirs.predict_proba(rows), atol=tolerance)


def test_selection_keeps_the_most_telling_features():
    training_set = training_set_of(marked_news(15))
    features = fit_classifiers.FeatureMatrix(training_set, 30, quietly).features
    assert len(features) == 30
    assert "-1:word=mayor" in features
    assert "bias" not in features


def test_two_of_three_win_and_the_network_breaks_ties():
    first, second, third = np.array([0.4, 0.3, 0.3]), np.array([0.0, 1.0, 0.0]), np.array([0.3, 0.3, 0.4])
    assert vote(first, second, first).argmax() == 0
    assert vote(second, third, first).argmax() == 2
