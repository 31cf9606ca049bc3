"""Parquet, through pyarrow: a row is a record, as in JSON Lines."""

import os
from collections.abc import Iterator
from typing import Any

from rulener.corpus.documents import Document
from rulener.corpus.formats.records import GOLD_FIELDS, documents_of
from rulener.documents.sources import InputFile
from rulener.extras import needs_extra
from rulener.text import binary

_BATCH = 256  # rows


def read_parquet(source: InputFile) -> Iterator[Document]:
    return documents_of(((row, None) for row in _rows(source)), source)


def _rows(source: InputFile) -> Iterator[dict[str, Any]]:
    with needs_extra("documents", source.name):
        import pyarrow
        import pyarrow.parquet

    if source.head.startswith(b"PARE"):
        raise binary.encrypted(source.name)
    # The index is at the end, so only a plain file can be read piece by piece.
    data = None if os.path.isfile(source.path) and not source.is_gzipped else source.data()
    size = os.path.getsize(source.path) if data is None else len(data)
    with binary.reading("Parquet file", source.name):
        stream = pyarrow.OSFile(source.path) if data is None else pyarrow.BufferReader(data)
        with stream:
            table = pyarrow.parquet.ParquetFile(stream)
            about, done = table.metadata, 0
            unpacked = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
            binary.check_expansion(unpacked, size, source.name, streams=True)
            for batch in table.iter_batches(
                _BATCH, columns=_wanted(table.schema_arrow.names, source), use_threads=False
            ):
                done += len(batch)
                source.bytes_read = size * done // about.num_rows
                yield from batch.to_pylist()


def _wanted(names: list[str], source: InputFile) -> list[str] | None:
    """The columns to read; all, if the text is not among them, so that the error can name them."""
    text_field = source.options.text_field.casefold()
    with_text = {text_field, text_field.partition(".")[0]}
    if with_text.isdisjoint(name.strip().casefold() for name in names):
        return None
    wanted = {*with_text, "id", *((*GOLD_FIELDS, "answer") if source.options.gold else ())}
    return [name for name in names if name.strip().casefold() in wanted]
