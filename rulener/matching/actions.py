"""What a match does besides marking spans: testing conditions, adding values to entities, and making facts."""

from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import product
from math import prod
from typing import Any, NamedTuple, TypeVar

from rulener.entity import Entity, Fact
from rulener.errors import RuleError
from rulener.language import limits, syntax
from rulener.language.ruleset import Rule
from rulener.matching.automaton.captures import Capture, MatchBindings
from rulener.matching.automaton.pikevm import Matches
from rulener.matching.gazetteer.entries import Origins
from rulener.matching.lattice import Lattice

E = TypeVar("E", bound=Entity)
Span = tuple[int, int]


class FailedCondition(NamedTuple):
    first: int
    mark: Capture
    condition: syntax.Clause
    match_start: int


def entity_of(kind: type[E], lattice: Lattice, first: int, mark: Capture, origins: Origins) -> E:
    """The entity or fact of a mark. The entities that it took in must still stand."""
    after, found = first + mark.length, lattice.found
    start, end = lattice.span(first, after)
    if not (mark.parts or mark.lists or mark.taken or mark.program):
        return kind(lattice.text[start:end], mark.label, start, end, mark.rule_name, None, mark, None)
    taken = [(at, found[first + at].entity) for at in mark.taken if first + at in found] if mark.taken else ()
    context = lattice.offsets[first : after + 1], origins, taken, lattice.today
    entity = kind(lattice.text[start:end], mark.label, start, end, mark.rule_name, None, mark, context)
    if taken and mark.program and not mark.program.reads_beyond:  # Their values may be added to later.
        entity._values = mark.values_of(entity)
    return entity


