"""The user's corrections: one JSON object a line, as `eval`, `induce` and `train` read them."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from rulener.corpus import Corpus, Document, InputFormat, ReadOptions, Span
from rulener.corpus.writers import to_json
from rulener.errors import InputError, RulenerError
from rulener.text.decoding import decode, split_lines
from rulener.workbench.disk import content_of, stamp_of, version_of, write_over

_NOT_CORRECTIONS = 'corrections are one object a line, with "text" and "entities"; give --corrections another file'


class Corrections:
    """A correction belongs to a text, whatever file that is in. Fields that other programs added are kept."""

    def __init__(self, path: str) -> None:
        self.path, self.version, self._stamp = path, version_of(None), ""
        self.documents: dict[str, Document] = {}
        self._lines: dict[str, str] = {}
        self.follow_disk()

    def follow_disk(self) -> bool:
        """Reads the file again if another program has written it, and says whether it had."""
        if (stamp := stamp_of(self.path)) == self._stamp:
            return False
        self._read()
        self._stamp = stamp
        return True

    def _read(self) -> None:
        content = content_of(self.path)
        lines = list(split_lines([decode(content or b"", self.path)]))
        records = {n: self._record(line, n) for n, line in enumerate(lines, 1) if line.strip()}
        documents = Corpus([self.path], ReadOptions(InputFormat.JSONL, gold=True)) if records else ()
        by_text, kept_lines = dict[str, Document](), dict[str, str]()
        for document in documents:
            if document.text in by_text:
                raise InputError("this text is corrected twice; remove one of the lines", self.path, document.line)
            record = records.pop(document.line or 0)
            stated = {(one.get("start"), one.get("end")) for one in record["entities"] if isinstance(one, dict)}
            is_exact = stated == {span[:2] for span in document.entities or ()}
            by_text[document.text] = document
            kept_lines[document.text] = to_json(record) if is_exact else _line(document, record)
        if records:  # The reader left it out, and writing would lose it.
            raise InputError(_NOT_CORRECTIONS, self.path, min(records))
        self.documents, self._lines, self.version = by_text, kept_lines, version_of(content)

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
        corrected = replace(document, entities=list(entities or ()), word_spans=None, pos=None, details=None)
        if entities is None:
            lines.pop(text, None)
        else:
            lines[text] = _line(corrected, json.loads(lines.get(text, "{}")))
        content = "".join(f"{line}\n" for line in lines.values()).encode(errors="backslashreplace")
        self.version, self._lines = write_over(self.path, self.version, content), lines
        self._stamp = stamp_of(self.path)
        if entities is None:
            self.documents.pop(text, None)
        else:
            self.documents[text] = corrected


def merged(seen: Collection[Span], wanted: Collection[Span], current: Collection[Span]) -> list[Span]:
    """A tab's change from `seen` to `wanted`, made to the entities as they are by now."""
    added, removed, theirs = {*wanted} - {*seen}, {*seen} - {*wanted}, {*current} - {*seen} - {*wanted}
    if any(one.start < other.end and other.start < one.end for one in added | removed for other in theirs):
        raise RulenerError("these words have just been corrected elsewhere; look at them, and repeat yours if need be")
    return sorted({*current} - removed | added)


def _line(document: Document, old: dict[str, Any]) -> str:
    entities = [span._asdict() | {"text": document.text[span.start : span.end]} for span in document.entities or ()]
    return to_json({"id": document.id, "text": document.text} | old | {"entities": entities})
