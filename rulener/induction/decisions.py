"""What the user decided in review, kept for later runs."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from rulener.corpus.output import whole_file
from rulener.errors import InputError
from rulener.induction.definitions import Definition, Let, WordList
from rulener.induction.proposal import ProposedRule, Stage
from rulener.induction.texts import is_label
from rulener.language.syntax import ANY_LABEL
from rulener.text.decoding import decode

VERSION = 2
_KIND = "rulener induction decisions"
_FIELDS = {"name": str, "label": str, "stage": str, "pattern": str, "words": list, "family": str, "round": int}
_LATER = {"options": None, "priority": None, "is_veto": False}  # format 1 lacks these
_DEFINITIONS = {Let: ("name", "body", "comment"), WordList: ("name", "words", "options", "source", "comment")}
_STORED = [*_FIELDS, *_LATER, "precision"]


@dataclass
class Decisions:
    """A decision is about a rule's words one by one, so it still holds when a later run groups them differently."""

    path: str | None = None
    accepted: list[ProposedRule] = field(default_factory=list)
    rejected: list[ProposedRule] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    """The lists and macros that the accepted rules use, for a run that does not make them again."""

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
            accepted = [replace(_rule(record), is_accepted=True) for record in stored["accepted"]]
            definitions = {one.key: one for one in map(_definition, stored.get("definitions", ()))}
            return cls(path, accepted, list(map(_rule, stored["rejected"])), definitions)
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"a decision has a missing or wrong field ({error}); {advice}", path) from None

    def accept(self, rule: ProposedRule, dropped: Sequence[str] = (), uses: Iterable[Definition] = ()) -> None:
        """`dropped` are words that were taken out of it."""
        self.definitions |= {one.key: one for one in uses if isinstance(one, Let) or not one.is_always_written}
        self.accepted.append(replace(rule, is_accepted=True))
        self.rejected += [replace(rule, words=list(dropped))] if dropped else []
        self._save()

    def reject(self, rule: ProposedRule) -> None:
        self.rejected.append(rule)
        self._save()

    def undecided(self, key: str, words: Iterable[str]) -> list[str] | None:
        """The words of a proposed rule that are still open to review; None if nothing of it is."""
        decided = [rule for rule in self.accepted + self.rejected if rule.key == key]
        known = {word for rule in decided for word in rule.words}
        left = [word for word in words if word not in known]
        return left if left or not decided else None

    def rejected_cues(self, label: str, side: str) -> set[str]:
        """The words that were rejected as a sign of this label `before` or `after` a name."""
        name = rf"{label}\(\w+\)"
        family = re.compile(rf"{{word}} {name}" if side == "before" else rf"{name} {{word}}")
        return {word for rule in self.rejected if family.fullmatch(rule.family) for word in rule.words}

    def _save(self) -> None:
        stored = {"kind": _KIND, "version": VERSION}
        for verdict, rules in (("accepted", self.accepted), ("rejected", self.rejected)):
            stored[verdict] = [{name: getattr(rule, name) for name in _STORED} for rule in rules]
        stored["definitions"] = [
            {name: getattr(one, name) for name in _DEFINITIONS[type(one)]} for one in self.definitions.values()
        ]
        if self.path:
            with whole_file(self.path) as stream:
                stream.write(json.dumps(stored, ensure_ascii=False, indent=1) + "\n")


def _rule(record: dict[str, Any]) -> ProposedRule:
    for name, kind in _FIELDS.items():
        if type(record[name]) is not kind:
            raise TypeError(name)
    has_label = is_label(record["label"]) or record["label"] == ANY_LABEL
    if not (record["name"].isidentifier() and has_label and record["round"] > 0):
        raise ValueError(f"name, label or round of {record['name']!r}")
    if not all(isinstance(word, str) and word.isprintable() for word in record["words"]):
        raise ValueError(f"words of {record['name']!r}")
    precision = None if record["precision"] is None else float(record["precision"])
    if not 0 <= (precision or 0) <= 1:
        raise ValueError(f"precision of {record['name']!r}")
    fields: dict[str, Any] = {name: record[name] for name in _FIELDS} | {"stage": Stage(record["stage"])}
    fields |= {name: record.get(name, default) for name, default in _LATER.items()}
    if not (isinstance(fields["options"], str | None) and isinstance(fields["priority"], int | None)):
        raise ValueError(f"options or priority of {record['name']!r}")
    return ProposedRule(**fields, precision=precision)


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
