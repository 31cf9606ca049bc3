"""The CSV file that keeps aliases between runs. Rows are only ever added, so all that the user wrote there stays."""

import codecs
import csv
import io
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO, NamedTuple

from rulener.corpus.writers import spreadsheet_text
from rulener.errors import InputError
from rulener.redaction.private import open_private
from rulener.text.decoding import decode
from rulener.text.header import HEADER_WITHIN, column_key

FILE = "FILE"
"""The label of a row that has an output file as its alias, and the input file as its text."""

_ALIAS = re.compile(r"\[?([A-Z][A-Z\d_]*) (\d{1,12})\]?")
_HEADER = ["alias", "label", "text"]
_SEPARATORS = ",;\t"
_WIDE_ENCODINGS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_REMEMBERED_END = 256  # bytes: if the file still has them in their place, it has only grown


class MapRow(NamedTuple):
    alias: str
    label: str
    text: str


class _Layout(NamedTuple):
    """As the user's spreadsheet saved it."""

    header: list[str] = _HEADER
    separator: str = ","
    encoding: str = "utf-8"


class AliasMap:
    def __init__(self, path: str) -> None:
        self.path = path
        self._layout: _Layout | None = None
        self._locked: BinaryIO | None = None
        self.forget()

    def forget(self) -> None:
        """The next `news` has all rows."""
        self._state, self._end, self._lines = (0, 0, 0), b"", 0

    def news(self) -> tuple[list[MapRow], bool]:
        """The rows that others have added; or, if the file was edited, all its rows and True."""
        if self._locked:
            return self._news(self._locked)
        if not os.path.isfile(self.path) or _state_of(self.path) == self._state:
            return [], False
        import portalocker

        with open(self.path, "rb") as file:
            portalocker.lock(file, portalocker.LockFlags.SHARED)
            return self._news(file)

    def _news(self, file: BinaryIO) -> tuple[list[MapRow], bool]:
        (inode, size, _), state = self._state, _state_of(file.fileno())
        if state == self._state:
            return [], False
        file.seek(size - len(self._end))
        has_grown = bool(self._layout) and inode == state[0] and 0 < size < state[1]
        has_grown = has_grown and file.read(len(self._end)) == self._end
        if has_grown and self._layout and self._end.endswith("\n".encode(self._layout.encoding)):
            rows = self._rows(decode(file.read(), self.path, self._layout.encoding), self._layout, self._lines)
        else:
            file.seek(0)
            rows, has_grown = self._all_rows(file.read()), False
        self._remember(file)
        return rows, not has_grown and size > 0

    def _remember(self, file: BinaryIO) -> None:
        self._state = _state_of(file.fileno())
        file.seek(max(0, self._state[1] - _REMEMBERED_END))
        self._end = file.read()

    def _all_rows(self, data: bytes) -> list[MapRow]:
        text, self._layout = decode(data, self.path), None
        if not text.strip():
            return []
        lines = io.StringIO(text, newline="").readlines()
        for number, line in enumerate(lines[:HEADER_WITHIN], 1):
            for separator in _SEPARATORS:
                header = [*map(column_key, next(csv.reader([line], delimiter=separator, skipinitialspace=True), ()))]
                if set(_HEADER) <= set(header):
                    self._layout = _Layout(header, separator, _WIDE_ENCODINGS.get(data[:2], "utf-8"))
                    return self._rows("".join(lines[number:]), self._layout, number)
        raise InputError(f"this is no map from redact, which has the columns {', '.join(_HEADER)}", self.path, 1)

    def _rows(self, text: str, layout: _Layout, lines_before: int) -> list[MapRow]:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=layout.separator, skipinitialspace=True, strict=True
        )
        rows = []
        try:
            for cells in reader:
                named = dict(zip(layout.header, cells, strict=False))
                alias, label, text = (named.get(title, "").strip().removeprefix("'") for title in _HEADER)
                if (label := label.upper()) == FILE:
                    rows.append(MapRow(alias, label, text))
                elif found := _ALIAS.fullmatch(alias.upper()):
                    rows.append(MapRow(f"[{found[1]} {found[2]}]", label or found[1], text))
                elif alias:
                    raise InputError("this row has no alias such as [PER 1]", self.path, lines_before + reader.line_num)
        except csv.Error:
            raise InputError("a quote in this row is not closed", self.path, lines_before + reader.line_num) from None
        self._lines = lines_before + reader.line_num
        return rows

    @property
    def is_locked(self) -> bool:
        return self._locked is not None

    def lock(self) -> None:
        """Waits until no other run is giving out aliases. Ask for the `news` after it."""
        import portalocker

        while not self._locked:
            file = open_private(self.path)
            portalocker.lock(file, portalocker.LockFlags.EXCLUSIVE)
            if os.path.exists(self.path) and os.path.samestat(os.stat(self.path), os.fstat(file.fileno())):
                self._locked = file
            else:  # The run before ours failed, and took its empty file away.
                file.close()

    def append(self, rows: Iterable[MapRow]) -> None:
        """All of them or none. The map is locked, and its news are read."""
        assert self._locked
        layout, lines = self._layout or _Layout(), io.StringIO(newline="")
        writer = csv.writer(lines, delimiter=layout.separator)
        size = self._state[1]
        if not self._layout:
            lines.write("\ufeff" * (not size))
            writer.writerow(_HEADER)
        elif not self._end.endswith("\n".encode(layout.encoding)):
            lines.write("\r\n")
        writer.writerows([_cell(row._asdict().get(title, "")) for title in layout.header] for row in rows)
        data = lines.getvalue().encode(layout.encoding, "backslashreplace")
        try:
            while data:  # not through the buffer, which would try again when the file is closed
                data = data[os.write(self._locked.fileno(), data) :]
        except BaseException:
            os.ftruncate(self._locked.fileno(), size)
            raise
        self._layout, self._lines = layout, self._lines + lines.getvalue().count("\n")
        self._remember(self._locked)

    def unlock(self) -> None:
        if file := self._locked:
            self._locked = None
            with file, suppress(OSError):
                if not os.fstat(file.fileno()).st_size:
                    os.unlink(self.path)


def _state_of(file: str | int) -> tuple[int, int, int]:
    status = os.stat(file)
    return status.st_ino, status.st_size, status.st_mtime_ns


def _cell(text: str) -> str:
    """Reading takes one apostrophe off, so a text that starts with one gets another."""
    return "'" + text if text.startswith("'") else spreadsheet_text(text)
