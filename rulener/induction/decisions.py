"""What the user decided in review, kept for later runs."""

import json
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from rulener.corpus.output import whole_file
from rulener.engine import Engine
from rulener.errors import InputError, RuleError
from rulener.induction import migration
from rulener.induction.evidence import CrossValidation
from rulener.induction.proposal import Proposal, ProposedRule, Stage
from rulener.induction.texts import is_label
from rulener.induction.writing.definitions import Definition, Let, WordList, renamed, unused
from rulener.language.syntax import ANY_LABEL, quote
from rulener.learn.provenance import DECISIONS, learned_outputs
from rulener.text.decoding import decode
from rulener.text.forms import ignoring_case

VERSION = 3
_KIND = "rulener induction decisions"
_FIELDS: dict[str, Any] = {
    **dict.fromkeys(["name", "label", "stage", "pattern", "family", "description", "list_name"], str),
    **dict.fromkeys(["words", "dropped"], list),
    "round": int,
    "options": str | None,
    "priority": int | None,
    "is_veto": bool,
}
_DEFINITIONS = {Let: ("name", "body", "comment"), WordList: ("name", "words", "options", "source", "comment")}


@dataclass
class Decisions:
    """A decision is about a rule's words one by one, so it still holds when a later run groups them differently."""

    path: str | None = None
    accepted: list[ProposedRule] = field(default_factory=list)
    rejected: list[ProposedRule] = field(default_factory=list)
    """Of a rule that has `dropped` words, only those are rejected."""
    definitions: dict[str, Definition] = field(default_factory=dict)
    """The lists and macros that the accepted rules use, for a run that does not make them again."""
    earlier: list["Decisions"] = field(default_factory=list)
    """Those on the learned files in the seed. What they rejected stays out."""

    @classmethod
    def load(cls, path: str) -> "Decisions":
        if not os.path.exists(path):
            return cls(path)
        advice = "mend it, or delete it to review afresh"
        try:
            stored = json.loads(decode(Path(path).read_bytes(), path))
        except (ValueError, RecursionError) as error:
            reason = f"not valid JSON ({getattr(error, 'msg', 'too large')}); {advice}"
            raise InputError(reason, path, getattr(error, "lineno", None)) from None
        if not isinstance(stored, dict) or stored.get("kind") != _KIND or type(stored.get("version")) is not int:
            raise InputError(f"not a file of review decisions; {advice}", path)
        if stored["version"] > VERSION:
            raise InputError("these decisions are from a later release of rulener; upgrade it", path)
        try:
            stored = migration.upgraded(stored) if stored["version"] < VERSION else stored
            accepted = [replace(_rule(record), is_accepted=True) for record in stored["accepted"]]
            definitions = {one.key: one for one in map(_definition, stored["definitions"])}
            return cls(path, accepted, list(map(_rule, stored["rejected"])), definitions)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(f"a decision has a missing or wrong field ({error}); {advice}", path) from None

    def inherit(self, seed: Engine) -> None:
        paths = (stem + DECISIONS for stem in learned_outputs(seed))
        self.earlier = [self.load(path) for path in paths if path != os.path.realpath(self.path or "")]

    @property
    def rejections(self) -> list[ProposedRule]:
        return [rule for own in (*self.earlier, self) for rule in own.rejected]

    def accept(self, rule: ProposedRule, uses: Iterable[Definition] = ()) -> None:
        self.definitions |= {one.key: one for one in uses if isinstance(one, Let) or not one.is_always_written}
        self.accepted.append(replace(rule, is_accepted=True, is_edited=False, dropped=[]))
        self._save()

    def reject(self, rule: ProposedRule) -> None:
        self._withdraw(rule)
        self.rejected.append(replace(rule, is_accepted=False, dropped=[]))
        self._save()

    def drop(self, rule: ProposedRule, words: Collection[str]) -> None:
        self.rejected.append(replace(rule, words=sorted(words), dropped=sorted(words)))
        for own in self.accepted:
            own.words = [word for word in own.words if own.key != rule.key or word not in words]
        self._save()

    def undo(self, rule: ProposedRule, words: Collection[str] | None = None) -> None:
        """Takes back every decision on a rule, or only the dropping of these words; given none, all but drops."""
        if not words:
            self._withdraw(rule)
        for own in (*self.earlier, self):
            if (others := list(_without(own.rejected, rule.key, words))) != own.rejected or own is self:
                own.rejected = others
                own._save()

    def _withdraw(self, rule: ProposedRule) -> None:
        self.accepted = [own for own in self.accepted if (own.key, own.words) != (rule.key, rule.words)]

    def applied(self, learned: Proposal, budget: int) -> Proposal:
        """The learned rules with the accepted ones in their places, and without what was rejected."""
        keys, seed = {rule.key for rule in learned.rules}, learned.seed.rules
        # A rejected rule that was not learned again as it was may have come back in another form.
        unwanted = [rule for rule in self.rejections if rule.dropped or rule.key not in keys]
        taken, rules = {*seed.rules, *seed.lists}, list[ProposedRule]()
        accepted = [_named(rule, taken) for rule in self.accepted]
        for rule in learned.rules:
            dropped = [word for own in self.rejections if own.key == rule.key for word in own.dropped]
            own = [one for one in accepted if one.key == rule.key]
            rules += [replace(one, held_out=rule.held_out, dropped=dropped) for one in own]
            accepted = [one for one in accepted if one.key != rule.key]
            if left := self._undecided(rule, [one for one in unwanted if not one.dropped or one.is_name_list]):
                rules.append(_named(replace(left, dropped=dropped), taken))
        rules += [one for one in accepted if not one.is_switch_off or set(one.words) <= seed.rules.keys()]
        ranked = sorted((rule for rule in rules if rule.is_in_budget), key=lambda one: (not one.is_accepted, -one.gain))
        surplus = {rule.name for rule in ranked[budget:] if not rule.is_accepted}
        stored = {key: one for key, one in self.definitions.items() if one.name not in (*seed.lists, *seed.macros)}
        definitions = {key: _weeded(one, unwanted) for key, one in (stored | learned.definitions).items()}
        definitions = {key: definitions[key] for key in [*learned.definitions, *stored]}
        return replace(learned, definitions=definitions).with_rules([one for one in rules if one.name not in surplus])

    def _undecided(self, rule: ProposedRule, unwanted: Sequence[ProposedRule]) -> ProposedRule | None:
        """The rule with those of its words that are still open to review; None if nothing of it is."""
        decided = [one for one in (*self.accepted, *self.rejections) if one.key == rule.key]
        if any(_names_a_cue(rule, one) for one in unwanted):
            return None
        decided += [one for one in unwanted if one.sign == rule.sign and one.is_name_list == rule.is_name_list]
        fold = ignoring_case if "ignore case" in (rule.options or "") else str
        known = {fold(word) for one in decided for word in one.words}
        left = [word for word in rule.words if fold(word) not in known]
        is_open = left or not (rule.words or decided)
        return replace(rule, words=left) if is_open else None

    def repeats(self, learned: Proposal, evidence: CrossValidation) -> set[str]:
        """The names of the rules that find much the same as a rejected rule that is written in another way."""
        keys, taken = {rule.key for rule in learned.rules}, learned.taken | {rule.own_list for rule in learned.rules}
        rejected = (rule for rule in self.rejections if rule.is_in_budget and not rule.dropped and rule.key not in keys)
        lists = replace(learned, definitions=self.definitions | learned.definitions)
        lists = lists.with_rules([rule for rule in learned.rules if not rule.is_in_budget])
        rules = [
            rule for rule in (_named(one, taken) for one in rejected) if _loads(lists.with_rules([*lists.rules, rule]))
        ]
        tried = evidence.measured(lists.with_rules(lists.rules + rules)) if rules else []
        return {
            rule.name
            for old, rule in product(tried, learned.rules)
            if old.is_in_budget and rule.is_in_budget and (old.label, old.is_veto) == (rule.label, rule.is_veto)
            if 2 * len(rule.found & old.found) > max(len(rule.found), len(old.found) / 2)  # it ran without rivals
        }

    def _save(self) -> None:
        stored: dict[str, Any] = {"kind": _KIND, "version": VERSION}
        for verdict, rules in (("accepted", self.accepted), ("rejected", self.rejected)):
            stored[verdict] = [{name: getattr(rule, name) for name in _FIELDS} for rule in rules]
        stored["definitions"] = [
            {name: getattr(one, name) for name in _DEFINITIONS[type(one)]} for one in self.definitions.values()
        ]
        if self.path:
            with whole_file(self.path) as stream:
                stream.write(json.dumps(stored, ensure_ascii=False, indent=1) + "\n")


