"""One input, a file or standard input, as bytes or as a stream of decoded lines."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from enum import StrEnum
from io import BufferedIOBase, BufferedReader, BytesIO
from itertools import chain, islice
from typing import BinaryIO, cast

from rulener.documents.fields import Rewriting
from rulener.errors import InputError
from rulener.lazy import cached_property
from rulener.text.binary import check_expansion
from rulener.text.decoding import decode_chunks, first_bytes, split_lines

STANDARD_INPUT = "-"
MAX_DOCUMENT = 50_000_000  # characters
MAX_BINARY_FILE = 1_000_000_000  # bytes
MAX_DEPTH = 50  # attachments within attachments
_CHUNK = 1 << 16
_GZIP = b"\x1f\x8b"


class InputFormat(StrEnum):
    TEXT = "text"
    HTML = "html"
    JSONL = "jsonl"
    CSV = "csv"
    CONLL = "conll"
    BRAT = "brat"
    WEBANNO = "webanno"
    DOCBIN = "docbin"
    PDF = "pdf"
    DOCX = "docx"
    EMAIL = "email"
    SHEET = "sheet"
    PARQUET = "parquet"
    XML = "xml"
    IMAGE = "image"
    INLINE = "inline"


class InputWarning(UserWarning):
    """Part of the input was passed over. Its argument is an `InputError` where it is about one file."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: InputFormat | None = None
    """By default, each file's name or first lines tell."""
    encoding: str = "utf-8"
    text_field: str = "text"
    per_sentence: bool = False
    gold: bool = True
    """Without it, marked entities are neither read nor checked."""
    main_content: bool = False
    """Of a web page, only the article."""
    skip_unreadable: bool = False
    """A file that cannot be read gives an `InputWarning` and not an error."""
    ocr_language: str | None = None
    """What Tesseract calls the language of scans: `deu`, or `deu+eng`. Its default is English."""


