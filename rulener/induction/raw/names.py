"""Names to propose as lists, and the rules that find names again within a document."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from rulener.induction.instances import NONE, Array, Instances
from rulener.induction.proposal import ProposedRule, Stage
from rulener.language.limits import MATCH_TOKENS

Names = dict[str, str]
"""Each name's label."""

_LONGEST = 3 * MATCH_TOKENS  # characters


def _can_be_listed(name: str) -> bool:
    return 1 < len(name) <= _LONGEST and name.isprintable() and name[0] != "#"


def by_name(instances: Instances, soft_labels: Array) -> Array:
    """For each name, the mean soft label in each label over the mentions that the seed is not sure of."""
    doubtful = instances.is_doubtful
    sums = np.zeros((len(instances.names), soft_labels.shape[1]))
    np.add.at(sums, instances.name[doubtful], soft_labels[doubtful])
    return np.asarray(sums / sums.sum(axis=1, keepdims=True).clip(min=1e-9))


def believed_names(instances: Instances, soft_labels: Array, threshold: float) -> Names:
    """The names of raw text that recur, that the evidence is clear about, and that the seed is not sure of."""
    doubtful = instances.is_doubtful
    heard = instances.in_distinct_contexts(np.flatnonzero(doubtful))
    contexts = np.bincount(instances.name[heard], minlength=len(instances.names))
    soft_labels = by_name(instances, soft_labels)[instances.name]
    best = soft_labels.argmax(axis=1)
    is_new = doubtful & (best != NONE) & (best != instances.label) & (soft_labels.max(axis=1) >= threshold)
    is_new &= (contexts[instances.name] >= 2) & ~instances.opens_sentence(np.arange(len(instances)))
    sure = set(zip(instances.name[~doubtful].tolist(), instances.label[~doubtful].tolist(), strict=True))
    new = dict(zip(instances.name[is_new].tolist(), best[is_new].tolist(), strict=True))
    disputed = {name for name, label in sure if new.get(name) != label}
    names = {instances.names[name]: instances.labels[label] for name, label in new.items() if name not in disputed}
    return {name: label for name, label in names.items() if _can_be_listed(name)}


def in_one_document(instances: Instances, names: Iterable[str]) -> set[str]:
    pairs = np.unique(instances.name.astype(np.int64) << 32 | instances.text)
    return set(names).intersection(instances.names[name] for name in np.flatnonzero(np.bincount(pairs >> 32) == 1))


def list_rules(names: Mapping[str, str], prefix: str, number: int) -> Iterator[ProposedRule]:
    guard = f"{prefix}apart (?! {prefix}opener)"  # raw text says nothing of a name where it was no candidate
    for label in sorted(set(names.values())):
        name, words = f"{label.lower()}_names", sorted(name for name in names if names[name] == label)
        pattern = f"{guard} {label}(@{name}) {prefix}name_end"
        yield ProposedRule(name, label, Stage.NAMES, pattern, words, f"names of {label}", number)


def memory_rules(labels: Iterable[str], stage: Stage, prefix: str, number: int) -> Iterator[ProposedRule]:
    for suffix, option in (("again", ""), ("in_part", " partial")):
        for label in sorted(labels):
            name = f"{'guessed_' if stage is Stage.ECHO else ''}{label.lower()}_{suffix}"
            pattern = f"{label}({prefix}name_start @{name} {prefix}name_end)"
            yield ProposedRule(name, label, stage, pattern, [], f"seen {label}{option}", number)
