"""Tagging a corpus into one output, with or without workers."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, fields
from functools import partial
from io import StringIO
from itertools import starmap, tee
from operator import attrgetter
from typing import Any, TextIO

from rulener.corpus import Document, writers
from rulener.corpus.writers import Tagged, Writer
from rulener.engine import Engine

# What these write for a corpus is a fixed head and then each document's part, so workers can write the parts.
_PIECEWISE = {writers.write_jsonl, writers.write_inline, writers.write_csv, writers.write_conll}
_as_row = attrgetter(*(field.name for field in fields(Document)))  # pickles ten times faster than the dataclass


@dataclass(frozen=True)
class Tagging:
    engine: Engine
    documents: Iterable[Document]
    workers: int = 1

    def __iter__(self) -> Iterator[Tagged]:
        if self.workers == 1:
            return ((document, self.engine.tag(document.text)) for document in self.documents)
        ahead, behind = tee(self.documents)
        results = self.engine.tag_many((document.text for document in ahead), self.workers)
        return ((next(behind), entities) for entities in results)

    def write(self, writer: Writer, stream: TextIO) -> None:
        if self.workers == 1 or getattr(writer, "func", writer) not in _PIECEWISE:
            writer(self, stream)
            return
        from rulener.parallel.batches import batches_of, pool_for, results_of

        head = _written(writer, self.engine, [])
        stream.write(head)
        batches = ([*map(_as_row, batch)] for batch in batches_of(self.documents, lambda document: len(document.text)))
        with closing(results_of(pool_for(self.engine, self.workers), partial(_written, writer), batches)) as parts:
            for part in parts:
                stream.write(part.removeprefix(head))


def _written(writer: Writer, engine: Engine, rows: list[tuple[Any, ...]]) -> str:
    stream = StringIO(newline="")
    writer(Tagging(engine, starmap(Document, rows)), stream)
    return stream.getvalue()
