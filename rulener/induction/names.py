"""Names to propose as lists, and the rules that find names again within a document."""

from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from rulener.induction.conditions import OPENS, Spot
from rulener.induction.instances import NONE, Array, Instances
from rulener.induction.proposal import ProposedRule, Stage
from rulener.language.limits import MATCH_TOKENS

Names = dict[str, str]
"""Each name's label."""

_LONGEST = 3 * MATCH_TOKENS  # characters


def _can_be_listed(name: str) -> bool:
    return 1 < len(name) <= _LONGEST and name.isprintable() and name[0] != "#"


def believed_names(instances: Instances, beliefs: Array, threshold: float) -> Names:
    """The names of raw text that recur, that the evidence is clear about, and that the seed is not sure of."""
    doubtful, best = instances.is_doubtful, beliefs.argmax(axis=1)
    is_new = doubtful & (best != NONE) & (beliefs.max(axis=1) >= threshold)
    heard = instances.in_distinct_contexts(np.flatnonzero(doubtful))
    is_new &= np.bincount(instances.name[heard], minlength=len(instances.names))[instances.name] >= 2
    places = instances.tokens[:, Spot.OPENING]
    # At the start of a sentence, any word has a capital.
    is_new &= np.isin(places, [place for place in np.unique(places) if OPENS not in instances.features_of(place)])
    is_new &= best != instances.label
    sure = set(zip(instances.name[~doubtful].tolist(), instances.label[~doubtful].tolist(), strict=True))
    new = dict(zip(instances.name[is_new].tolist(), best[is_new].tolist(), strict=True))
    disputed = {name for name, label in sure if new.get(name) != label}
    names = {instances.names[name]: instances.labels[label] for name, label in new.items() if name not in disputed}
    return {name: label for name, label in names.items() if _can_be_listed(name)}


def in_one_document(instances: Instances, names: Iterable[str]) -> set[str]:
    pairs = np.unique(instances.name.astype(np.int64) << 32 | instances.text)
    return set(names).intersection(instances.names[name] for name in np.flatnonzero(np.bincount(pairs >> 32) == 1))


def list_rules(names: Mapping[str, str], prefix: str, number: int, *, are_gold: bool) -> Iterator[ProposedRule]:
    # Raw text says nothing of a name where it was no candidate.
    guard = f"{prefix}apart" if are_gold else f"{prefix}apart (?! {prefix}opener)"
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
