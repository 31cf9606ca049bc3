"""JSON Lines, and JSON that holds records."""

from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from rulener.corpus.documents import Document
from rulener.corpus.formats.record_fields import MISSING, field
from rulener.corpus.formats.records import documents_of, is_pair
from rulener.corpus.writers import Tagged, to_json
from rulener.documents.json import values
from rulener.documents.sources import InputFile
from rulener.entity import Entity, facts_of


def read_jsonl(source: InputFile) -> Iterator[Document]:
    return documents_of(_records(source), source)


def _records(source: InputFile) -> Iterator[tuple[Any, int | None]]:
    text_field = source.options.text_field
    for value, line in values(source):
        inner = _records_within(value, text_field)
        if inner is None:
            yield value, line
        else:
            yield from (({text_field: one} if isinstance(one, str) else one, None) for one in inner if one is not None)


def _records_within(value: Any, text_field: str) -> list[Any] | None:
    """The records of an array, or of an object that wraps one: `{"documents": [...]}`."""
    if isinstance(value, list):
        return None if is_pair(value) else value
    if not isinstance(value, dict) or field(value, text_field) is not MISSING or isinstance(value.get("data"), dict):
        return None
    arrays = [
        inner
        for key, inner in value.items()
        if isinstance(inner, list) and key not in ("tokens", "entities", "spans", "ents")
        if any(is_pair(one) or field(one, text_field) is not MISSING for one in inner[:10])
    ]
    return arrays[0] if len(arrays) == 1 else None


def write_jsonl(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        record = {"id": document.id, "text": document.text, "entities": _plain(entities, document)}
        if facts := facts_of(entities):
            record["facts"] = _plain(facts, document)
        stream.write(to_json(record) + "\n")


def _plain(entities: Iterable[Entity], document: Document) -> list[dict[str, Any]]:
    if document.page_starts is None:
        return [entity.to_dict(exact=True) for entity in entities]
    return [entity.to_dict(exact=True) | {"page": document.page_at(entity.start)} for entity in entities]
