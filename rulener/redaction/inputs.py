"""An input file as records: in its own shape where that can be kept, and otherwise as text."""

import codecs
import os
from collections.abc import Iterator
from itertools import chain

from rulener.corpus.detection import PROSE_SUFFIXES, format_of, suffix_of
from rulener.corpus.reading import documents_in
from rulener.corpus.sources import InputFile, InputFormat, ReadOptions
from rulener.redaction.file_names import split_suffix
from rulener.redaction.json_records import json_records
from rulener.redaction.records import Record, fixed_record, text_record
from rulener.redaction.table_records import csv_records, sheet_records

_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_KEPT_IN_SHAPE = (InputFormat.TEXT, InputFormat.CSV, InputFormat.JSONL)


class Input:
    """A file is read twice, so that none need be held in memory. A pipe is held there, and never on disk."""

    def __init__(self, path: str, options: ReadOptions, only: str | None) -> None:
        self.path, self._options, self._only = path, options, only
        self.suffix = ".txt"
        """That of the output, once the records have been read."""
        self._held: list[Record] | None = None

    def records(self) -> Iterator[Record]:
        if os.path.isfile(self.path):
            return self._read()
        if self._held is None:
            self._held = list(self._read())
        return iter(self._held)

    def _read(self) -> Iterator[Record]:
        source = InputFile(self.path, self._options)
        found = self._options.format or format_of(source)
        if found in (InputFormat.CONLL, InputFormat.BRAT) and suffix_of(self.path) in (*PROSE_SUFFIXES, ".tsv", ""):
            found = InputFormat.CSV if suffix_of(self.path) == ".tsv" else InputFormat.TEXT
        if found is InputFormat.SHEET:
            return sheet_records(source, self._only)
        if found not in _KEPT_IN_SHAPE:
            documents = enumerate(documents_in(source, found))
            return (text_record(document.text.rstrip("\n") + "\n", "\n" * bool(n)) for n, document in documents)
        self.suffix = split_suffix(os.path.basename(self.path))[1] or ".txt"
        mark = fixed_record("\ufeff" * source.head.startswith(_BYTE_ORDER_MARKS))
        if found is InputFormat.TEXT:
            return iter([mark, text_record(source.text())])
        return chain([mark], (csv_records if found is InputFormat.CSV else json_records)(source, self._only))
