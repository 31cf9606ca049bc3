"""What the writers of all formats share: safe JSON, safe spreadsheet cells, and text with its entities marked."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from typing import Any, TextIO, TypeVar

from rulener.corpus.documents import Document
from rulener.entity import Entity
from rulener.text.words import Labelled

Tagged = tuple[Document, Sequence[Entity]]
Writer = Callable[[Iterable[Tagged], TextIO], None]
_L = TypeVar("_L", bound=Labelled)

# JSON allows these bare, but terminals obey some, and some programs end a line at others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029]")
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_FORMULA_AFTER_SEPARATOR = re.compile(r'(?<=[;\t\r\n])(?=[ "]*[=+\-@])')


class _TooManyDigits(Exception):
    """A decimal that no float spells."""


def _plain(value: Any) -> float | str:
    if not isinstance(value, Decimal) or not value.is_finite():
        return str(value)
    if Decimal(repr(number := float(value))) != value:
        raise _TooManyDigits
    return number


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, default=_plain).encode


def _exactly(value: Any) -> str:
    """JSON with every digit of each decimal, which the standard encoder cannot write."""
    try:
        return _encode(value)
    except _TooManyDigits:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{_encode(str(key))}: {_exactly(item)}" for key, item in value.items()) + "}"
        return str(value) if isinstance(value, Decimal) else f"[{', '.join(map(_exactly, value))}]"


def to_json(value: Any) -> str:
    """On one line, with letters as they are."""
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", _exactly(value))


def segments(text: str, entities: Iterable[_L]) -> Iterator[tuple[str, _L | None]]:
    """The whole text in pieces, each with the entity that it is, if any."""
    position = 0
    for entity in entities:
        yield text[position : entity.start], None
        yield text[entity.start : entity.end], entity
        position = entity.end
    yield text[position:], None


def inline(text: str, entities: Iterable[Labelled]) -> str:
    return "".join(f"[{piece}]({entity.label})" if entity else piece for piece, entity in segments(text, entities))


def write_inline(tagged: Iterable[Tagged], stream: TextIO) -> None:
    for document, entities in tagged:
        stream.write(inline(document.text, entities).removesuffix("\n") + "\n")


def spreadsheet_text(cell: str) -> str:
    """An apostrophe before what a spreadsheet would run, also where one that separates with `;` would cut the cell."""
    return "'" * bool(_FORMULA.match(cell)) + _FORMULA_AFTER_SEPARATOR.sub("'", cell)