def _loads(proposal: Proposal) -> bool:
    """A stored rule may use a list that this run has not made."""
    try:
        return bool(proposal.engine())
    except RuleError:
        return False


def _without(rejected: list[ProposedRule], key: str, words: Collection[str] | None) -> Iterator[ProposedRule]:
    for rule in rejected:
        if rule.key != key or (words and not rule.dropped):
            yield rule
        elif words is not None and rule.dropped and (left := [word for word in rule.words if word not in words]):
            yield replace(rule, words=left, dropped=left)


def _names_a_cue(rule: ProposedRule, rejected: ProposedRule) -> bool:
    """Whether the pattern itself has one of the rejected words, on the same side of the same label."""
    (label, side), (before, _, rest) = rejected.sign, rule.pattern.partition(f"{rule.label}(")
    beside = {"before": before.split()[-1:], "after": rest.rpartition(") ")[2].split()[:1]}.get(side, [])
    return label == rule.sign[0] and any(one.removesuffix("i") in map(quote, rejected.words) for one in beside)


def _weeded(definition: Definition, unwanted: Sequence[ProposedRule]) -> Definition:
    """A shared list, less the cues that were rejected and the names that were dropped."""
    if isinstance(definition, Let) or not definition.sign:
        return definition
    own = (one for one in unwanted if one.sign == definition.sign and (one.sign[1] != "within" or one.dropped))
    words = {form for one in own for word in one.words for form in (word, ignoring_case(word))}
    return replace(definition, words=[word for word in definition.words if word not in words])


