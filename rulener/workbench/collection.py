"""The documents in the workbench, each known by its position."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rulener.corpus import Corpus, Document, ReadOptions, Span
from rulener.errors import InputError, RulenerError
from rulener.workbench.corrections import Corrections


class DocumentCollection:
    def __init__(self, documents: Iterable[Document], corrections: Corrections, options: ReadOptions) -> None:
        self.documents, self.corrections, self._options = list(documents), corrections, options
        self.add_corrected()

    def __getitem__(self, number: int) -> Document:
        if not 0 <= number < len(self.documents):
            raise RulenerError("there is no such document; reload the page")
        return self.documents[number]

    def gold(self, document: Document) -> list[Span] | None:
        """The user's corrections, or else the labels that the document came with."""
        return self.corrections.documents.get(document.text, document).entities

    def with_gold(self) -> list[Document]:
        pairs = ((document, self.gold(document)) for document in self.documents)
        return [replace(document, entities=gold) for document, gold in pairs if gold is not None]

    def add_corrected(self) -> None:
        """Corrected texts that are in none of the files, such as those that were pasted another day."""
        texts = {document.text for document in self.documents}
        others = (one for text, one in self.corrections.documents.items() if text not in texts)
        self.documents += [replace(document, entities=None) for document in others]

    def add_text(self, text: str) -> int:
        if not text.strip():
            raise RulenerError("there is no text to add")
        self.documents.append(Document(f"pasted text {len(self.documents) + 1}", text))
        return len(self.documents) - 1

    def add_file(self, name: str, content: bytes) -> int:
        """The number of its first document. Readers go by a file's name, so it is read from a private copy."""
        name = os.path.basename(name.replace("\\", "/")).strip(". \0") or "file"
        with TemporaryDirectory() as folder:
            (path := Path(folder, name)).write_bytes(content)
            try:
                documents = list(Corpus([path], replace(self._options, format=None, skip_unreadable=False)))
            except InputError as error:
                raise InputError(error.reason, name, error.line) from None
        if not documents:
            raise InputError("this file holds no text", name)
        for one in documents:
            own_id = one.id.replace(str(path), name) if isinstance(one.id, str) else one.id
            self.documents.append(replace(one, id=own_id, file=name))
        return len(self.documents) - len(documents)
