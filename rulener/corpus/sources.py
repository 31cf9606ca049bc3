"""One input, a file or standard input, as a stream of decoded lines."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from enum import StrEnum
from io import BufferedIOBase, BufferedReader
from itertools import chain, islice
from typing import cast

from rulener.errors import InputError
from rulener.text.decoding import decode_chunks, split_lines

STANDARD_INPUT = "-"
MAX_DOCUMENT = 50_000_000  # characters
MAX_EXPANSION = 400
_ALWAYS_UNPACKED = 5_000_000  # bytes
_CHUNK = 1 << 16
_GZIP = b"\x1f\x8b"


class InputFormat(StrEnum):
    TEXT = "text"
    HTML = "html"
    JSONL = "jsonl"
    CSV = "csv"
    CONLL = "conll"
    BRAT = "brat"


class InputWarning(UserWarning):
    """Part of the input was passed over."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: InputFormat | None = None
    """By default, each file's name or first lines tell."""
    encoding: str = "utf-8"
    text_field: str = "text"
    per_sentence: bool = False
    gold: bool = True
    """Without it, marked entities are neither read nor checked."""


class InputFile:
    def __init__(self, path: str, options: ReadOptions) -> None:
        self.path, self.options = path, options
        self.name = "<stdin>" if path == STANDARD_INPUT else path
        self.bytes_read = 0
        self._peeked: list[str] = []
        self._lines = split_lines(self._texts())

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
        batches, size, lines = [], 0, self.lines()
        while batch := "".join(islice(lines, 256)):
            batches.append(batch)
            size += len(batch)
            self.check_size(size)
        return "".join(batches)

    def check_size(self, characters: int, line: int | None = None) -> None:
        if characters > MAX_DOCUMENT:
            reason = f"one document may have at most {MAX_DOCUMENT:,} characters"
            raise self.error(f"{reason}; use --per-sentence, JSON Lines or smaller files", line)

    def error(self, reason: str, line: int | None = None) -> InputError:
        return InputError(reason, self.name, line)

    def _texts(self) -> Iterator[str]:
        line_length = 0
        for text in decode_chunks(self._chunks(), self.name, self.options.encoding):
            line_length = 0 if "\n" in text or "\r" in text else line_length + len(text)
            self.check_size(line_length)
            yield text

    def _chunks(self) -> Iterator[bytes]:
        try:
            with nullcontext(sys.stdin.buffer) if self.path == STANDARD_INPUT else open(self.path, "rb") as opened:
                raw = cast("BufferedReader", opened)
                seekable = raw.seekable()
                for chunk in self._unzipped(raw) if raw.peek(2).startswith(_GZIP) else _read(raw):
                    self.bytes_read = raw.tell() if seekable else 0
                    yield chunk
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror or error}") from None

    def _unzipped(self, raw: BufferedReader) -> Iterator[bytes]:
        import gzip
        import zlib

        packed, unpacked = _Counted(raw), 0
        try:
            for chunk in _read(gzip.GzipFile(fileobj=cast("BufferedReader", packed), mode="rb")):
                unpacked += len(chunk)
                if unpacked > max(_ALWAYS_UNPACKED, MAX_EXPANSION * packed.count):
                    reason = f"this gzip file unpacks to over {MAX_EXPANSION} times its size, which no real text does"
                    raise self.error(f"{reason}; to read it anyway, unpack it first")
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
