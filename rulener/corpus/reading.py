"""From the paths that a user names to a stream of documents."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator

from rulener.corpus.brat import read_brat, sibling
from rulener.corpus.column_layout import looks_like_columns
from rulener.corpus.columns import read_columns
from rulener.corpus.documents import Document
from rulener.corpus.prose import read_html, read_text
from rulener.corpus.records import is_json_record, read_csv, read_jsonl
from rulener.corpus.sources import STANDARD_INPUT, InputFile, InputFormat, InputWarning, ReadOptions
from rulener.errors import InputError

_READERS: dict[InputFormat, Callable[[InputFile], Iterator[Document]]] = {
    InputFormat.TEXT: read_text,
    InputFormat.HTML: read_html,
    InputFormat.JSONL: read_jsonl,
    InputFormat.CSV: read_csv,
    InputFormat.CONLL: read_columns,
    InputFormat.BRAT: read_brat,
}
_FORMAT_BY_SUFFIX = {
    **dict.fromkeys([".html", ".htm", ".xhtml"], InputFormat.HTML),
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], InputFormat.JSONL),
    **dict.fromkeys([".conll", ".conllu", ".conllup", ".iob", ".iob1", ".iob2", ".bio", ".bioes"], InputFormat.CONLL),
    ".csv": InputFormat.CSV,
    ".ann": InputFormat.BRAT,
}
_READ_IN_FOLDERS = {*_FORMAT_BY_SUFFIX, ".tsv", ".txt", ".text", ".md", ""}
_NOT_TEXT = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods", ".zip"}


class Corpus:
    """The documents of files and folders, read one at a time. No path, or `-`, means standard input."""

    def __init__(self, paths: Iterable[str | os.PathLike[str]] = (), options: ReadOptions | None = None) -> None:
        self.options = options or ReadOptions()
        named = [os.fspath(path) for path in paths] or [STANDARD_INPUT]
        self.files = list(dict.fromkeys(file for path in named for file in self._files_at(path)))
        self.relabel: Callable[[Document], Document] | None = None
        """Applied to each document as it is read; see `LabelMap`."""
        self._source: InputFile | None = None
        self._bytes_before = 0

    def __iter__(self) -> Iterator[Document]:
        self._source, self._bytes_before = None, 0
        for file in self.files:
            self._bytes_before = self.bytes_read
            self._source = InputFile(file, self.options)
            documents = _READERS[self.options.format or _format_of(self._source)](self._source)
            yield from map(self.relabel, documents) if self.relabel else documents

    def with_gold(self) -> Iterator[Document]:
        """The documents, for scoring or training: one without gold is an error."""
        for document in self:
            if document.entities is None:
                reason = 'no gold entities here; give a column corpus with tags, brat, or JSON Lines with "entities"'
                raise InputError(reason, document.file, document.line)
            yield document

    @property
    def inputs(self) -> list[str]:
        """Every file that is read, with brat's annotations."""
        return [*self.files, *filter(None, (sibling(file, ".ann") for file in self.files))]

    @property
    def size(self) -> int | None:
        """In bytes, if it can be known."""
        return sum(map(os.path.getsize, self.files)) if all(map(os.path.isfile, self.files)) else None

    @property
    def bytes_read(self) -> int:
        return self._bytes_before + (self._source.bytes_read if self._source else 0)

    def _files_at(self, path: str) -> list[str]:
        if path == STANDARD_INPUT:
            return [path]
        if not os.path.exists(path):
            raise InputError("no such file or folder", path)
        if _suffix(path) in _NOT_TEXT and self.options.format is None and not os.path.isdir(path):
            raise InputError("this kind of file cannot be read; save it as plain text, HTML or CSV", path)
        files = _files_in(path) if os.path.isdir(path) else [path]
        # A brat document is two files, and goes by the name of its text.
        return [(_suffix(file) == ".ann" and sibling(file, ".txt")) or file for file in files]


def _files_in(folder: str) -> list[str]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot be read: {error.strerror}", error.filename)

    files: list[str] = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        files += (os.path.join(parent, name) for name in sorted(names) if not name.startswith("."))
    known = [file for file in files if _suffix(file) in _READ_IN_FOLDERS]
    others = ", ".join(sorted({*map(_suffix, files)} - _READ_IN_FOLDERS - {".conf"})[:8])  # brat keeps .conf files
    advice = f"files that end in {others} are read only when named"
    if not known:
        raise InputError(f"nothing to read in this folder{f'; {advice}' if others else ''}", folder)
    if others:
        warnings.warn(f"{folder}: {advice}", InputWarning, stacklevel=2)
    return known


def _suffix(path: str) -> str:
    return os.path.splitext(path.lower().removesuffix(".gz"))[1]


def _format_of(source: InputFile) -> InputFormat:
    """By the name; where that says little (`.txt`, `.tsv`, `eng.testa`, a pipe), by an unmistakable start."""
    suffix = _suffix(source.path)
    if suffix in _FORMAT_BY_SUFFIX:
        return _FORMAT_BY_SUFFIX[suffix]
    if suffix == ".txt" and sibling(source.path, ".ann"):
        return InputFormat.BRAT
    if is_json_record(source.first_line(), source.options.text_field):
        return InputFormat.JSONL
    if re.match(r"<(!doctype html|html)\b", source.first_line(), re.IGNORECASE):
        return InputFormat.HTML
    if looks_like_columns(source.peek(200)):
        return InputFormat.CONLL
    return InputFormat.CSV if suffix == ".tsv" else InputFormat.TEXT
