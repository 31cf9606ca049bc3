"""A record as a document, in the shapes that rulener, spaCy, Prodigy, doccano and Label Studio give it."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from rulener.corpus.documents import Document, trimmed
from rulener.corpus.offsets import Mark, OffsetChecker
from rulener.corpus.sources import InputFile

GOLD_FIELDS = ("entities", "spans", "ents", "label", "labels")
_IN_JSON_MIN = ("annotation_id", "annotator")
MISSING: Any = object()


class _LeftOut(Exception):
    """Why a record is no gold."""


def documents_of(records: Iterable[tuple[Any, int | None]], source: InputFile) -> Iterator[Document]:
    """Each record comes with its line, if it has one of its own."""
    offsets, left_out = OffsetChecker(source), Counter[str]()
    for number, (record, line) in enumerate(records, 1):
        where = "" if line else f"record {number}: "
        try:
            record = _as_object(record, source.options.text_field)
            text = _text(record, source.options.text_field)
            marks = _marks(record, source.options.text_field, line) if source.options.gold else None
        except ValueError as error:
            raise source.error(f"{where}{error}", line) from None
        except _LeftOut as reason:
            left_out[str(reason)] += 1
            continue
        source.check_size(len(text), line)
        gold = None if marks is None else trimmed(text, offsets.spans(text, marks, where))
        own_id = field(record, "id", None)
        if own_id is None:
            own_id = field(record.get("data"), "id", None)
        if type(own_id) is not int:
            own_id = f"{source.name}:{line or number}" if own_id is None else str(own_id)
        yield Document(own_id, text, gold, file=source.name, line=line)
    offsets.finish()
    if left_out:
        source.warn("records left out of the gold: " + ", ".join(f"{n:,} {why}" for why, n in left_out.items()))


def field(record: Any, name: str, default: Any = MISSING) -> Any:
    """By its name in any letter case, or by a path such as `data.body` or `turns.0.text`."""
    if isinstance(record, dict):
        if name in record:
            return record[name]
        wanted = name.casefold()
        for key, value in record.items():
            if key.strip().casefold() == wanted:
                return value
    elif isinstance(record, list) and name.isdecimal():
        return record[int(name)] if int(name) < len(record) else default
    first, dot, rest = name.partition(".")
    if not dot or (inner := field(record, first)) is MISSING:
        return default
    return None if inner is None else field(inner, rest, default)


def is_pair(value: Any) -> bool:
    """spaCy's `[text, {"entities": ...}]`."""
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict)


def _as_object(record: Any, text_field: str) -> dict[str, Any]:
    if is_pair(record):
        return {**record[1], text_field: record[0]}
    if not isinstance(record, dict):
        raise ValueError(f'a record is an object, such as {{"{text_field}": "..."}}')
    return record


def _text(record: dict[str, Any], name: str) -> str:
    text = field(record, name)
    if text is MISSING and isinstance(data := record.get("data"), dict):  # Label Studio
        text = field(data, name)
        if text is MISSING and name == "text" and len(data) == 1 and "annotations" in record:
            (text,) = data.values()
    if text is MISSING:
        fields = ", ".join(repr(key[:40]) for key in _paths(record)[:12]) or "none"
        raise ValueError(f"no field {name!r}; this record has {fields} (--text-field names the field with the text)")
    if text is not None and not isinstance(text, str):
        raise ValueError(f"the field {name!r} is not a string")
    return text or ""


def _paths(record: dict[str, Any]) -> list[str]:
    inner = [f"{key}.{name}" for key, value in record.items() if isinstance(value, dict) for name in value]
    return [*inner[:6], *(key for key, value in record.items() if not isinstance(value, dict))]


def _marks(record: dict[str, Any], text_field: str, line: int | None) -> list[Mark] | None:
    if record.get("answer") in ("reject", "ignore"):
        raise _LeftOut("rejected" if record["answer"] == "reject" else "ignored")
    entities = _label_studio(record) if isinstance(record.get("data"), dict) else None
    if entities is None:
        entities = _entities(record)
    if entities is None and isinstance(parent := field(record, text_field.rpartition(".")[0]), dict):
        entities = _entities(parent)
    return None if entities is None else [mark for entity in entities for mark in _marks_of(entity, line)]


def _entities(record: dict[str, Any]) -> list[Any] | None:
    for name in GOLD_FIELDS:
        if isinstance(entities := field(record, name), list):
            return entities
    # JSON-MIN names the list as the project named its labels.
    lists = (value for value in record.values() if isinstance(value, list))
    found = [one for value in lists for one in value if isinstance(one, dict) and {"start", "labels"} <= one.keys()]
    # Prodigy and JSON-MIN leave out a list that is empty.
    is_annotated = record.get("answer") == "accept" or any(key in record for key in _IN_JSON_MIN)
    return found if found or is_annotated else None


def _label_studio(task: dict[str, Any]) -> list[Any] | None:
    """The annotation that is marked as ground truth, or else the last. Predictions count where none was exported."""
    versions = next((task[key] for key in ("annotations", "completions", "predictions") if key in task), None)
    if not isinstance(versions, list) or not all(isinstance(field(one, "result"), list) for one in versions):
        return None
    done = [one for one in versions if not one.get("was_cancelled")]
    if not done:
        raise _LeftOut("skipped" if versions else "not annotated")
    chosen = next((one for one in done if one.get("ground_truth")), done[-1])
    values = (field(result, "value") for result in field(chosen, "result"))
    return [value for value in values if field(value, "labels") is not MISSING]  # not relations, choices or notes


def _marks_of(entity: Any, line: int | None) -> list[Mark]:
    if isinstance(entity, list) and len(entity) == 3:
        entity = dict(zip(("start", "end", "label"), entity, strict=True))
    if isinstance(entity, dict) and entity.get("answer") == "reject":
        return []
    start, end = _offset(entity, "start"), _offset(entity, "end")
    label = field(entity, "label")
    labels = field(entity, "labels") if label is MISSING else [label]
    is_labelled = isinstance(labels, list) and labels and all(isinstance(one, str) and one.strip() for one in labels)
    if start is None or end is None or not is_labelled:
        shown = json.dumps(entity, default=str)[:100]
        raise ValueError(f'an entity needs a "start", an "end" and a "label"; this one is {shown}')
    spelt = field(entity, "text")
    return [Mark(start, end, label, spelt if isinstance(spelt, str) else None, line) for label in labels]


def _offset(entity: Any, name: str) -> int | None:
    """Exports also write 12 as `12.0` or `"12"`, and doccano says `start_offset`."""
    value = field(entity, name)
    if type(value) is int:
        return value
    digits = str(field(entity, f"{name}_offset") if value is MISSING else value).strip().removesuffix(".0")
    return int(digits) if digits.removeprefix("-").isdecimal() else None
