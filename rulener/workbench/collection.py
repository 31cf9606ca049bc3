"""The documents in the workbench. Each keeps its number while others come and go."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count

from rulener.corpus import Document, Span
from rulener.corpus.labels import LabelMap
from rulener.errors import RulenerError
from rulener.workbench.corrections import Corrections
from rulener.workbench.views import Json, span_view


class DocumentCollection:
    """`mapped` has the labels that --map renames."""

    def __init__(self, documents: Iterable[Document], corrections: Corrections, mapped: Mapping[str, str]) -> None:
        self.corrections, self.mapped = corrections, mapped
        self.documents: dict[int, Document] = {}
        self.revision = 0
        """Counts the times that documents were added or removed."""
        self._numbers, self._relabel = count(), LabelMap((), mapped)
        self._labels_of_files: dict[str, None] = {}
        self._from_files = len(self.add(documents))
        self._add_corrected()

    def __getitem__(self, number: int) -> Document:
        if number not in self.documents:
            raise RulenerError("this document is no longer in the workbench")
        return self.documents[number]

    def note_labels(self, labels: Collection[str]) -> None:
        """Those that the rules give. The files' labels are read as these, where they mean the same."""
        self._relabel = LabelMap(labels, self.mapped)

    def follow_disk(self) -> None:
        if self.corrections.follow_disk():
            self._add_corrected()

    def is_corrected(self, document: Document) -> bool:
        return document.text in self.corrections.documents

    def gold(self, document: Document) -> list[Span] | None:
        """The user's corrections, or else the labels that the document came with."""
        corrected = self.corrections.documents.get(document.text)
        return corrected.entities if corrected else self.own_gold(document)

    def own_gold(self, document: Document) -> list[Span] | None:
        return self._relabel(document).entities

    def gold_labels(self) -> list[str]:
        of_files = self._relabel(Document("", "", [Span(0, 0, label) for label in self._labels_of_files]))
        documents = [*self.corrections.documents.values(), of_files]
        return [*dict.fromkeys(span.label for document in documents for span in document.entities or ())]

    def with_gold(self) -> list[Document]:
        """A text that stands several times counts once."""
        labelled = {one.text: one for one in self.documents.values() if self.gold(one) is not None}
        return [replace(document, entities=self.gold(document)) for document in labelled.values()]

    def count_with_gold(self) -> int:
        labelled = {one.text for one in self.documents.values() if one.entities is not None}
        return len(labelled.union(self.corrections.documents))

    def view(self, number: int) -> Json:
        """All but the text."""
        document, numbers = self[number], [*self.documents]
        gold, at = self.gold(document), numbers.index(number)
        return {
            "number": number,
            "name": str(document.id),
            "position": at + 1,
            "previous": numbers[at - 1] if at else None,
            "next": next(iter(numbers[at + 1 : at + 2]), None),
            "gold": None if gold is None else list(map(span_view, gold)),
            "isCorrected": self.is_corrected(document),
            "isAdded": number >= self._from_files,
        }

    def nearest(self, number: int) -> int | None:
        """This document, or else the one that has taken its place."""
        return next((one for one in self.documents if one >= number), max(self.documents, default=None))

    def add(self, documents: Iterable[Document]) -> list[int]:
        added = {next(self._numbers): replace(one, word_spans=None, pos=None) for one in documents}
        self.documents |= added
        self._labels_of_files |= dict.fromkeys(span.label for one in added.values() for span in one.entities or ())
        self.revision += 1
        return [*added]

    def add_text(self, text: str) -> int:
        if not text.strip():
            raise RulenerError("there is no text to add")
        return self.add([Document(f"pasted text {max(self.documents, default=-1) + 2}", text)])[0]

    def remove(self, numbers: Collection[int]) -> None:
        """Only added documents. Corrections are never removed along with them."""
        if any(number < self._from_files for number in numbers):
            raise RulenerError("this document was named on the command line, so it stays")
        staying = {number: one for number, one in self.documents.items() if number not in numbers}
        if self.corrections.documents.keys() - {one.text for one in staying.values()}:
            raise RulenerError("its corrections would be lost; if you do not want them, press Start again in Correct")
        self.documents = staying
        self.revision += 1

    def _add_corrected(self) -> None:
        """Corrected texts that are in none of the files, such as those that were pasted another day."""
        texts = {document.text for document in self.documents.values()}
        self.add(replace(one, entities=None) for text, one in self.corrections.documents.items() if text not in texts)
