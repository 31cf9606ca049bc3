"""Counting who is in a collection: one row for each person, body or place."""

import re
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from rulener.coreference.names import Name, NameReader, Spelling
from rulener.coreference.short_forms import ShortForms
from rulener.corpus import Document
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.labels import Kind, kind_of
from rulener.text.forms import spaced

_CONTEXT = 60  # characters on each side of an example
_BLANK_LINES = re.compile(r"\n\s*\n")

Numbered = tuple[int, str | int, str]
"""A document's place in the collection, its id and its text."""


class NameInContext(NamedTuple):
    number: int
    document: str | int
    before: str
    text: str
    after: str
    start: int
    paragraph: int


@dataclass(slots=True)
class NameRow:
    label: str
    name: str
    example: NameInContext
    spellings: Counter[str] = field(default_factory=Counter)
    document_numbers: "array[int]" = field(default_factory=lambda: array("I"))
    every_mention: list[NameInContext] = field(default_factory=list)
    """Empty, unless they were asked for."""

    @property
    def documents(self) -> int:
        return len(self.document_numbers)

    @property
    def mentions(self) -> int:
        return self.spellings.total()

    def take_in(self, other: "NameRow") -> None:
        self.spellings.update(other.spellings)
        self.document_numbers += other.document_numbers
        self.every_mention += other.every_mention


Counted = tuple[int, list[NameRow]]
"""A number of documents, and their names."""


class NameIndex(NamedTuple):
    rows: list[NameRow]
    """The most mentioned first."""
    documents: int


def usual_labels(labels: Iterable[str]) -> set[str]:
    """Those of people, bodies and places, and the user's own."""
    return {label for label in labels if kind_of(label) not in (Kind.THING, Kind.VALUE)}


def index_names(
    engine: Engine,
    documents: Iterable[Document],
    labels: Collection[str],
    workers: int = 1,
    every_mention: bool = False,
) -> NameIndex:
    """Holds no more of the text than one example for each name, unless `every_mention` is asked for."""
    numbered = ((number, document.id, document.text) for number, document in enumerate(documents))
    rows: dict[Spelling, NameRow] = {}
    total = 0
    for count, found in _counted(engine, numbered, partial(_rows_of, labels, every_mention), workers):
        total += count
        _add(rows, found)
    joined = _joined(rows, engine.name_reader)
    for row in joined:
        row.document_numbers = array("I", set(row.document_numbers))
        row.every_mention.sort(key=attrgetter("number", "start"))
    return NameIndex(sorted(joined, key=lambda row: (-row.mentions, -row.documents, row.name, row.label)), total)


def _counted(
    engine: Engine, documents: Iterable[Numbered], job: Callable[[Engine, list[Numbered]], Counted], workers: int
) -> Iterator[Counted]:
    if workers == 1:
        yield from (job(engine, [document]) for document in documents)
        return
    from rulener.parallel.batches import batches_of, pool_for, results_of

    batches = batches_of(documents, lambda document: len(document[2]))
    with closing(results_of(pool_for(engine, workers), job, batches)) as results:
        yield from results


def _rows_of(labels: Collection[str], every_mention: bool, engine: Engine, documents: list[Numbered]) -> Counted:
    rows: dict[Spelling, NameRow] = {}
    for number, document, text in documents:
        mentions: dict[Entity, list[Entity]] = defaultdict(list)
        for entity in engine.tag(text):
            if (entity.label in labels or kind_of(entity.label) is not Kind.VALUE) and entity.canonical.label in labels:
                mentions[entity.canonical].append(entity)
        breaks = [found.end() for found in _BLANK_LINES.finditer(text)] if every_mention else []
        in_context = partial(_in_context, (number, document, text), breaks)
        for full, own in mentions.items():
            example, spellings = in_context(full), Counter(spaced(entity.text) for entity in own)
            kept = list(map(in_context, own)) if every_mention else []
            _add(rows, [NameRow(full.label, example.text, example, spellings, array("I", [number]), kept)])
    return len(documents), list(rows.values())


def _in_context(source: Numbered, breaks: list[int], entity: Entity) -> NameInContext:
    number, document, text = source
    shown = _before(text, entity.start), spaced(entity.text), _after(text, entity.end)
    return NameInContext(number, document, *shown, entity.start, bisect_right(breaks, entity.start))


def _add(rows: dict[Spelling, NameRow], more: Iterable[NameRow]) -> None:
    for row in more:
        if (known := rows.setdefault((row.label, row.name), row)) is not row:
            known.take_in(row)


def _before(text: str, start: int) -> str:
    piece = text[max(0, start - _CONTEXT) : start]
    words = piece.split()
    shown = " ".join(["…", *(words[1:] or words)] if start > _CONTEXT else words)
    return shown + " " * bool(shown and piece[-1].isspace())


def _after(text: str, end: int) -> str:
    piece = text[end : end + _CONTEXT]
    words = piece.split()
    shown = " ".join([*(words[:-1] or words), "…"] if end + _CONTEXT < len(text) else words)
    return " " * bool(shown and piece[0].isspace()) + shown


def _joined(rows: dict[Spelling, NameRow], reader: NameReader) -> list[NameRow]:
    """One row for each identity, under its fullest spelling, or of those the commonest."""
    identities = _identities(rows, reader)
    groups: dict[object, list[NameRow]] = defaultdict(list)
    known = reader.vocabulary
    for spelling, row in rows.items():
        name = identities[spelling]
        # Rules guess differently at an unknown name from one document to the next. A listed one may well be two things.
        spelled = "".join(name.words)
        is_listed = spelled in known.places or spelled in known.surnames or spelled in known.first_names
        groups[name if is_listed or name.kind in (Kind.VALUE, Kind.OWN) else name[1:]].append(row)
    joined = []
    for group in groups.values():
        labels: Counter[str] = Counter()
        for row in group:
            labels[row.label] += row.mentions
        head, *others = sorted(group, key=partial(_rank, identities, reader))
        head.label = max(sorted(labels), key=labels.__getitem__)
        for row in others:
            head.take_in(row)
        joined.append(head)
    return joined


def _identities(spellings: Collection[Spelling], reader: NameReader) -> dict[Spelling, Name]:
    """A short name goes with a full one only if no other fits, as no document is nearer than another."""
    read, short_forms = reader.read(spellings), ShortForms(reader.vocabulary, between_documents=True)
    short_forms.add(read.values())
    fitting = {spelling: short_forms.full[one.name] for spelling, one in read.items()}
    return {spelling: full[0] if len(full) == 1 else read[spelling].name for spelling, full in fitting.items()}


def _rank(identities: dict[Spelling, Name], reader: NameReader, row: NameRow) -> tuple[object, ...]:
    spelling = row.label, row.name
    is_short = reader.written[spelling].name != identities[spelling]
    return is_short, row.name.isupper(), -row.mentions, row.name
