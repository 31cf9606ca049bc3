"""Scoring what rules return beside spans: values, and facts with their arguments."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from decimal import Decimal, InvalidOperation
from math import isclose
from typing import Any

from rulener.corpus.documents import Document, GoldFact
from rulener.corpus.mistakes import Effect, Mention, Mistake, MistakeKind
from rulener.corpus.scoring import Counts
from rulener.entity import Entity, Fact, facts_of
from rulener.text.values import written_value, written_values

Roles = Mapping[str, Sequence[str]]
"""For each label of facts, its parts in the order in which the rules first name them."""

_NUMBERED = re.compile(r"arg\d+")  # brat's roles, where a project has not named them
_FLOAT_DIGITS = 1e-12


def is_same(gold: Any, found: Any) -> bool:
    """Gold from JSON has floats, and from brat only words, with `_` for a space."""
    if isinstance(gold, str) and isinstance(found, str):
        return gold in (found, "_".join(found.split()))
    if isinstance(found, bool) or isinstance(gold, bool):
        return found is not None and str(gold).lower() == str(found).lower()
    if not isinstance(found, int | Decimal | float):
        return bool(gold == found)
    if isinstance(gold, float) and not gold.is_integer():
        return isclose(gold, found, rel_tol=_FLOAT_DIGITS)
    try:
        return Decimal(str(gold)) == Decimal(str(found))
    except InvalidOperation:
        return False


class ValueScores:
    """Of the gold's values, how many the rules gave, by name."""

    def __init__(self) -> None:
        self.names: defaultdict[str, Counts] = defaultdict(Counts)

    def add(self, gold: Mapping[str, Any], found: Mapping[str, Any]) -> list[str]:
        """The result has the names of those that are wrong or missing."""
        wrong = [name for name, value in gold.items() if not is_same(value, found.get(name))]
        for name in gold:
            self.names[name].gold += 1
            self.names[name].found += name in found
            self.names[name].correct += name not in wrong
        return wrong

    @property
    def overall(self) -> Counts:
        return Counts.total(self.names.values())


class DetailScores:
    """Facts are scored for the labels that the gold uses. One is right if its label and arguments are."""

    def __init__(self, roles: Roles) -> None:
        self.values, self.fact_values = ValueScores(), ValueScores()
        self.has_values = False
        self._facts: defaultdict[str, Counts] = defaultdict(Counts)
        self._roles = roles

    @property
    def facts(self) -> dict[str, Counts]:
        return {label: counts for label, counts in sorted(self._facts.items()) if counts.gold}

    @property
    def all_facts(self) -> Counts:
        return Counts.total(self.facts.values())

    def add(self, document: Document, found: Sequence[Entity]) -> list[Mistake]:
        mistakes: list[Mistake] = []
        if values := document.details and document.details.values:
            self.has_values, gold = True, set(document.entities or ())
            for entity in found:
                if (wanted := values.get((entity.start, entity.end))) and (
                    entity.start,
                    entity.end,
                    entity.label,
                ) in gold:
                    mistakes += _wrong_values(document, entity, wanted, self.values)
        wanted_facts = {_key(fact): fact for fact in document.details.facts} if document.details else {}
        given = {self._key_like(fact, wanted_facts): fact for fact in facts_of(found)}
        for key, gold_fact in wanted_facts.items():
            self._facts[gold_fact.label].gold += 1
            if key not in given:
                mention = Mention.of(document, gold_fact, detail=_summary(gold_fact, document.text))
                mistakes.append(Mistake(MistakeKind.MISSED_FACT, mention, None, mention))
        for key, fact in given.items():
            self._facts[fact.label].found += 1
            if key in wanted_facts:
                self._facts[fact.label].correct += 1
                mistakes += _wrong_values(document, fact, wanted_facts[key].values, self.fact_values)
            else:
                mention = Mention.of(document, fact, fact.rule, fact.summary())
                mistakes.append(Mistake(MistakeKind.SPURIOUS_FACT, None, mention, mention))
        return mistakes

    def _key_like(self, fact: Fact, gold: Mapping[Hashable, GoldFact]) -> Hashable:
        """With its arguments by name, or by number where the gold has them so."""
        arguments = {name: (entity.start, entity.end) for name, entity in fact.arguments.items()}
        ordered = [arguments[name] for name in self._roles.get(fact.label, arguments) if name in arguments]
        numbered = fact.label, tuple(ordered)
        return numbered if numbered in gold else _key(GoldFact(fact.start, fact.end, fact.label, arguments, {}))


def _key(fact: GoldFact) -> Hashable:
    if not fact.arguments:
        return fact[:3]
    if all(map(_NUMBERED.fullmatch, fact.arguments)):
        return fact.label, tuple(span for _, span in sorted(fact.arguments.items()))
    return fact.label, frozenset(fact.arguments.items())


def _summary(fact: GoldFact, text: str) -> str:
    return written_values({name: text[start:end] for name, (start, end) in fact.arguments.items()} | dict(fact.values))


def _wrong_values(
    document: Document, entity: Entity, gold: Mapping[str, Any], scores: ValueScores
) -> Iterator[Mistake]:
    for name in scores.add(gold, entity.values):
        given = written_value(entity.values[name]) if name in entity.values else "nothing"
        found = Mention.of(document, entity, entity.rule, f"{name} = {given}")
        wanted = Mention.of(document, entity, detail=written_values({name: gold[name]}))
        yield Mistake(MistakeKind.VALUE, wanted, found, found)


def detail_changes(
    document: Document, old: Sequence[Entity], new: Sequence[Entity], roles: Roles
) -> Iterator[tuple[Effect, Mention]]:
    """The values and facts that only one of two rule sets got right."""
    before, after = ({_identity(one): one for one in DetailScores(roles).add(document, side)} for side in (old, new))
    in_both = {(e.start, e.end, e.label) for e in [*old, *facts_of(old)]}
    in_both &= {(e.start, e.end, e.label) for e in [*new, *facts_of(new)]}
    sides = [(before, after, Effect.GAINED, Effect.FIXED_MISTAKE), (after, before, Effect.LOST, Effect.NEW_MISTAKE)]
    for own, others, if_wanted, if_spurious in sides:
        for key, mistake in own.items():
            # An entity that came or went is already listed, whatever its values.
            if key not in others and (mistake.kind is not MistakeKind.VALUE or mistake.shown.span in in_both):
                if mistake.gold and (if_wanted is Effect.GAINED or not mistake.found):
                    yield if_wanted, mistake.gold
                else:
                    yield if_spurious, mistake.shown


def _identity(mistake: Mistake) -> Hashable:
    mention = mistake.gold or mistake.shown
    return mistake.kind, mention.span, mention.detail
