"""A batch's entities on their way back from a worker.

The parent is the one process that cannot be multiplied, so it gets columns that it turns into entities with one `map`.
Details stay as lazy as they are in the worker: their evidence travels, and is not even unpacked until one is read.
"""

import pickle
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from rulener.cache import Cache
from rulener.coreference.document import linked, unlink_mentions
from rulener.entity import Details, Entities, Entity, Fact
from rulener.lazy import cached_property
from rulener.matching import Capture
from rulener.parallel.jobs import WorkerEngine, pickled

_COLUMNS = [attrgetter(name) for name in ("text", "label", "start", "end", "rule", "confidence")]


class PackedBatch(NamedTuple):
    counts: list[int]
    columns: list[list[Any]]
    evidence: bytes
    facts: dict[int, list[Fact]]  # by the number of the document


def pack(results: Sequence[Entities]) -> PackedBatch:
    entities = list(chain.from_iterable(results))
    unlink_mentions(entities)
    plain_captures = Cache(_plain)
    remembered: dict[tuple[Capture, str, int], tuple[None, Details]] = {}
    evidence: list[tuple[Any, Any]] = []
    for entity in entities:
        capture, context = entity._evidence, entity._context
        if type(capture) is not Capture or capture.taken or entity._values is not None:
            evidence.append((None, entity._details()))
        elif plain := plain_captures[capture]:
            evidence.append((plain, context and (context[0], context[3])))
        else:
            if (key := (capture, entity.text, id(context[1]))) not in remembered:
                remembered[key] = None, entity._details()
            evidence.append(remembered[key])
    columns = [list(map(column, entities)) for column in _COLUMNS]
    facts = {number: result.facts for number, result in enumerate(results) if result.facts}
    return PackedBatch(list(map(len, results)), columns, pickled(evidence), facts)


def unpack(batch: PackedBatch, engine: WorkerEngine) -> Iterator[Entities]:
    """The entities of each document, made only when asked for: objects that die young cost the collector nothing."""
    entities = map(Entity, *batch.columns, repeat(_PackedEvidence(batch.evidence, engine)), count())
    results = map(Entities, map(islice, repeat(entities), batch.counts))
    return map(_with_facts, results, map(batch.facts.get, count())) if batch.facts else results


def _with_facts(result: Entities, facts: list[Fact] | None) -> Entities:
    result._facts = facts or []
    same = {entity: entity for entity in result} if facts else {}
    for fact in result._facts:
        fact.arguments = {name: same.get(entity, entity) for name, entity in fact.arguments.items()}
    return result


def _plain(capture: Capture) -> tuple[Any, ...] | None:
    """The capture by names. One with a `seen` list has none, as it rests on what its document remembered."""
    if any(listed.names.memories for listed, *_ in capture.lists):
        return None
    lists = tuple((listed.names.name, start, end, within) for listed, start, end, within in capture.lists)
    program = capture.rule.programs.index(capture.program) if capture.program else None
    return capture.rule.name, capture.label, capture.length, tuple(capture.parts.items()), lists, program


class _PackedEvidence:
    """The evidence of all entities in a batch. Each one's context is its number."""

    def __init__(self, data: bytes, engine: WorkerEngine) -> None:
        self._pickled, self._engine = data, engine

    def parts_of(self, entity: Entity) -> dict[str, str]:
        return self._twin(entity).parts

    def entries_of(self, entity: Entity) -> list[dict[str, Any]]:
        return self._twin(entity).entries

    def antecedent_of(self, entity: Entity) -> Entity | None:
        capture, rest = self._evidence[entity._context]
        first = None if capture else Details.antecedent_of(rest, entity)
        return first and linked(first, entity)

    def values_of(self, entity: Entity) -> dict[str, Any]:
        return self._twin(entity).values

    def children_of(self, entity: Entity) -> list[Entity]:
        return self._twin(entity).children

    def _twin(self, entity: Entity) -> Entity:
        """The entity as the worker had it."""
        capture, rest = self._evidence[entity._context]
        context: Any = (rest[0], {}, (), rest[1]) if capture and rest else None
        return Entity(entity.text, entity.label, entity.start, entity.end, entity.rule, None, capture or rest, context)

    @cached_property
    def _evidence(self) -> list[tuple[Capture | None, Any]]:
        evidence = pickle.loads(self._pickled)
        captures = {plain: plain and self._capture(*plain) for plain in {plain for plain, _ in evidence}}
        return [(captures[plain], rest) for plain, rest in evidence]

    def _capture(self, name: str, label: str, length: int, parts: Any, lists: Any, program: int | None) -> Capture:
        rule = self._engine.rules.rules[name]
        capture = Capture(rule, label, 0, None if program is None else rule.programs[program])
        capture.length, capture.parts = length, dict(parts)
        listed = self._engine.matcher.used_lists
        capture.lists = [(listed[one], start, end, within) for one, start, end, within in lists]
        return capture
