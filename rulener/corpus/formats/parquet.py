"""Parquet as a corpus: a row is a record, as in JSON Lines."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rulener.corpus.documents import Document
from rulener.corpus.formats.record_gold import GOLD_FIELDS
from rulener.corpus.formats.records import documents_of
from rulener.documents.parquet import as_text, batches
from rulener.documents.sources import InputFile


def read_parquet(source: InputFile) -> Iterator[Document]:
    return documents_of(((row, None) for row in _rows(source)), source)


def _rows(source: InputFile) -> Iterator[dict[str, Any]]:
    for batch in batches(source, partial(_wanted, source=source)):
        rows = batch.to_pylist()
        yield from map(_decoded, rows) if "binary" in str(batch.schema.types) else rows


def _decoded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _decoded(item) for key, item in value.items()}
    return [*map(_decoded, value)] if isinstance(value, list) else as_text(value)


def _wanted(names: list[str], source: InputFile) -> list[str] | None:
    """The columns to read; all, if the text is not among them, so that the error can name them."""
    text_field = source.options.text_field.casefold()
    with_text = {text_field, text_field.partition(".")[0], "tokens"}
    if with_text.isdisjoint(name.strip().casefold() for name in names):
        return None
    wanted = {*with_text, "id", *((*GOLD_FIELDS, "answer") if source.options.gold else ())}
    return [name for name in names if name.strip().casefold() in wanted]
