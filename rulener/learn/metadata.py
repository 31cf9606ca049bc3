"""The rules that a model was trained beside, and how it fits the rules that it is loaded beside."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from rulener.language.ruleset import RuleSet
from rulener.learn.signatures import Signature, entries_of_lists, examples_of_rules, former_names
from rulener.learn.storage import field
from rulener.learn.templates import NO_GROUPS, FeatureGroup


class ModelWarning(UserWarning):
    """A model works, but not as well as it could."""


def packs_of(rules: RuleSet) -> list[str]:
    """Those that a model builds on. One such as `pii`, whose entities are all final, may come and go."""
    return sorted({rule.pack for rule in rules.rules.values() if rule.pack and rule.labels and not rule.is_final})


class Binding(NamedTuple):
    """How a model reads one rule set: the names by which it knows the lists and rules, and what it does without."""

    lists: Mapping[str, list[str]]
    renamed_rules: Mapping[str, str]
    lacking: FeatureGroup
    ignored_vetoes: frozenset[str]


@dataclass(frozen=True)
class Metadata:
    packs: list[str]
    own_rules: list[str]
    """The user's own rules that found something in the training text."""
    found_labels: list[str]
    """The labels of the rules' finds in the training text; none if it had only the rules to learn from."""
    lists: dict[str, Signature]
    """The lists whose hits it learned to weigh."""
    rules: dict[str, Signature]
    """The rules whose finds it learned to weigh, and the vetoes of its packs that hold for it."""
    overruled_vetoes: list[str]
    """The vetoes of its packs that the labels contradicted."""
    ignores_pack: bool = False
    """The labels contradicted the pack, so its finds count for nothing."""

    @classmethod
    def from_plain(cls, plain: Any) -> "Metadata":
        names = "packs", "own_rules", "found_labels", "overruled_vetoes"
        packs, own_rules, labels, overruled = (field(plain, name, list[str]) for name in names)
        lists, rules = (field(plain, name, dict[str, Signature]) for name in ("lists", "rules"))
        return cls(packs, own_rules, labels, lists, rules, overruled, field(plain, "ignores_pack", bool))

    @property
    def as_trained(self) -> Binding:
        """For the very rules that it was trained beside."""
        finds = NO_GROUPS if self.found_labels and not self.ignores_pack else FeatureGroup.FINDS
        lacking = finds | (NO_GROUPS if self.lists else FeatureGroup.LISTS)
        return Binding({name: [name] for name in self.lists}, {}, lacking, frozenset(self.overruled_vetoes))

    def bound_to(self, rules: RuleSet, used_lists: Iterable[str], file: str) -> Binding:
        """Rules and lists may come and go. With most of them gone, finding nothing no longer counts against a name."""
        same_lists, _, lacking, _ = self.as_trained
        entries = entries_of_lists(rules, used_lists)
        renamed_lists = former_names(self.lists, entries, entries)
        former_rules = former_names(self.rules, rules.rules, examples_of_rules(rules))
        renamed_rules = {name: former[0] for name, former in former_rules.items()}
        gone = _mostly_gone(self.own_rules, {*rules.rules, *renamed_rules.values()})
        if gone:
            lacking |= NO_GROUPS if self.packs else FeatureGroup.FINDS
            advice = "it does without them, and may find less; load it with those rules"
            warnings.warn(f"{file} was trained with rules that are not loaded ({gone}): {advice}", ModelWarning, 2)
        if lists := _mostly_gone(self.lists, set(entries).union(*renamed_lists.values())):
            lacking |= FeatureGroup.LISTS
            if not gone:
                advice = "it does without lists, and may find less; train it again with the rules that you use now"
                warnings.warn(f"{file} was trained with lists that are not loaded ({lists}): {advice}", ModelWarning, 2)
        # A veto that the pack has gained since may forbid what the labels called names.
        vetoes = (name for name, rule in rules.rules.items() if rule.is_veto and rule.pack in self.packs)
        ignored = frozenset(name for name in vetoes if renamed_rules.get(name, name) not in self.rules)
        return Binding({**same_lists, **renamed_lists}, renamed_rules, lacking, ignored)


def _mostly_gone(names: Collection[str], present: Collection[str]) -> str:
    gone = [name for name in names if name not in present]
    return ", ".join(gone[:3]) + " ..." * (len(gone) > 3) if 2 * len(gone) > len(names) else ""
