"""A batch's entities on their way back from a worker.

The parent is the one process that cannot be multiplied, so it gets columns that it turns into entities with one `map`.
Details stay as lazy as they are in the worker: their evidence travels, and is not even unpacked until one is read.
"""

import pickle
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain, count, islice, repeat
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from rulener.cache import Cache
from rulener.entity import Details, Entities, Entity
from rulener.matching import Capture

if TYPE_CHECKING:
    from rulener.engine import Engine

_COLUMNS = [attrgetter(name) for name in ("text", "label", "start", "end", "rule", "confidence")]


class Parcel(NamedTuple):
    counts: list[int]
    columns: list[list[Any]]
    evidence: bytes


def pack(results: Sequence[Sequence[Entity]]) -> Parcel:
    entities = list(chain.from_iterable(results))
    plain_marks = Cache(_plain)
    remembered: dict[tuple[Capture, str, int], tuple[None, Details]] = {}
    evidence: list[tuple[Any, Any]] = []
    for entity in entities:
        mark, context = entity._evidence, entity._context
        if type(mark) is not Capture:
            evidence.append((None, entity._details()))
        elif plain := plain_marks[mark]:
            evidence.append((plain, context and context[0]))
        else:
            if (key := (mark, entity.text, id(context[1]))) not in remembered:
                remembered[key] = None, entity._details()
            evidence.append(remembered[key])
    return Parcel(list(map(len, results)), [list(map(column, entities)) for column in _COLUMNS], pickle.dumps(evidence))


def unpack(parcel: Parcel, engine: "Engine") -> Iterator[Entities]:
    """The entities of each document, made only when asked for: objects that die young cost the collector nothing."""
    entities = map(Entity, *parcel.columns, repeat(_Packed(parcel.evidence, engine)), count())
    return map(Entities, map(islice, repeat(entities), parcel.counts))


def _plain(mark: Capture) -> tuple[Any, ...] | None:
    """The mark by names. One with a `seen` list has none, as it rests on what its document remembered."""
    if any(listed.names.memories for listed, *_ in mark.lists):
        return None
    lists = tuple((listed.names.name, start, end, within) for listed, start, end, within in mark.lists)
    return mark.rule.name, mark.label, mark.length, tuple(mark.parts.items()), lists


class _Packed:
    """The evidence of all entities in a parcel. Each one's context is its number."""

    def __init__(self, pickled: bytes, engine: "Engine") -> None:
        self._pickled, self._engine = pickled, engine

    def parts_of(self, entity: Entity) -> dict[str, str]:
        return self._twin(entity).parts

    def entries_of(self, entity: Entity) -> list[dict[str, Any]]:
        return self._twin(entity).entries

    def antecedent_of(self, entity: Entity) -> Entity | None:
        mark, rest = self._evidence[entity._context]
        return None if mark else Details.antecedent_of(rest, entity)

    def _twin(self, entity: Entity) -> Entity:
        """The entity as the worker had it."""
        mark, rest = self._evidence[entity._context]
        return Entity(entity.text, entity.label, entity.start, entity.end, entity.rule, None, mark or rest, (rest, {}))

    @cached_property
    def _evidence(self) -> list[tuple[Capture | None, Any]]:
        evidence = pickle.loads(self._pickled)
        marks = {plain: plain and self._mark(*plain) for plain in {plain for plain, _ in evidence}}
        return [(marks[plain], rest) for plain, rest in evidence]

    def _mark(self, rule: str, label: str, length: int, parts: Any, lists: Any) -> Capture:
        mark = Capture(self._engine.rules.rules[rule], label, 0)
        mark.length, mark.parts = length, dict(parts)
        listed = self._engine.matcher.used_lists
        mark.lists = [(listed[name], start, end, within) for name, start, end, within in lists]
        return mark
