"""How likely each instance is to have each label, or none.

Raw text has no negative examples: what the seed left untagged is a mixture of names that it missed, names of other
kinds, and words that are no names. The seed's entities show in which contexts each label stands, and how often untagged
candidates stand in a label's most telling contexts bounds its share of them. A mention is then judged by its own
context, by those of the name's other mentions, by its likeness to known names, and by its shape.
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse
from scipy.special import softmax

from rulener.induction.conditions import INSIDE
from rulener.induction.instances import NONE, Array, Instances
from rulener.induction.proposal import Proposal
from rulener.induction.raw import spelling
from rulener.induction.raw.classifiers import held_out_odds, odds, table

MOST_BELIEVED = 0.9  # some mentions of any name are something else, or a piece of a longer name
_CHUNK = 200_000
# What each kind of evidence counts for, in log odds. They overlap, so most count for less than they claim.
_OWN_CONTEXT, _ALL_CONTEXTS, _SHARE, _GUESS, _ODD_SHAPE = 0.4, 0.6, 0.3, 2.5, 1.5
_ANYWHERE = 0.6  # even the best context for a label keeps this much of the usual share of words that are no names
_GUESSED_EXAMPLE = 0.7  # a guess is a weaker example of a context, but the only one of a rare name
# What the seed cannot show of the usual labels. Bodies stand where nouns do, so their contexts overstate them. Lists
# know the large places, whose contexts understate the small ones.
_LEANINGS = {
    "acronym": {"PER": -1.0, "ORG": 1.25},
    "word": {"LOC": 0.7, "ORG": -0.7, "MISC": -0.7},
    "words": {"PER": 0.3, "LOC": 0.4, "ORG": -0.5, "MISC": -0.7},
}
_LONGEST_ACRONYM = 4


def _certain(labels: Array, classes: int) -> Array:
    return np.eye(classes, dtype=np.float32)[np.where(labels < classes, labels, NONE)]


def from_seed(instances: Instances, proposal: Proposal, nouns: Mapping[str, float]) -> Array:
    """A row for each instance; column 0 is for no label, and the others follow `instances.labels`."""
    soft_labels, is_name = _certain(instances.label, instances.classes), instances.label < instances.classes
    sure, unknown = np.flatnonzero(is_name & ~instances.is_doubtful), np.flatnonzero(is_name & instances.is_doubtful)
    if not len(sure) or not len(unknown):
        return soft_labels
    names, name_of, mentions = np.unique(instances.name[unknown], return_inverse=True, return_counts=True)
    written = [instances.names[name] for name in names]
    common = {word.capitalize() for word in proposal.stats.common_words}

    by_mention, shares = _by_context(instances, unknown, instances.in_distinct_contexts(sure))
    heard = np.searchsorted(unknown, instances.in_distinct_contexts(unknown))
    scores = np.zeros((len(names), instances.classes))
    np.add.at(scores, name_of[heard], _ALL_CONTEXTS * by_mention[heard])
    scores /= np.bincount(name_of[heard])[:, None] ** 0.6  # mentions of one name are far from independent
    scores += _SHARE * np.log(shares)
    for row, name in enumerate(written):
        leanings = _LEANINGS["words" if " " in name else "acronym" if name.isupper() else "word"]
        scores[row] += [leanings.get(label, 0) for label in instances.labels[: instances.classes]]
    scores += _likeness(written, spelling.examples(instances, sure, proposal.seed.rules.lists, common), len(shares))
    only_opens = np.bincount(name_of, instances.opens_sentence(unknown)) == mentions
    scores[:, NONE] += _ODD_SHAPE * (only_opens + np.array([_oddities(name, common) for name in written]))

    scores = scores[name_of] + _OWN_CONTEXT * by_mention
    # A guess says nothing against a label that no rule guesses, such as one that the user has added to a pack.
    guessed = soft_labels[unknown, 1:]
    scores[:, 1:] += _GUESS * (guessed + np.outer(guessed.any(axis=1), ~guessed.any(axis=0)))
    is_no_noun = np.array([1 - max(nouns.get(word, 0) for word in name.split()) for name in written])
    verdicts = np.minimum(softmax(scores, axis=1) * is_no_noun[name_of, None], MOST_BELIEVED)
    verdicts[:, NONE] = 1 - verdicts[:, 1:].sum(axis=1)
    soft_labels[unknown] = verdicts
    return soft_labels


def _oddities(name: str, common: set[str]) -> int:
    """A common word to start with, a small word after a hyphen, a digit and shouting all speak against a name."""
    is_compound = "-" in name and name.rpartition("-")[2].islower()
    is_shouted = name.isupper() and (len(name) > _LONGEST_ACRONYM or name.capitalize() in common)
    return (name.split()[0] in common) + is_compound + any(map(str.isdigit, name)) + is_shouted


def _by_context(instances: Instances, unknown: Array, known: Array) -> tuple[Array, Array]:
    """Log scores for the unknown rows, and each class's share of them."""
    rows = np.concatenate([unknown, known])
    weights = np.concatenate([instances.weights(unknown), instances.weights(known)])
    targets = _certain(np.concatenate([np.full(len(unknown), NONE), instances.label[known]]), instances.classes)
    targets[: len(unknown), 1:] = _GUESSED_EXAMPLE * _certain(instances.label[unknown], instances.classes)[:, 1:]
    around = [column for column, condition in enumerate(instances.conditions) if condition.position not in INSIDE]
    chunks = (instances.matrix(rows[start : start + _CHUNK])[:, around] for start in range(0, len(rows), _CHUNK))
    odds = held_out_odds(sparse.vstack(list(chunks), "csr"), targets, weights, instances.name[rows])
    odds = odds / odds[:, [NONE]]
    shares = _shares(odds, targets * weights[:, None])
    chances = odds[: len(unknown)] * shares
    chances[:, NONE] = np.maximum(1 - chances[:, 1:].sum(axis=1), _ANYWHERE * shares[NONE])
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
    letters = table(map(spelling.letters, [*names, *(name for name, _ in examples)]))
    likeness = odds(letters[len(names) :], _certain(labels, classes), weights, letters[: len(names)])
    scores = np.log(likeness)
    as_a_name = np.log(likeness[:, 1:].mean(axis=1))
    scores[:, 1:] -= as_a_name[:, None]
    # No common word has a space, so that alone would make any phrase a sure name.
    scores[:, NONE] = np.maximum(scores[:, NONE] - as_a_name, -1) / 2
    return np.asarray(scores)
