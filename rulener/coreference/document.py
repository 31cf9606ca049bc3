"""`Entity.canonical`: the fullest mention in the same document."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from rulener.coreference.names import Name, NameReader, Written
from rulener.coreference.short_forms import ShortForms
from rulener.entity import Entity
from rulener.labels import Kind

_LONGEST_GAP = 4  # characters from a name to its acronym
_OPENING_QUOTES = tuple("\"'“‘")


class Mentions:
    """The entities of one document. Nothing is worked out until the first of them is asked for its canonical one."""

    __slots__ = ("_after_brackets", "_canonical", "_entities", "_reader")

    def __init__(self, entities: Sequence[Entity], text: str, reader: NameReader) -> None:
        self._entities, self._reader = tuple(entities), reader
        # Only the garbage collector frees this object, as its entities refer back to it, so it must not keep the text.
        self._after_brackets = _after_brackets(text)
        self._canonical: dict[int, Entity] | None = None

    def canonical_of(self, entity: Entity) -> Entity:
        if self._canonical is None:
            fullest = fullest_mentions(self._entities, set(self._after_brackets), self._reader)
            self._canonical = dict(zip(map(id, self._entities), fullest, strict=True))
        return self._canonical.get(id(entity), entity)

    def own(self, entity: Entity) -> Entity:
        at = bisect_left(self._entities, entity)
        return self._entities[at] if at < len(self._entities) and self._entities[at] == entity else entity


def _after_brackets(text: str) -> list[int]:
    """Where what stands in brackets starts, after any quote."""
    starts, start = [], 0
    while start := text.find("(", start) + 1:
        starts.append(start + text.startswith(_OPENING_QUOTES, start))
    return starts


def link_mentions(entities: Sequence[Entity], text: str, reader: NameReader) -> None:
    if len(entities) > 1:
        mentions = Mentions(entities, text, reader)
        for entity in entities:
            entity._canonical = mentions


def unlink_mentions(entities: Sequence[Entity]) -> None:
    """For entities that will be linked again elsewhere: pickling a linked one works out its canonical mention."""
    for entity in entities:
        entity._canonical = None


def linked(copy: Entity, other: Entity) -> Entity:
    """The entity that a copy stands for, if the document of another still has it."""
    mentions = other._canonical
    return mentions.own(copy) if isinstance(mentions, Mentions) else copy


def fullest_mentions(entities: Sequence[Entity], after_brackets: Collection[int], reader: NameReader) -> list[Entity]:
    """For each entity, the fullest mention. Where several fit, it is the one that was last mentioned before."""
    read = reader.read(dict.fromkeys((entity.label, entity.text) for entity in entities))
    written = [read[entity.label, entity.text] for entity in entities]
    short_forms = ShortForms(reader.vocabulary)
    short_forms.add(read.values())
    full = short_forms.full
    _define_acronyms(entities, written, after_brackets, full)

    best: dict[Name, tuple[tuple[int, ...], Entity]] = {}
    for entity, one in zip(entities, written, strict=True):
        flaws = one.has_ending, entity.text.islower(), entity.text.isupper(), -len(entity.text.split())
        if one.name not in best or flaws < best[one.name][0]:
            best[one.name] = flaws, entity

    meant = {name: min(names, key=lambda other: best[other][1].start) for name, names in full.items()}
    in_doubt = defaultdict(list)
    for name, names in full.items():
        for other in names if len(names) > 1 else ():
            in_doubt[other].append(name)
    fullest = []
    for one in written:
        fullest.append(best[name := meant[one.name]][1])
        for short in in_doubt.get(name, ()):
            meant[short] = name
    return fullest


def _define_acronyms(
    entities: Sequence[Entity], written: list[Written], after_brackets: Collection[int], full: dict[Name, list[Name]]
) -> None:
    """An acronym in brackets is that of the body before it, even if its letters are of another language."""
    defined: dict[Name, list[Name]] = {}
    for (before, long), (after, short) in pairwise(zip(entities, written, strict=True)):
        in_brackets = after.start in after_brackets and after.start - before.end <= _LONGEST_GAP
        if in_brackets and short.is_acronym and len(long.name.words) > 1:
            is_body = long.name.kind not in (Kind.PERSON, Kind.PLACE, Kind.VALUE) and short.name.kind is not Kind.PLACE
            if is_body and full[short.name] == [short.name] and short.name not in full[long.name]:
                defined.setdefault(short.name, full[long.name])
    for name, names in full.items() if defined else ():
        full[name] = [other for one in names for other in defined.get(one, [one])]
