"""Knowing a rule or a list again after it was renamed: a list by its entries, and a rule by its examples.

A model's features hold the names that its rules and lists had in training, and it stores a signature for each.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from heapq import nsmallest
from zlib import crc32

from rulener.language.ruleset import RuleSet
from rulener.text.forms import without_case

Signature = list[int]
"""The number of entries or examples, and then the smallest of their checksums, which are a random sample."""

_SAMPLE = 16
_LEAST_SHARED = 0.25


def _checksums(texts: Iterable[str]) -> set[int]:
    return {crc32(without_case(text).encode(errors="replace")) for text in texts}


def signature(texts: Iterable[str]) -> Signature:
    checksums = _checksums(texts)
    return [len(checksums), *nsmallest(_SAMPLE, checksums)]


def entries_of_lists(rules: RuleSet, used_lists: Iterable[str]) -> dict[str, list[str]]:
    """Only a list that a rule uses gives features. One that just feeds another list is as good as gone."""
    return {name: entries for name in used_lists if (entries := rules.lists[name].names)}


def examples_of_rules(rules: RuleSet) -> dict[str, list[str]]:
    """An example belongs to the rule above it."""
    above = sorted((rule.place.file, rule.place.line, name) for name, rule in rules.rules.items())
    examples: defaultdict[str, list[str]] = defaultdict(list)
    for example in rules.examples:
        at = bisect_left(above, (example.place.file, example.place.line + 1))
        if at and above[at - 1][0] == example.place.file:
            examples[above[at - 1][2]].append(example.marked)
    return examples


def former_names(
    signatures: Mapping[str, Signature], present: Collection[str], contents: Mapping[str, list[str]]
) -> dict[str, list[str]]:
    """For each new name in `contents`, the stored names that it takes the place of, the closest first.

    It may have been renamed, have grown or shrunk on the way, or come from splitting or merging.
    """
    gone = {name: stored for name, stored in signatures.items() if name not in present and len(stored) > 1}
    former = {}
    for name in contents.keys() - signatures.keys() if gone else ():
        checksums = _checksums(contents[name])
        likeness = {}
        for old, (size, *sample) in gone.items():
            if (hits := len(checksums.intersection(sample))) >= len(sample) * _LEAST_SHARED:
                shared = size * hits / len(sample)
                likeness[old] = shared / max(size, len(checksums), 1)
        if alike := sorted((old for old in likeness if likeness[old] >= _LEAST_SHARED), key=likeness.__getitem__):
            former[name] = alike[::-1]
    return former
