"""The rules that a model was trained beside, and what it must do without when it is loaded beside others."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any

from rulener.language.ruleset import RuleSet
from rulener.learn.storage import field
from rulener.learn.templates import FeatureGroup


class ModelWarning(UserWarning):
    """A model works, but not as well as it could."""


def packs_of(rules: RuleSet) -> list[str]:
    """Those that a model builds on. One such as `pii`, whose entities are all final, may come and go."""
    return sorted({rule.pack for rule in rules.rules.values() if rule.pack and rule.labels and not rule.is_final})


@dataclass(frozen=True)
class Metadata:
    packs: list[str]
    own_rules: list[str]
    """The user's own rules that found something in the training text."""
    found_labels: list[str]
    """The labels of the rules' finds that the model learned to weigh; none if it had only the rules to learn from."""
    lists: list[str]
    """The lists whose hits it learned to weigh."""

    @classmethod
    def from_plain(cls, plain: Any) -> "Metadata":
        return cls(*(field(plain, one.name, list[str]) for one in fields(cls)))

    @property
    def unused(self) -> FeatureGroup:
        return (FeatureGroup(0) if self.found_labels else FeatureGroup.FINDS) | (
            FeatureGroup(0) if self.lists else FeatureGroup.LISTS
        )

    def lacking(self, rules: RuleSet, file: str) -> FeatureGroup:
        """Rules and lists may come and go. With most of them gone, their silence no longer counts against a name."""
        lacking = self.unused
        gone = _mostly_gone(self.own_rules, rules.rules)
        if gone:
            lacking |= FeatureGroup(0) if self.packs else FeatureGroup.FINDS
            advice = "it does without them, and may find less; load it with those rules"
            warnings.warn(f"{file} was trained with rules that are not loaded ({gone}): {advice}", ModelWarning, 2)
        if lists := _mostly_gone(self.lists, {name for name, names in rules.lists.items() if names.names}):
            lacking |= FeatureGroup.LISTS
            if not gone:
                advice = "it does without lists, and may find less; train it again with the rules that you use now"
                warnings.warn(f"{file} was trained with lists that are not loaded ({lists}): {advice}", ModelWarning, 2)
        return lacking


def _mostly_gone(names: list[str], present: Collection[str]) -> str:
    gone = [name for name in names if name not in present]
    return ", ".join(gone[:3]) + " ..." * (len(gone) > 3) if 2 * len(gone) > len(names) else ""