class Actions:
    """One phase's work on one document.

    `matches_of(rule, node, token)` runs the automaton from a node. `previous` are the labels that rules look back for.
    """

    def __init__(
        self,
        lattice: Lattice,
        origins: Origins,
        matches_of: Callable[[Rule, int, int], Matches],
        previous: Collection[str],
    ) -> None:
        self.lattice, self.origins, self.matches_of = lattice, origins, matches_of
        self.failed: list[FailedCondition] = []
        self.added: list[tuple[int, Capture, dict[str, Any]]] = []
        self._facts: defaultdict[Rule, list[tuple[int, Capture]]] = defaultdict(list)
        standing = [span.entity for span in lattice.spans()] if previous else []
        self._earlier = {
            label: [entity for entity in standing if label in (entity.label, syntax.ANY_LABEL)] for label in previous
        }

    def take(self, matches: Matches, start: int) -> list[Capture]:
        """The candidates of the longest match whose conditions hold. Its facts and added values are noted."""
        for marks in matches:
            if marks and marks[0].rule.fact:
                if facts := [one for one in self._one_for_each(start, marks[0]) if self._holds(start, one, one, start)]:
                    self._facts[marks[0].rule] += [(start, one) for one in facts]
                    return []
                continue
            new, additions = [], []
            for mark in marks:
                first, inner = start + mark.offset, mark
                if mark.brackets is None:
                    new.append(mark)
                elif on_standing := self._on_standing(first, mark, mark.brackets):
                    additions.append((first, inner := on_standing, mark))
                if not self._holds(first, inner, mark, start):
                    break
            else:
                self.added += [(first, inner, self._values(first, inner, mark)) for first, inner, mark in additions]
                return new
        return []

    def entity(self, kind: type[E], first: int, mark: Capture) -> E:
        """As `entity_of`, with the values that come from beyond the entity."""
        entity = entity_of(kind, self.lattice, first, mark, self.origins)
        if mark.program and mark.program.reads_beyond:
            entity._values = self._values(first, mark, mark)
        return entity

    def finish(self) -> None:
        """Make the facts and add the values. Call it once the phase's new entities are made, but not yet added."""
        for matches in self._facts.values():
            self._make_facts(matches)
        for first, mark, values in sorted(self.added, key=lambda one: (-one[1].rule.priority, one[1].order))[::-1]:
            found = self.lattice.found[first]
            # A pack leaves the user's entities alone, unless its rule is for those of any label.
            if not mark.rule.pack or (found.rule and found.rule.pack) or mark.label == syntax.ANY_LABEL:
                found.entity.values.update(values)

    def _on_standing(self, first: int, mark: Capture, brackets: int) -> Capture | None:
        """For a label on a standing entity, the match of its brackets on that entity's tokens."""
        for marks in self.matches_of(mark.rule, brackets, first):
            if marks and marks[0].length == mark.length:
                return marks[0]
        return None

    def _bindings(self, first: int, mark: Capture, in_match: Capture) -> MatchBindings:
        """`in_match` is the label in the rule's match. On a standing entity, `mark` is the match of its brackets."""
        whole = in_match.around
        around = self._bindings(first - in_match.offset, whole, whole) if whole else None
        return MatchBindings(mark, entity_of(Entity, self.lattice, first, mark, self.origins), around, self._earlier)

    def _values(self, first: int, mark: Capture, in_match: Capture) -> dict[str, Any]:
        assert mark.program
        return mark.program.evaluate(self._bindings(first, mark, in_match))

    def _holds(self, first: int, mark: Capture, in_match: Capture, start: int) -> bool:
        if not (mark.program and mark.program.conditions):
            return True
        condition = mark.program.failed_condition(self._bindings(first, mark, in_match))
        if condition:
            self.failed.append(FailedCondition(first, mark, condition, start))
        return condition is None

    def _one_for_each(self, first: int, mark: Capture) -> list[Capture]:
        """The mark of a fact, once for each combination of the entities that its repeated parts matched."""
        choices = {}
        for name, spans in (mark.repeats or {}).items():
            may_be_several = len(spans) > 1 or name in mark.rule.series_parts
            if may_be_several and len(entities := self._entities_in(first, mark, name, spans)) > 1:
                choices[name] = entities
        if not choices:
            return [mark]
        if prod(map(len, choices.values())) > limits.FACTS_OF_A_MATCH:
            reason = f"one match of '{mark.rule_name}' makes more than {limits.FACTS_OF_A_MATCH:,} facts"
            raise RuleError(f"{reason}; give the repeats of its parts a bound, as in {{1,8}}", mark.rule.place)
        names = sorted(choices, key=choices.__getitem__)
        combinations = product(*map(choices.__getitem__, names))
        return [mark.with_parts(mark.parts | dict(zip(names, spans, strict=True))) for spans in combinations]

    def _entities_in(self, first: int, mark: Capture, name: str, spans: list[Span]) -> list[Span]:
        """The entities that a part matched: those of its `<LABEL>`s, or else all that it matched."""
        found = self.lattice.found
        taken = [(at, found[first + at].after - first) for at in mark.taken if first + at in found]
        if name in mark.rule.series_parts:
            return [one for one in taken if any(start <= one[0] and one[1] <= end for start, end in spans)]
        exact = [span for span in dict.fromkeys(spans) if self._is_entity(first, span)]
        return exact if len(exact) == len(spans) else [span for span in exact if span in taken]

    def _is_entity(self, first: int, span: Span) -> bool:
        standing = self.lattice.found.get(first + span[0])
        return standing is not None and standing.after == first + span[1]

    def _make_facts(self, matches: list[tuple[int, Capture]]) -> None:
        """The matches come by start, so one lies within another if it does not reach further."""
        furthest: dict[frozenset[tuple[str, int]], int] = {}
        for first, mark in matches:
            arguments = {name: first + span[0] for name, span in mark.parts.items() if self._is_entity(first, span)}
            if furthest.get(key := frozenset(arguments.items()), 0) < first + mark.length:
                furthest[key] = first + mark.length
                fact = self.entity(Fact, first, mark)
                fact.arguments = {name: self.lattice.found[token].entity for name, token in arguments.items()}
                self.lattice.facts.append(fact)
