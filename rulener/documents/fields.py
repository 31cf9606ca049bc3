"""What every format gives and takes: stretches of text out, and changes to them in."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

# No word or identifier is 200 characters long.
_ENCODED_FILE = re.compile(
    r"\s*+data:[\w/+.;=-]*+,\S.*|(?=.{200})\s*+(?:[\w+/]{60,}+\s*+)++[\w+/=]*+\s*+", re.DOTALL | re.ASCII
)
_LINE = re.compile(r"[^\r\n]+")


class TextField(NamedTuple):
    """A stretch of text: running text, a page, a cell, a string of a JSON record, the target of a link."""

    text: str
    title: str = ""
    """The name of its column or key, which may say that it is a surname or a patient's number."""
    is_title: bool = False
    place: str = ""
    """Where it is within its record, such as `page 3` or `column B`. It quotes nothing."""
    is_shown: bool = True
    """Whether it is part of the document's text, which the target of a link is not."""


class Change(Protocol):
    """`shown` takes the place of a span of a field's text, and has as many lines."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def shown(self) -> str: ...


Changes = Sequence[Sequence[Change]]
"""For each field of a record, in order and without overlap."""


def _nothing(changes: Changes) -> Iterable[bytes]:
    return ()


class Record(NamedTuple):
    """Fields that belong together: a document, a row, a message."""

    fields: Sequence[TextField]
    written: Callable[[Changes], Iterable[bytes]] = _nothing
    """The next bytes of the output. Records are written in order, and the last may have all the bytes."""
    place: str = ""
    is_row: bool = False
    first_lines: Sequence[int] = ()
    """Of each field, where the file is plain text and so has no other places."""


@dataclass
class Rewriting:
    """What a format needs to know when it is read in order to be written back. There is one for each file."""

    is_cue: Callable[[str], bool] = lambda title: False
    """Whether a column's title or a form's label says something about its values."""
    file_name: Callable[[str], str] = str
    """The name for an attachment. Like `identifier`, it is asked only while writing."""
    identifier: Callable[[str], str] = str
    """A name that markup gives to something, such as a bookmark or a CSS class, without anyone's name in it."""
    only: str | None = None
    """The one column or key to give."""
    keep_pictures: bool = False
    as_text: bool = False
    """Only the text will be written."""
    progress: Callable[[float], None] = lambda share: None
    left_out: dict[str, None] = field(default_factory=dict)
    """The kinds of things that are not written, such as `macros`."""
    remembered: dict[Any, Any] = field(default_factory=dict)
    """Slow work, such as OCR, from an earlier reading of the file."""

    def leave_out(self, kind: str) -> None:
        self.left_out[kind] = None

    def within(self, key: object) -> "Rewriting":
        """For a file within this one."""
        return replace(self, only=None, progress=lambda share: None, remembered=self.remembered.setdefault(key, {}))


PICTURES = "pictures (--keep-pictures keeps them)"
PROPERTIES = "authors and properties"


def is_encoded_file(text: str) -> bool:
    """Whether a value is a file in base64, in which no rule would find a name."""
    return len(text) > 16 and bool(_ENCODED_FILE.fullmatch(text))


def replaced(text: str, changes: Iterable[Change]) -> str:
    pieces: list[str] = []
    position = 0
    for change in changes:
        pieces += text[position : change.start], change.shown
        position = change.end
    return "".join([*pieces, text[position:]]) if pieces else text


def new_texts(fields: Sequence[TextField], changes: Changes) -> list[str]:
    return [replaced(one.text, own) if own else one.text for one, own in zip(fields, changes, strict=True)]


def line_by_line(text: str, changes: Iterable[Change]) -> Iterator[tuple[int, int, str]]:
    """The changes cut at line breaks, for a format in which those are no characters."""
    for change in changes:
        shown = iter(_LINE.findall(change.shown))
        for line in _LINE.finditer(text, change.start, change.end):
            yield line.start(), line.end(), next(shown, "")


def text_of(records: Iterable[Record]) -> str:
    """With a blank line between fields, so that no name runs from one into the next."""
    return "\n\n".join(one.text for record in records for one in record.fields if one.is_shown and one.text.strip())


def encoded(text: str) -> bytes:
    """Output is UTF-8. A lone surrogate comes out as `\\ud800`."""
    return text.encode(errors="backslashreplace")


def fixed(data: bytes) -> Record:
    return Record((), lambda _: [data])
