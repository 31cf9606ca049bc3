"""What a match does besides marking spans: testing conditions, adding values to entities, and making facts."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from rulener.entity import Entity, Fact
from rulener.language import syntax
from rulener.language.ruleset import Rule
from rulener.matching.automaton.captures import Capture, MatchBindings
from rulener.matching.automaton.pikevm import Matches
from rulener.matching.gazetteer.entries import Origins
from rulener.matching.lattice import Lattice

E = TypeVar("E", bound=Entity)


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
    if taken and mark.program:  # Their values may be added to later.
        entity._values = mark.values_of(entity)
    return entity


class Actions:
    """One phase's work on one document. `matches_of(rule, node, token)` runs the automaton from a node."""

    def __init__(self, lattice: Lattice, origins: Origins, matches_of: Callable[[Rule, int, int], Matches]) -> None:
        self.lattice, self.origins, self.matches_of = lattice, origins, matches_of
        self.failed: list[FailedCondition] = []
        self.added: list[tuple[int, Capture, dict[str, Any]]] = []
        self._facts: defaultdict[Rule, list[tuple[int, Capture]]] = defaultdict(list)

    def take(self, matches: Matches, start: int) -> list[Capture]:
        """The candidates of the longest match whose conditions hold. Its facts and added values are noted."""
        for marks in matches:
            new, additions = [], []
            for mark in marks:
                first = start + mark.offset
                if mark.brackets is None:
                    new.append(mark)
                elif inner := self._on_standing(first, mark, mark.brackets):
                    additions.append((first, mark := inner))
                if mark.program and mark.program.conditions and not self._holds(first, mark, start):
                    break
            else:
                for first, mark in additions:
                    self.added.append((first, mark, self._entity(first, mark).values))
                if new and new[0].rule.fact:
                    self._facts[new[0].rule].append((start, new[0]))
                    return []
                return new
        return []

    def finish(self) -> None:
        """Make the facts and add the values. Call it once the phase's new entities are made, but not yet added."""
        for matches in self._facts.values():
            self._make_facts(matches)
        for first, mark, values in sorted(self.added, key=lambda one: (-one[1].rule.priority, one[1].order))[::-1]:
            found = self.lattice.found[first]
            if not mark.rule.pack or (found.rule and found.rule.pack):  # A pack leaves the user's entities alone.
                found.entity.values.update(values)

    def _entity(self, first: int, mark: Capture) -> Entity:
        return entity_of(Entity, self.lattice, first, mark, self.origins)

    def _on_standing(self, first: int, mark: Capture, brackets: int) -> Capture | None:
        """For a label on a standing entity, the match of its brackets on that entity's tokens."""
        for marks in self.matches_of(mark.rule, brackets, first):
            if marks and marks[0].length == mark.length:
                return marks[0]
        return None

    def _holds(self, first: int, mark: Capture, start: int) -> bool:
        assert mark.program
        condition = mark.program.failed_condition(MatchBindings(mark, self._entity(first, mark)))
        if condition:
            self.failed.append(FailedCondition(first, mark, condition, start))
        return condition is None

    def _make_facts(self, matches: list[tuple[int, Capture]]) -> None:
        """The matches come by start, so one lies within another if it does not reach further."""
        found = self.lattice.found
        furthest: dict[frozenset[tuple[str, int]], int] = {}
        for first, mark in matches:
            arguments = {
                name: first + start
                for name, (start, end) in mark.parts.items()
                if first + start in found and found[first + start].after == first + end
            }
            if furthest.get(key := frozenset(arguments.items()), 0) < first + mark.length:
                furthest[key] = first + mark.length
                fact = entity_of(Fact, self.lattice, first, mark, self.origins)
                fact.arguments = {name: found[token].entity for name, token in arguments.items()}
                self.lattice.facts.append(fact)
