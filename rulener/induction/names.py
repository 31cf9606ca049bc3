"""Names to propose as lists, and the rules that find names again within a document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from rulener.induction.conditions import OPENS, Spot
from rulener.induction.instances import NONE, Array, Instances
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.texts import CorpusText
from rulener.language.limits import MATCH_TOKENS
from rulener.text.forms import spaced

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


def gold_names(texts: Iterable[CorpusText], labels: Iterable[str]) -> Names:
    """Every name of a labelled corpus, with its commonest label."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    wanted = set(labels)
    for text in texts:
        for start, end, label in text.gold or ():
            if label in wanted and _can_be_listed(name := spaced(text.text[start:end])):
                counts[name][label] += 1
    return {name: own.most_common(1)[0][0] for name, own in counts.items()}


def leading_names(texts: Iterable[CorpusText], names: Names) -> Names:
    """The words that are a whole name even when a capital follows, as `British` is in `the British Concorde`."""
    votes = Counter[str]()
    for text in texts:
        for start, end, _ in text.gold or ():
            first, _, rest = spaced(text.text[start:end]).partition(" ")
            if rest[:1].isupper():
                votes[first] -= 1
            elif not rest and text.text[end : end + 1] == " " and text.text[end + 1 : end + 2].isupper():
                votes[first] += 1
    # Where a label's names seldom do so, those that did merely stood beside another name.
    leading = Counter(label for name, label in names.items() if votes[name] > 0)
    swallowed = Counter(label for name, label in names.items() if votes[name] < 0)
    labels = {label for label, count in leading.items() if count >= 5 and 2 * count > swallowed[label]}
    return {name: label for name, label in names.items() if votes[name] > 0 and label in labels}


def helpful_names(names: Names, before: Instances, after: Instances) -> Names:
    """Of the names that were listed `after`, those that did more good than harm."""
    was_right = Counter(before.names[name] for name in before.name[(before.label == before.gold) & (before.gold > 0)])
    is_listed = np.array([rule is not None and rule.phase.endswith("induced_names") for rule in after.rules])
    right, wrong = Counter[str](), Counter[str]()
    for row in np.flatnonzero(is_listed[after.rule]).tolist():
        name = after.names[after.name[row]]
        (right if after.label[row] == after.gold[row] else wrong)[name] += 1

    def helps(name: str) -> bool:
        # One that never matched on its own has done no harm.
        return right[name] > max(wrong[name], was_right[name]) or not wrong[name] + was_right[name]

    return {name: label for name, label in names.items() if helps(name)}


def list_rules(names: Mapping[str, str], prefix: str, number: int, *, are_gold: bool) -> Iterator[ProposedRule]:
    # Raw text says nothing of a name where it was no candidate.
    guard = f"{prefix}apart" if are_gold else f"{prefix}apart (?! {prefix}opener)"
    for label in sorted(set(names.values())):
        name, words = f"{label.lower()}_names", sorted(name for name in names if names[name] == label)
        pattern = f"{guard} {label}(@{name}) {prefix}name_end"
        yield ProposedRule(name, label, Stage.NAMES, pattern, words, f"names of {label}", number)


def leading_rules(names: Mapping[str, str], prefix: str) -> Iterator[ProposedRule]:
    for rule in list_rules(names, prefix, 1, are_gold=True):
        name = f"{rule.label.lower()}_leading_names"
        pattern = f"{prefix}apart {rule.label}(@{name}) {prefix}name_word"
        yield replace(rule, name=name, pattern=pattern, family=f"leading {rule.family}")


def memory_rules(labels: Iterable[str], stage: Stage, prefix: str, number: int) -> Iterator[ProposedRule]:
    for suffix, option in (("again", ""), ("in_part", " partial")):
        for label in sorted(labels):
            name = f"{'guessed_' if stage is Stage.ECHO else ''}{label.lower()}_{suffix}"
            pattern = f"{label}({prefix}name_start @{name} {prefix}name_end)"
            yield ProposedRule(name, label, stage, pattern, [], f"seen {label}{option}", number)
