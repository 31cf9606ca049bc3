"""JSON Lines and CSV: a record is a document."""

import json
from collections.abc import Iterator
from typing import Any

from rulener.corpus.documents import Document, Span, rule_label, trimmed
from rulener.corpus.sources import InputFile
from rulener.errors import InputError
from rulener.text.tables import TableStream

_GOLD_FIELDS = ("entities", "spans", "ents", "label", "labels")  # ours, Prodigy's, spaCy's and doccano's
_MISSING = object()


def read_csv(source: InputFile) -> Iterator[Document]:
    if not source.first_line() and len(source.peek(100)) < 100:  # empty, not just slow to start
        return
    try:
        table = TableStream(source.lines(), source.name, source.options.text_field, verbatim=True)
    except InputError as error:
        advice = " (--text-field names the column with the text)" * error.reason.startswith("no column")
        raise source.error(error.reason + advice, error.line) from None
    id_column = table.find("id")
    for cells in table:
        if any(map(str.strip, cells)):
            own_id = "" if id_column is None else cells[id_column].strip()
            yield Document(
                own_id or f"{source.name}:{table.line}", cells[table.column], file=source.name, line=table.line
            )


def is_json_record(line: str, text_field: str) -> bool:
    try:
        return line.startswith("{") and _field(json.loads(line), text_field) is not _MISSING
    except (ValueError, RecursionError):
        return False


def read_jsonl(source: InputFile) -> Iterator[Document]:
    first = source.first_line()
    if first == "{" or first.startswith("["):
        yield from _read_json(source)
        return
    for number, line in enumerate(source.lines(), 1):
        if not line.isspace():
            record = _parsed(line.rstrip(), source, number)
            try:
                yield _document(record, source, number, number)
            except ValueError as error:
                raise source.error(str(error), number) from None


def _read_json(source: InputFile) -> Iterator[Document]:
    """One JSON value, over any number of lines: a record, or an array of them."""
    value = _parsed(source.text(), source, 1)
    for number, record in enumerate(value if isinstance(value, list) else [value], 1):
        try:
            yield _document(record, source, number, None)
        except ValueError as error:
            raise source.error(f"record {number}: {error}") from None


def _parsed(text: str, source: InputFile, line: int) -> Any:
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        reason = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise source.error(reason, line + error.lineno - 1) from None
    except (ValueError, RecursionError):
        raise source.error("this JSON is nested too deeply, or has too long a number", line) from None


def _field(record: dict[str, Any], name: str, default: Any = _MISSING) -> Any:
    if name in record:
        return record[name]
    return next((value for key, value in record.items() if key.strip().casefold() == name.casefold()), default)


def _document(record: Any, source: InputFile, number: int, line: int | None) -> Document:
    field = source.options.text_field
    if not isinstance(record, dict):
        raise ValueError(f'a record is an object, such as {{"{field}": "..."}}')
    text = _field(record, field)
    if text is _MISSING:
        fields = ", ".join(repr(key[:40]) for key in list(record)[:12]) or "none"
        raise ValueError(f"no field {field!r}; this record has {fields} (--text-field names the field with the text)")
    if text is None:
        text = ""
    if not isinstance(text, str):
        raise ValueError(f"the field {field!r} is not a string")
    own_id = _field(record, "id", None)
    if own_id is None:
        own_id = f"{source.name}:{number}"
    gold = _gold(record, text) if source.options.gold else None
    return Document(own_id if type(own_id) is int else str(own_id), text, gold, file=source.name, line=line)


def _gold(record: dict[str, Any], text: str) -> list[Span] | None:
    for name in _GOLD_FIELDS:
        marks = _field(record, name)
        if isinstance(marks, list):
            return trimmed(text, (_span(mark, text) for mark in marks))
    return None


def _span(mark: Any, text: str) -> Span:
    if isinstance(mark, list) and len(mark) == 3:
        mark = dict(zip(Span._fields, mark, strict=True))
    start, end, label = (_field(mark, name) if isinstance(mark, dict) else None for name in Span._fields)
    start, end = _whole_number(start), _whole_number(end)
    if start is None or end is None or not isinstance(label, str) or not label.strip():
        raise ValueError(f'an entity needs a "start", an "end" and a "label"; this one is {json.dumps(mark)[:100]}')
    if not 0 <= start < end <= len(text):
        raise ValueError(f"the entity from {start} to {end} is not within the text, which has {len(text)} characters")
    spelt = _field(mark, "text")
    if isinstance(spelt, str) and spelt != text[start:end]:
        reason = f"the entity {spelt[:60]!r} is not at {start} to {end}, which is {text[start:end][:60]!r}"
        raise ValueError(f"{reason}; offsets count code points")
    return Span(start, end, rule_label(label))


def _whole_number(value: Any) -> int | None:
    """Exports also write 12 as `12.0` or `"12"`."""
    digits = str(value).strip().removesuffix(".0")
    return int(digits) if digits.removeprefix("-").isdecimal() else None
