"""JSON Lines, and JSON that holds records."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any, TextIO

from rulener.corpus.documents import Document
from rulener.corpus.formats.records import MISSING, documents_of, field, is_pair
from rulener.corpus.sources import InputFile
from rulener.corpus.writers import Tagged, to_json
from rulener.entity import Entity, facts_of

_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"\S")


def read_jsonl(source: InputFile) -> Iterator[Document]:
    return documents_of(_records(source), source)


def _records(source: InputFile) -> Iterator[tuple[Any, int | None]]:
    text_field = source.options.text_field
    for value, line in _by_line(source) if _is_whole_value(source.first_line()) else _whole(source):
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


def _is_whole_value(line: str) -> bool:
    if line[:1] + line[-1:] not in ("{}", "[]", ""):
        return False
    try:
        _DECODER.decode(line or "0")
    except (ValueError, RecursionError):
        return False
    return True


def _by_line(source: InputFile) -> Iterator[tuple[Any, int]]:
    for number, line in enumerate(source.lines(), 1):
        if line := line.rstrip():
            for value, _ in _values(line, source, number):
                yield value, number


def _whole(source: InputFile) -> Iterator[tuple[Any, int]]:
    return _values(source.text(), source, 1)


def _values(text: str, source: InputFile, first_line: int) -> Iterator[tuple[Any, int]]:
    """Values that follow one another, as jq prints them, each with its first line."""
    line, counted_to, end = first_line, 0, 0
    while start := _VALUE_START.search(text, end):
        line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
        try:
            value, end = _DECODER.raw_decode(text, counted_to)
        except json.JSONDecodeError as error:
            reason = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
            raise source.error(reason, first_line + error.lineno - 1) from None
        except (ValueError, RecursionError):
            raise source.error("this JSON is nested too deeply, or has too long a number", line) from None
        yield value, line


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