class InputFile:
    """It can be read once: by `lines`, `text`, `byte_lines` or `data`. `head` and `peek` use nothing up.

    With `content`, nothing is read from `path`: it is only the name of an attachment, or of a pipe that was held.
    """

    def __init__(
        self,
        path: str,
        options: ReadOptions,
        *,
        is_named: bool = True,
        content: bytes | None = None,
        rewriting: Rewriting | None = None,
    ) -> None:
        self.path, self.options, self._content = path, options, content
        self.rewriting = rewriting
        """Set if the file is read in order to be written back."""
        self.suffix = ""
        """That of the file that is written back, where the reader knows it better than the name does."""
        self.is_named = is_named
        """The user named this file, and not its folder."""
        self.encoding = options.encoding
        self.name = "<stdin>" if path == STANDARD_INPUT else path
        self.bytes_read = 0
        self.is_gzipped = False
        """Known once `head` has been read."""
        self.is_quiet = False
        """It has been read before, and its warnings have been given."""
        self._depth = 0
        self._peeked: list[str] = []
        self._rest = self._chunks()
        self._lines = split_lines(self._texts())

    def within(self, name: str, content: bytes) -> "InputFile":
        """A file that this one holds, such as an attachment."""
        from hashlib import sha256

        if self._depth == MAX_DEPTH:
            raise self.error(f"files may lie at most {MAX_DEPTH} deep within each other")
        rewriting = self.rewriting and self.rewriting.within(sha256(content).digest())
        inner = InputFile(
            name, replace(self.options, format=None), is_named=False, content=content, rewriting=rewriting
        )
        inner._depth, inner.is_quiet = self._depth + 1, self.is_quiet
        return inner

    @cached_property
    def head(self) -> bytes:
        """The first bytes: of a pipe, no more than have arrived."""
        return first_bytes(self._rest, 8)

    def data(self) -> bytes:
        """The whole input, for a library that reads it."""
        self.check_bytes(os.path.getsize(self.path) if self._is_plain_file() else 0)
        whole = BytesIO()
        for chunk in chain([self.head], self._rest):
            self.check_bytes(whole.tell() + whole.write(chunk))
        return whole.getvalue()

    def seekable(self) -> BinaryIO:
        """The input for a library that jumps about in it. Only a pipe or a gzipped file is held in memory."""
        return open(self.path, "rb") if self._is_plain_file() else BytesIO(self.data())

    def _is_plain_file(self) -> bool:
        return bool(self.head) and not self.is_gzipped and self._content is None and os.path.isfile(self.path)

    def check_bytes(self, size: int) -> None:
        if size > MAX_BINARY_FILE:
            raise self.error(f"a file of this kind may have at most {MAX_BINARY_FILE // 1_000_000:,} MB; split it")

    def byte_lines(self) -> Iterator[str]:
        """The lines with a character for each byte, where a file has no one encoding."""
        return split_lines(self._limited(chunk.decode("latin-1") for chunk in chain([self.head], self._rest)))

    def peek(self, count: int) -> list[str]:
        """The first lines, which `lines` will still yield."""
        self._peeked += islice(self._lines, max(0, count - len(self._peeked)))
        return self._peeked[:count]

    def first_line(self) -> str:
        """The first line that is not blank, stripped. It waits for no more of a pipe than that."""
        return next((line for count in range(1, 100) if (line := "".join(self.peek(count)[-1:]).strip())), "")

    def lines(self) -> Iterator[str]:
        return chain(self._peeked, self._lines)

    def text(self) -> str:
        """The whole input, as one document."""
        return self.whole(self.lines())

    def markup(self) -> str:
        """The text of a page or an XML file, which may declare its encoding."""
        from w3lib.encoding import html_body_declared_encoding

        declared = html_body_declared_encoding(self.head)
        # --encoding overrules a file that is named beside it; in a folder it is for the files that declare nothing.
        if declared and not declared.startswith("utf") and (self.encoding == "utf-8" or not self.is_named):
            self.encoding = declared
        return self.text()

    def whole(self, lines: Iterator[str], first_line: int | None = None) -> str:
        batches, size = [], 0
        while batch := "".join(islice(lines, 256)):
            batches.append(batch)
            size += len(batch)
            self.check_size(size, first_line)
        return "".join(batches)

    def check_size(self, characters: int, line: int | None = None) -> None:
        if characters > MAX_DOCUMENT:
            reason = f"one document may have at most {MAX_DOCUMENT:,} characters"
            raise self.error(f"{reason}; use --per-sentence, JSON Lines or smaller files", line)

    def error(self, reason: str, line: int | None = None, *, quoting: str = "", advice: str = "") -> InputError:
        return InputError(reason, self.name, line, quoting=quoting, advice=advice)

    def warn(self, reason: str, line: int | None = None, *, quoting: str = "") -> None:
        if not self.is_quiet:
            warnings.warn(InputWarning(self.error(reason, line, quoting=quoting)), stacklevel=2)

    def _texts(self) -> Iterator[str]:
        yield from self._limited(decode_chunks(chain([self.head], self._rest), self.name, self.encoding))

    def _limited(self, texts: Iterator[str]) -> Iterator[str]:
        line_length = 0
        for text in texts:
            line_length = 0 if "\n" in text or "\r" in text else line_length + len(text)
            self.check_size(line_length)
            yield text

    def _chunks(self) -> Iterator[bytes]:
        try:
            with self._opened() as opened:
                raw = cast("BufferedReader", opened)
                seekable = raw.seekable()
                self.is_gzipped = raw.peek(2).startswith(_GZIP)
                for chunk in self._unzipped(raw) if self.is_gzipped else _read(raw):
                    self.bytes_read = raw.tell() if seekable else 0
                    yield chunk
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}") from None

    def _opened(self) -> AbstractContextManager[BinaryIO]:
        if self._content is not None:
            return BufferedReader(BytesIO(self._content))
        return nullcontext(sys.stdin.buffer) if self.path == STANDARD_INPUT else open(self.path, "rb")

    def _unzipped(self, raw: BufferedReader) -> Iterator[bytes]:
        import gzip
        import zlib

        packed, unpacked = _Counted(raw), 0
        try:
            for chunk in _read(gzip.GzipFile(fileobj=cast("BufferedReader", packed), mode="rb")):
                unpacked += len(chunk)
                check_expansion(unpacked, packed.count, self.name, streams=True)
                yield chunk
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise self.error("this gzip file is damaged or cut short") from None


class _Counted:
    """A stream that counts what is read from it; a pipe cannot tell."""

    def __init__(self, stream: BufferedReader) -> None:
        self._stream, self.count = stream, 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.count += len(data)
        return data


def _read(stream: BufferedIOBase) -> Iterator[bytes]:
    return iter(lambda: stream.read1(_CHUNK), b"")