def _named(rule: ProposedRule, taken: set[str]) -> ProposedRule:
    """Under names that are still free."""
    name = unused([rule.name], taken)
    listed = unused([rule.list_name], taken) if rule.list_name else name
    pattern = renamed(rule.pattern, lambda one: f"@{listed}" if one == f"@{rule.own_list}" else one)
    return replace(rule, name=name, list_name=rule.list_name and listed, pattern=pattern)


def _rule(record: dict[str, Any]) -> ProposedRule:
    fields = {name: record[name] for name in _FIELDS}
    for name, kind in _FIELDS.items():
        if not isinstance(fields[name], kind):
            raise TypeError(name)
    fields["stage"] = Stage(fields["stage"])
    rule = ProposedRule(**fields)
    has_label = is_label(rule.label) or rule.label == ANY_LABEL
    if not (rule.name.isidentifier() and rule.own_list.isidentifier() and has_label and rule.round > 0):
        raise ValueError(f"name, label or round of {rule.name!r}")
    if not all(isinstance(word, str) and word.isprintable() for word in (*rule.words, rule.description)):
        raise ValueError(f"words of {rule.name!r}")
    return rule


def _definition(record: dict[str, Any]) -> Definition:
    kind: type[Definition] = Let if "body" in record else WordList
    fields = {name: record[name] for name in _DEFINITIONS[kind]}
    texts = [*(value for name, value in fields.items() if name != "words"), *fields.get("words", ())]
    if (
        not all(isinstance(text, str) and text.replace("\n  ", "").isprintable() for text in texts)
        or not fields["name"].isidentifier()
    ):
        raise ValueError(f"definition of {fields['name']!r}")
    return kind(**fields)
