"""How likely each instance is to have each label, or none.

Raw text has no negative examples: what the seed left untagged is a mixture of names that it missed, names of other
kinds, and words that are no names. The seed's entities show in which contexts each label stands, and how often untagged
candidates stand in a label's most telling contexts bounds its share of them. All mentions of a name then vote together,
with its likeness to known names and to common words. Last, names that are spelt alike lend each other their verdicts.
"""

import warnings

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from rulener.induction import spelling
from rulener.induction.conditions import INSIDE
from rulener.induction.instances import NONE, Array, Instances
from rulener.induction.proposal import Proposal

MOST_FITTED = 60_000  # rows that one classifier is fitted on
MOST_BELIEVED = 0.9  # some mentions of any name are something else, or a piece of a longer name
_PARTS = 4
_CHUNK = 200_000
_CONTEXT_WEIGHT = 1.4  # against spelling, which is counted twice
_GUESS_SCORE = 2  # what the label that a doubtful rule gave counts for, in log odds


def _certain(labels: Array, classes: int) -> Array:
    return np.eye(classes, dtype=np.float32)[np.where(labels < classes, labels, NONE)]


def from_seed(instances: Instances, proposal: Proposal) -> Array:
    """A row for each instance; column 0 is for no label, and the others follow `instances.labels`."""
    beliefs, is_name = _certain(instances.label, instances.classes), instances.label < instances.classes
    sure, unknown = np.flatnonzero(is_name & ~instances.is_doubtful), np.flatnonzero(is_name & instances.is_doubtful)
    if not len(sure) or not len(unknown):
        return beliefs
    names, name_of, mentions = np.unique(instances.name[unknown], return_inverse=True, return_counts=True)
    written = [instances.names[name] for name in names]
    spelt = spelling.examples(instances, sure, proposal.seed.rules.lists, proposal.survey.common_words)

    heard = instances.in_distinct_contexts(unknown)
    by_mention, shares = _by_context(instances, heard, instances.in_distinct_contexts(sure))
    speaker = np.searchsorted(names, instances.name[heard])
    weights = np.bincount(speaker) ** 0.5  # mentions of one name are far from independent
    scores = _likeness(written, spelt, instances.classes)
    np.add.at(scores, speaker, _CONTEXT_WEIGHT * by_mention / weights[speaker, None])
    # A guess says nothing against a label that no rule guesses, such as one that the user has added to a pack.
    guessed = beliefs[unknown, 1:]
    guessed = guessed + np.outer(guessed.any(axis=1), ~guessed.any(axis=0))
    np.add.at(scores[:, 1:], name_of, _GUESS_SCORE * guessed / mentions[name_of, None])

    spellings = spelling.table(spelling.letters_and_words(name, spelt) for name in written)
    scores += np.log(_held_out_odds(spellings, _with_shares(scores, shares, weights), np.ones(len(names)), names))
    verdicts = np.minimum(_with_shares(scores, shares, weights), MOST_BELIEVED)
    verdicts[:, NONE] = 1 - verdicts[:, 1:].sum(axis=1)
    beliefs[unknown] = verdicts[name_of]
    return beliefs


def _by_context(instances: Instances, unknown: Array, known: Array) -> tuple[Array, Array]:
    """Log scores for the unknown rows, and each class's share of them."""
    rows = np.concatenate([unknown, known])
    weights = np.concatenate([instances.weights(unknown), instances.weights(known)])
    targets = _certain(np.concatenate([np.full(len(unknown), NONE), instances.label[known]]), instances.classes)
    around = [column for column, condition in enumerate(instances.conditions) if condition.spot not in INSIDE]
    chunks = (instances.matrix(rows[start : start + _CHUNK])[:, around] for start in range(0, len(rows), _CHUNK))
    odds = _held_out_odds(sparse.vstack(list(chunks), "csr"), targets, weights, instances.name[rows])
    odds = odds / odds[:, [NONE]]
    shares = _shares(odds, targets * weights[:, None])
    chances = odds[: len(unknown)] * shares
    chances[:, NONE] = np.maximum(1 - chances[:, 1:].sum(axis=1), 0.05)
    return np.log(chances / shares), shares


def _shares(odds: Array, mass: Array) -> Array:
    """Each label's share of the unknown rows: if its best contexts were its own alone, this many would fill them."""
    unknown = mass[:, NONE]
    shares = np.full(mass.shape[1], 1e-6)
    for label in range(1, len(shares)):
        if (known := mass[:, label]).any():
            is_telling = odds[:, label] >= np.median(odds[known > 0, label])
            bound = 0.9 * unknown[is_telling].sum() / unknown.sum() / (known[is_telling].sum() / known.sum())
            # With few examples no context is telling, and the bound would give the label everything.
            shares[label] += min(bound, max(4 * known.sum() / unknown.sum(), 0.15))
    shares *= min(1, 0.8 / shares.sum())
    shares[NONE] = 1 - shares[1:].sum()
    return shares


def _likeness(names: list[str], spelt: dict[int, set[str]], classes: int) -> Array:
    """Log scores for how much each name is spelt like each label's examples, or like a common word."""
    examples = [(name, label) for label, own in spelt.items() for name in spelling.sample(own)]
    labels = np.array([label for _, label in examples])
    weights = 2000 / np.bincount(labels).clip(300)[labels]  # labels weigh the same, unless one has very few examples
    table = spelling.table(map(spelling.letters, [*names, *(name for name, _ in examples)]))
    odds = _odds(table[len(names) :], _certain(labels, classes), weights, table[: len(names)])
    # No common word has a space, so that alone would make any phrase a name.
    return np.asarray(np.log(odds) * np.array([0.3 if " " in name else 0.65 for name in names])[:, None])


def _held_out_odds(features: sparse.csr_matrix, targets: Array, weights: Array, names: Array) -> Array:
    """Each row is judged by a classifier that has not seen its name."""
    odds = np.ones(targets.shape)
    for part in range(_PARTS):
        judged, fitted = np.flatnonzero(names % _PARTS == part), np.flatnonzero(names % _PARTS != part)
        fitted = fitted[:: len(fitted) // MOST_FITTED + 1]
        odds[judged] = _odds(features[fitted], targets[fitted], weights[fitted], features[judged])
    return odds


def _odds(features: sparse.csr_matrix, targets: Array, weights: Array, judged: sparse.csr_matrix) -> Array:
    """How much more likely than usual each class is, for each judged row."""
    odds = np.ones((judged.shape[0], targets.shape[1]))
    row, label = np.nonzero(targets > 0.02)
    if len(np.unique(label)) > 1 and all(judged.shape):
        mass = weights[row] * targets[row, label]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=0.4, max_iter=40).fit(features[row], label, mass)
        usual = np.bincount(label, mass)[model.classes_] / mass.sum()
        odds[:, model.classes_] = np.maximum(model.predict_proba(judged), 1e-6) / usual
    return odds


def _with_shares(scores: Array, shares: Array, weights: Array) -> Array:
    """Probabilities from log scores, shifted so that each class keeps its share."""
    for _ in range(20):
        scores = scores + np.log(shares * weights.sum() / (weights @ softmax(scores, axis=1) + 1e-12))
    return np.asarray(softmax(scores, axis=1))
