"""The user's corrections: one JSON object a line, as `eval`, `induce` and `train` read them."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rulener.corpus import Corpus, Document, InputFormat, ReadOptions, Span
from rulener.corpus.writers import to_json
from rulener.errors import InputError
from rulener.text.decoding import decode, split_lines
from rulener.workbench.disk import content_of, version_of, write_over

_NOT_CORRECTIONS = 'corrections are one object a line, with "text" and "entities"; give --corrections another file'


class Corrections:
    """A correction belongs to a text, whatever file that is in. Fields that other programs added are kept."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.read()

    def read(self) -> None:
        content = content_of(self.path)
        lines = list(split_lines([decode(content or b"", self.path)]))
        records = {n: self._record(line, n) for n, line in enumerate(lines, 1) if line.strip()}
        documents = Corpus([self.path], ReadOptions(InputFormat.JSONL, gold=True)) if records else ()
        self.documents: dict[str, Document] = {}
        self._lines: dict[str, str] = {}
        for document in documents:
            if document.text in self.documents:
                raise InputError("this text is corrected twice; remove one of the lines", self.path, document.line)
            record = records.pop(document.line or 0)
            stated = {(one.get("start"), one.get("end")) for one in record["entities"] if isinstance(one, dict)}
            is_exact = stated == {span[:2] for span in document.entities or ()}
            self.documents[document.text] = document
            self._lines[document.text] = to_json(record) if is_exact else _line(document, record)
        if records:  # The reader left it out, and writing would lose it.
            raise InputError(_NOT_CORRECTIONS, self.path, min(records))
        self._version = version_of(content)

    def _record(self, line: str, number: int) -> dict[str, Any]:
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if not (isinstance(record, dict) and "text" in record and isinstance(record.get("entities"), list)):
            raise InputError(_NOT_CORRECTIONS, self.path, number)
        return record

    def correct(self, document: Document, entities: Sequence[Span] | None) -> None:
        """Saves at once. `None` takes the document's corrections back."""
        text, lines = document.text, dict(self._lines)
        corrected = replace(document, entities=list(entities or ()), word_spans=None, pos=None)
        if entities is None:
            lines.pop(text, None)
        else:
            lines[text] = _line(corrected, json.loads(lines.get(text, "{}")))
        content = "".join(f"{line}\n" for line in lines.values()).encode(errors="backslashreplace")
        self._version, self._lines = write_over(self.path, self._version, content), lines
        if entities is None:
            self.documents.pop(text, None)
        else:
            self.documents[text] = corrected


def _line(document: Document, old: dict[str, Any]) -> str:
    entities = [span._asdict() | {"text": document.text[span.start : span.end]} for span in document.entities or ()]
    return to_json({"id": document.id, "text": document.text} | old | {"entities": entities})
