"""Tagging a corpus into one output, with or without workers."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, fields
from functools import partial
from io import StringIO
from itertools import starmap, tee
from operator import attrgetter
from typing import Any, TextIO

from rulener.corpus import Document
from rulener.corpus.documents import naming
from rulener.corpus.writers import Tagged, Writer
from rulener.engine import Engine
from rulener.entity import Entity, facts_of
from rulener.errors import RuleError

# What these write for a corpus is a fixed head and then each document's part, so workers can write the parts.
_PIECEWISE = {"write_jsonl", "write_inline", "write_csv", "write_conll"}
_as_row = attrgetter(*(field.name for field in fields(Document)))  # pickles ten times faster than the dataclass


@dataclass(frozen=True)
class Tagging:
    engine: Engine
    documents: Iterable[Document]
    workers: int = 1
    labels: frozenset[str] | None = None
    """Keep only the entities and facts that have these."""

    def __iter__(self) -> Iterator[Tagged]:
        tagged = map(self._tagged, self.documents) if self.workers == 1 else self._on_workers()
        return tagged if self.labels is None else (_kept(*pair, self.labels) for pair in tagged)

    def _tagged(self, document: Document) -> tuple[Document, list[Entity]]:
        try:
            return document, self.engine.tag(document.text)
        except RuleError as error:
            raise naming(document, error) from None

    def _on_workers(self) -> Iterator[tuple[Document, list[Entity]]]:
        ahead, behind = tee(self.documents)
        try:
            for entities in self.engine.tag_many((document.text for document in ahead), self.workers):
                yield next(behind), entities
        except RuleError:  # A whole batch failed. Going on here finds the document that caused it.
            yield from map(self._tagged, behind)

    def write(self, writer: Writer, stream: TextIO) -> None:
        if self.workers == 1 or getattr(writer, "func", writer).__name__ not in _PIECEWISE:
            writer(self, stream)
            return
        from rulener.parallel.batches import batches_of, pool_for, results_of

        job = partial(_written, writer, self.labels)
        head = job(self.engine, [])
        stream.write(head)
        batches = ([*map(_as_row, batch)] for batch in batches_of(self.documents, lambda document: len(document.text)))
        with closing(results_of(pool_for(self.engine, self.workers), job, batches)) as parts:
            for part in parts:
                stream.write(part.removeprefix(head))


def _kept(document: Document, entities: list[Entity], labels: frozenset[str]) -> Tagged:
    facts = facts_of(entities)
    facts[:] = [fact for fact in facts if fact.label in labels]
    entities[:] = [entity for entity in entities if entity.label in labels]
    return document, entities


def _written(writer: Writer, labels: frozenset[str] | None, engine: Engine, rows: list[tuple[Any, ...]]) -> str:
    stream = StringIO(newline="")
    writer(Tagging(engine, starmap(Document, rows), labels=labels), stream)
    return stream.getvalue()
