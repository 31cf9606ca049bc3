"""From the paths that a user names to a stream of documents."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module

from rulener.corpus.detection import format_of, sibling
from rulener.corpus.documents import Document
from rulener.corpus.folders import files_in
from rulener.documents.detection import FORMAT_BY_SUFFIX, suffix_of
from rulener.documents.sources import STANDARD_INPUT, InputFile, InputFormat, InputWarning, ReadOptions
from rulener.errors import InputError

_READERS = {
    InputFormat.TEXT: ("plain", "read_text"),
    InputFormat.HTML: ("documents", "read_html"),
    InputFormat.JSONL: ("jsonl", "read_jsonl"),
    InputFormat.CSV: ("table", "read_csv"),
    InputFormat.CONLL: ("conll", "read_conll"),
    InputFormat.BRAT: ("brat", "read_brat"),
    InputFormat.WEBANNO: ("webanno", "read_webanno"),
    InputFormat.DOCBIN: ("docbin", "read_docbin"),
    InputFormat.PDF: ("documents", "read_pdf"),
    InputFormat.DOCX: ("documents", "read_word"),
    InputFormat.EMAIL: ("documents", "read_mail"),
    InputFormat.SHEET: ("table", "read_workbook"),
    InputFormat.PARQUET: ("parquet", "read_parquet"),
    InputFormat.XML: ("documents", "read_xml"),
    InputFormat.IMAGE: ("documents", "read_image"),
    InputFormat.INLINE: ("inline", "read_inline"),
}
_MAY_HAVE_GOLD = {
    *(InputFormat.JSONL, InputFormat.CONLL, InputFormat.BRAT, InputFormat.INLINE),
    *(InputFormat.WEBANNO, InputFormat.DOCBIN, InputFormat.PARQUET),
}
_NO_GOLD = 'no gold entities here; give a column corpus with tags, brat, or JSON Lines with "entities"'


def documents_in(source: InputFile, found: InputFormat) -> Iterator[Document]:
    module, reader = _READERS[found]
    documents: Iterator[Document] = getattr(import_module(f"rulener.corpus.formats.{module}"), reader)(source)
    return documents


def warn_of_skipped(error: InputError) -> None:
    warnings.warn(InputWarning(error.changed(advice=f"{error.advice}; skipped".removeprefix("; "))), stacklevel=3)


class Corpus:
    """The documents of files and folders, read one at a time. No path, or `-`, means standard input."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]] = (), options: ReadOptions | None = None) -> None:
        self.options = options or ReadOptions()
        named = [os.fspath(path) for path in paths] or [STANDARD_INPUT]
        self._named = set(named)
        self.files = list(dict.fromkeys(file for path in named for file in self._files_at(path)))
        self.relabel: Callable[[Document], Document] | None = None
        """Applied to each document as it is read; see `LabelMap`."""
        self.latest: Document | None = None
        """The document that was given out last."""
        self._source: InputFile | None = None
        self._bytes_before = 0

    def __iter__(self) -> Iterator[Document]:
        return self._documents(lambda *_: True)

    def with_gold(self) -> Iterator[Document]:
        """The documents, for scoring or training. One without gold is an error; a folder may hold guidelines."""
        others: list[str] = []

        def is_wanted(source: InputFile, found: InputFormat) -> bool:
            if source.is_named or found in _MAY_HAVE_GOLD:
                return True
            others.append(source.name)
            return False

        for document in self._documents(is_wanted):
            if document.entities is None:
                raise InputError(_NO_GOLD, document.file, document.line)
            yield document
        if others and len(others) == len(self.files):
            raise InputError(_NO_GOLD, others[0])
        if others:
            listed = ", ".join(others[:3]) + f" and {len(others) - 3:,} more" * (len(others) > 3)
            warnings.warn(f"files without gold are left out: {listed}", InputWarning, stacklevel=2)

    @property
    def inputs(self) -> list[str]:
        """Every file that is read, with brat's annotations."""
        return [*self.files, *filter(None, (sibling(file, ".ann") for file in self.files))]

    @property
    def has_pages(self) -> bool:
        """Whether it has a PDF or a scan, as far as names tell."""
        return not {InputFormat.PDF, InputFormat.IMAGE}.isdisjoint(
            [self.options.format, *map(FORMAT_BY_SUFFIX.get, map(suffix_of, self.files))]
        )

    @property
    def size(self) -> int | None:
        """In bytes, if it can be known."""
        return sum(map(os.path.getsize, self.files)) if all(map(os.path.isfile, self.files)) else None

    @property
    def bytes_read(self) -> int:
        return self._bytes_before + (self._source.bytes_read if self._source else 0)

    def _documents(self, is_wanted: Callable[[InputFile, InputFormat], bool]) -> Iterator[Document]:
        self._source, self._bytes_before = None, 0
        for file in self.files:
            self._bytes_before = self.bytes_read
            self._source = source = InputFile(file, self.options, is_named=file in self._named)
            try:
                found = self.options.format or format_of(source)
                if is_wanted(source, found):
                    documents = documents_in(source, found)
                    for document in map(self.relabel, documents) if self.relabel else documents:
                        self.latest = document
                        yield document
            except InputError as error:
                if self.options.skip_unreadable:
                    warn_of_skipped(error)
                elif len(self.files) > 1 and error.line is None:
                    raise error.changed(advice=error.advice or "--skip-unreadable goes on without it") from None
                else:
                    raise

    def _files_at(self, path: str) -> list[str]:
        if path == STANDARD_INPUT:
            return [path]
        if not os.path.exists(path):
            raise InputError("no such file or folder", path)
        files = files_in(path, self.options) if os.path.isdir(path) else [path]
        # A brat document is two files, and goes by the name of its text.
        return [(suffix_of(file) == ".ann" and sibling(file, ".txt")) or file for file in files]
