"""An input of a redaction, as records: in its own format, or as its text."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from rulener.corpus.detection import format_of
from rulener.corpus.reading import documents_in
from rulener.corpus.suffixes import format_named_by
from rulener.documents.csv import is_table, line_with_tabs
from rulener.documents.detection import FORMAT_BY_SUFFIX, KNOWN_SUFFIXES, PROSE_SUFFIXES, SAVE_AS, suffix_of
from rulener.documents.fields import Changes, Record, Rewriting, TextField, encoded, new_texts
from rulener.documents.formats import MODULES, fits, output_suffix, records_of
from rulener.documents.sources import STANDARD_INPUT, InputFile, InputFormat, ReadOptions
from rulener.errors import InputError
from rulener.lazy import cached_property

_TEXT_ALREADY = (InputFormat.TEXT, InputFormat.CSV, InputFormat.JSONL)


class Input:
    """A file is read again for each pass, so that none need be held in memory. A pipe is held there, never on disk."""

    def __init__(self, path: str, options: ReadOptions, rewriting: Rewriting) -> None:
        self.path, self._options, self.rewriting = path, options, rewriting
        self._source: InputFile | None = None

    @cached_property
    def _content(self) -> bytes | None:
        if self.path == STANDARD_INPUT:
            return sys.stdin.buffer.read()
        return None if os.path.isfile(self.path) else Path(self.path).read_bytes()

    @cached_property
    def format(self) -> InputFormat:
        found, suffix = self._options.format or format_of(self._opened()), suffix_of(self.path)
        if found in (InputFormat.CONLL, InputFormat.BRAT) and suffix in (*PROSE_SUFFIXES, ".tsv", ""):
            found = InputFormat.CSV if suffix == ".tsv" else InputFormat.TEXT
        if found is InputFormat.TEXT and not self._options.format and is_table(self._opened(), self.rewriting.is_cue):
            return InputFormat.CSV
        return found

    @property
    def is_binary(self) -> bool:
        return self.format in MODULES and MODULES[self.format].is_binary

    @property
    def becomes_text(self) -> bool:
        return self.format not in MODULES or (self.rewriting.as_text and self.format not in _TEXT_ALREADY)

    @property
    def suffix(self) -> str:
        """That of the output, once the records have been read."""
        if self.becomes_text or not self._source:
            return ".txt"
        return output_suffix(self._source, self.format) + ".gz" * self.path.lower().endswith(".gz")

    def may_be_called(self, name: str) -> bool:
        """Whether an output of this name would be what its suffix says."""
        suffix = suffix_of(name)
        says_nothing = suffix not in FORMAT_BY_SUFFIX and suffix not in SAVE_AS and not format_named_by(name)
        if self.becomes_text or not self._source:
            return says_nothing or format_named_by(name) == "TSV"
        is_own = suffix == suffix_of(self.path) and self.format is InputFormat.TEXT  # such as .yaml
        return is_own or ((says_nothing or suffix in KNOWN_SUFFIXES) and fits(suffix, self._source, self.format))

    def records(self) -> Iterator[Record]:
        source = self._opened()
        if self.format not in MODULES or (self.becomes_text and self.format is InputFormat.PARQUET):
            yield from _as_text(self._texts(source))
        else:
            records = records_of(source, self.format)
            yield from _as_text(records) if self.becomes_text else records
        self._source = InputFile(self.path, self._options)  # which holds none of the file
        self._source.suffix = source.suffix

    def reread(self, output: bytes) -> Iterator[Record]:
        """What someone could get out of the output."""
        rewriting = replace(self.rewriting, left_out={}, remembered={}, progress=lambda share: None)
        source = InputFile(self.path, ReadOptions(), content=output, rewriting=rewriting)
        source.is_quiet = True
        return records_of(source, self.format)

    def _opened(self) -> InputFile:
        source = InputFile(self.path, self._options, content=self._content, rewriting=self.rewriting)
        source.is_quiet = self._source is not None
        return source

    def _texts(self, source: InputFile) -> Iterator[Record]:
        """The readers of corpora quote what they cannot read."""
        try:
            for number, document in enumerate(documents_in(source, self.format), 1):
                yield Record([TextField(document.text)], place=f"document {number}")
        except InputError as error:
            if self.format in MODULES:
                raise
            reason = f"this cannot be read as {self.format}; `rulener tag` says why"
            raise InputError(reason, error.file, error.line) from None


def _as_text(records: Iterable[Record]) -> Iterator[Record]:
    """Rows have tabs, and a blank line stands before all else."""
    before = ""
    for record in records:
        if fields := [one for one in record.fields if one.is_shown]:
            yield record._replace(fields=fields, written=partial(_text, fields, before, record.is_row))
            before = "\n"


def _text(fields: list[TextField], before: str, is_row: bool, changes: Changes) -> list[bytes]:
    texts = new_texts(fields, changes)
    if is_row:
        return [encoded(line_with_tabs(texts))]
    return [encoded(before + "\n\n".join(filter(str.strip, texts)).rstrip("\n") + "\n")]
