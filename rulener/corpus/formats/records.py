"""A record as a document, in the shapes that rulener, spaCy, Prodigy, doccano, Label Studio and datasets give it."""

from collections.abc import Iterable, Iterator
from typing import Any

from rulener.corpus.documents import Document
from rulener.corpus.formats.record_fields import MISSING, field
from rulener.corpus.formats.record_gold import GoldReader, LeftOut, tagged_words
from rulener.documents.sources import InputFile
from rulener.errors import MissingColumnError


def documents_of(records: Iterable[tuple[Any, int | None]], source: InputFile) -> Iterator[Document]:
    """Each record comes with its line, if it has one of its own."""
    reader, text_field = GoldReader(source), source.options.text_field
    for number, (record, line) in enumerate(records, 1):
        where = "" if line else f"record {number}: "
        try:
            record = _as_object(record, text_field)
            own_id = _id(record, f"{source.name}:{line or number}")
            if words := tagged_words(record, source.options):
                document = Document(own_id, *words, file=source.name, line=line)
                source.check_size(len(document.text), line)
            else:
                text = _text(record, source, line, where)
                source.check_size(len(text), line)
                gold, details = reader.read(record, text, line, where) if source.options.gold else (None, None)
                document = Document(own_id, text, gold, file=source.name, line=line, details=details)
        except ValueError as error:
            raise source.error(f"{where}{error}", line) from None
        except LeftOut:
            continue
        yield document
    reader.finish()


def _id(record: dict[str, Any], default: str) -> str | int:
    """A Label Studio task has a number of its own, beside the id that was imported with its data."""
    own, of_data = field(record, "id", None), field(record.get("data"), "id", None)
    is_task = any(key in record for key in ("annotations", "completions", "predictions"))
    chosen = of_data if own is None or (is_task and of_data is not None) else own
    return chosen if type(chosen) is int else default if chosen is None else str(chosen)


def is_pair(value: Any) -> bool:
    """spaCy's `[text, {"entities": ...}]`."""
    return isinstance(value, list) and len(value) == 2 and isinstance(value[0], str) and isinstance(value[1], dict)


def _as_object(record: Any, text_field: str) -> dict[str, Any]:
    if is_pair(record):
        return {**record[1], text_field: record[0]}
    if not isinstance(record, dict):
        raise ValueError(f'a record is an object, such as {{"{text_field}": "..."}}')
    return record


def _text(record: dict[str, Any], source: InputFile, line: int | None, where: str) -> str:
    name = source.options.text_field
    text = field(record, name)
    if text is MISSING and isinstance(data := record.get("data"), dict):  # Label Studio
        text = field(data, name)
        if text is MISSING and name == "text" and len(data) == 1 and "annotations" in record:
            (text,) = data.values()
    if text is MISSING:
        reason, paths = f"{where}no field {name!r}", _paths(record)
        quoting = f"{reason}; this record has {', '.join(repr(key[:40]) for key in paths[:12]) or 'none'}"
        advice = "--text-field names the field with the text"
        raise MissingColumnError(reason, source.name, line, columns=paths, quoting=quoting, advice=advice)
    if text is not None and not isinstance(text, str):
        raise ValueError(f"the field {name!r} is not a string")
    return text or ""


def _paths(record: dict[str, Any]) -> list[str]:
    inner = [f"{key}.{name}" for key, value in record.items() if isinstance(value, dict) for name in value]
    return [*inner[:6], *(key for key, value in record.items() if not isinstance(value, dict))]
