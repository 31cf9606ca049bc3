"""Counting who is in a collection: one row for each person, body or place."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from rulener.coreference.collection import Identities
from rulener.coreference.names import Kind, NameReader, Spelling, kind_of
from rulener.corpus import Document
from rulener.engine import Engine
from rulener.entity import Entity
from rulener.text.forms import spaced

_CONTEXT = 60  # characters on each side of an example
_DOCUMENTS_KEPT = 32

Numbered = tuple[int, str | int, str]
"""A document's place in the collection, its id and its text."""


class NameInContext(NamedTuple):
    number: int
    document: str | int
    before: str
    text: str
    after: str


@dataclass(slots=True)
class NameRow:
    label: str
    name: str
    example: NameInContext
    spellings: Counter[str] = field(default_factory=Counter)
    documents: int = 0
    _first_documents: tuple[int, ...] = ()
    """Enough of their numbers to count a document once when the rows of two rare spellings are joined."""

    @property
    def mentions(self) -> int:
        return self.spellings.total()

    def take_in(self, other: "NameRow") -> None:
        self.spellings.update(other.spellings)
        new = tuple(number for number in other._first_documents if number not in self._first_documents)
        self.documents += other.documents - len(other._first_documents) + len(new)
        self._first_documents = (self._first_documents + new)[:_DOCUMENTS_KEPT]


class NameIndex(NamedTuple):
    rows: list[NameRow]
    """The most mentioned first."""
    documents: int


def usual_labels(labels: Iterable[str]) -> set[str]:
    """Those of people, bodies and places, and the user's own."""
    return {label for label in labels if kind_of(label) not in (Kind.THING, Kind.VALUE)}


def index_names(engine: Engine, documents: Iterable[Document], labels: Collection[str], workers: int = 1) -> NameIndex:
    """Holds no more of the text than one example for each name."""
    numbered = ((number, document.id, document.text) for number, document in enumerate(documents))
    rows: dict[Spelling, NameRow] = {}
    total = 0
    for count, found in _counted(engine, numbered, labels, workers):
        total += count
        _add(rows, found)
    joined = _joined(rows, engine.name_reader)
    for row in joined:
        row.documents = min(row.documents, total)
    return NameIndex(sorted(joined, key=lambda row: (-row.mentions, -row.documents, row.name, row.label)), total)


def _counted(
    engine: Engine, documents: Iterable[Numbered], labels: Collection[str], workers: int
) -> Iterator[tuple[int, list[NameRow]]]:
    if workers == 1:
        yield from (_rows_of(labels, engine, [document]) for document in documents)
        return
    from rulener.parallel.batches import batches_of, pool_for, results_of

    batches = batches_of(documents, lambda document: len(document[2]))
    with closing(results_of(pool_for(engine, workers), partial(_rows_of, labels), batches)) as results:
        yield from results


def _rows_of(labels: Collection[str], engine: Engine, documents: list[Numbered]) -> tuple[int, list[NameRow]]:
    rows: dict[Spelling, NameRow] = {}
    for number, document, text in documents:
        mentions: dict[Entity, list[str]] = defaultdict(list)
        for entity in engine.tag(text):
            if (entity.label in labels or kind_of(entity.label) is not Kind.VALUE) and entity.canonical.label in labels:
                mentions[entity.canonical].append(spaced(entity.text))
        for full, spellings in mentions.items():
            example = NameInContext(
                number, document, _before(text, full.start), spaced(full.text), _after(text, full.end)
            )
            _add(rows, [NameRow(full.label, example.text, example, Counter(spellings), 1, (number,))])
    return len(documents), list(rows.values())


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
    identities = Identities(reader)
    identities.add(rows)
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


def _rank(identities: Identities, reader: NameReader, row: NameRow) -> tuple[object, ...]:
    spelling = row.label, row.name
    is_short = reader.written[spelling].name != identities[spelling]
    return is_short, row.name.isupper(), -row.mentions, row.name
