"""JSON and JSON Lines. Only the strings and numbers that change are written anew, so all else stays as it was."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from rulener.documents.fields import Changes, Record, Rewriting, TextField, encoded, is_encoded_file, replaced
from rulener.documents.sources import InputFile
from rulener.documents.text import byte_order_mark
from rulener.documents.titles import NAMING_KEYS, VALUE_KEYS, has_cues, is_label, title_of, titled
from rulener.text.header import column_key

_DECODER = json.JSONDecoder(strict=False)
_VALUE_START = re.compile(r"\S")
_TOKEN = re.compile(
    r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|(?P<number>-?\d[\d.eE+-]*+)|[][{}ntf]', re.DOTALL
)
_ESCAPED_LETTER = re.compile(r"\\\\|\\u((?!00[0-7]|[dD][89a-fA-F])[\da-fA-F]{4})")
_LEFT_OUT = TextField("")

Slot = tuple[int, int, int]
"""Where a field stands in its record's text and, for a key, where its object starts; otherwise -1."""


def values(source: InputFile) -> Iterator[tuple[Any, int]]:
    """Each outermost value with its first line. They may follow one another, as jq prints them."""
    return (value for _, _, found in _stretches(source) for value in found)


def _stretches(source: InputFile) -> Iterator[tuple[str, int, list[tuple[Any, int]]]]:
    """Text that holds whole values, with its first line: a line at a time, until a value takes several."""
    lines = source.lines()
    for number, line in enumerate(lines, 1):
        try:
            found = _values(line, number)
        except (ValueError, RecursionError):
            yield _rest(chain([line], lines), number, source)
        else:
            yield line, number, found


def _rest(lines: Iterator[str], number: int, source: InputFile) -> tuple[str, int, list[tuple[Any, int]]]:
    """The rest is read whole, unless it turns out to be a record to a line, of which one is broken."""
    first = next(lines)
    try:
        if number > 1 and len(first.strip()) > 1 and first.strip()[-1] not in "{[,":
            _values(first.rstrip(), number)
        text = source.whole(chain([first], lines), number)
        return text, number, _values(text, number)
    except json.JSONDecodeError as error:
        reason = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise source.error(reason, number + error.lineno - 1) from None
    except (ValueError, RecursionError):
        raise source.error("this JSON is nested too deeply, or has too long a number", number) from None


def _values(text: str, line: int) -> list[tuple[Any, int]]:
    found, counted_to, end = [], 0, 0
    while start := _VALUE_START.search(text, end):
        line, counted_to = line + text.count("\n", counted_to, start.start()), start.start()
        value, end = _DECODER.raw_decode(text, counted_to)
        found.append((value, line))
    return found


def records(source: InputFile) -> Iterator[Record]:
    yield byte_order_mark(source)
    for text, line, _ in _stretches(source):
        yield from _records(text, source, line)


def _records(text: str, source: InputFile, line: int) -> Iterator[Record]:
    """Each outermost object is a record, also within arrays. With `only`, it must have that key or dotted path."""
    only = source.rewriting and source.rewriting.only
    wanted = only and column_key(only) + "."
    keys: list[str] = []  # of the objects that are open
    starts: list[int] = []
    titles = _Titles(source.rewriting or Rewriting())
    fields: list[TextField] = []
    slots: list[Slot] = []
    begin, count, has_wanted = 0, 0, False
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            keys.append("")
            starts.append(token.start())
            titles.open()
        elif token[0] == "[":
            titles.open()
        elif token[0] == "]":
            titles.close_array(fields)
        elif token[0] in ("n", "t", "f"):  # No other letter of null, true or false is one of these.
            titles.add("", None)
        elif token[0] == "}":
            keys.pop()
            start = starts.pop()
            titles.close_object(fields)
            if not keys:
                titles.forget()
                line += text.count("\n", begin, start)
                if wanted and not has_wanted:
                    raise source.error("this record lacks the field that --text-field names", line)
                place = f"line {line}" + f", record {count + 1}" * bool(count)
                yield Record(fields, partial(_written, text[begin : token.end()], fields, slots), place)
                line += text.count("\n", start, token.end())
                fields, slots, begin, count, has_wanted = [], [], token.end(), count + 1, False
        else:
            kind = "string" if token["string"] else "number"
            value = _DECODER.decode(token[kind]) if kind == "string" else token[kind]
            if "\\u" in value and value.startswith(("{", "[")):  # JSON within a string, as logs have it
                value = _ESCAPED_LETTER.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[0], value)
            if is_key := bool(token["colon"]):
                keys[-1] = value
            elif source.rewriting and not wanted and is_encoded_file(value):
                source.rewriting.leave_out("embedded files")
                fields.append(_LEFT_OUT)
                slots.append((token.start(kind) - begin, token.end(kind) - begin, -1))
                continue
            path = wanted and ".".join(map(column_key, keys)) + "."
            has_wanted |= path == wanted
            if not wanted or not keys or (str(path).startswith(wanted) and not (is_key and path == wanted)):
                *_, parent, key = "", "", *keys
                if not is_key:
                    titles.add(key, len(fields))
                fields.append(TextField(value, parent if is_key else title_of(parent, key), is_key))
                slots.append((token.start(kind) - begin, token.end(kind) - begin, starts[-1] if is_key else -1))
    yield Record(fields, partial(_written, text[begin:], fields, slots), f"line {line}")


_Row = list[int | None]
"""Values by their position among the fields, which `null` and `true` do not have."""


@dataclass(slots=True)
class _Container:
    values: _Row = field(default_factory=list)
    by_key: dict[str, int | None] = field(default_factory=dict)
    rows: list[_Row] = field(default_factory=list)
    """The arrays in it that have values."""


class _Titles:
    """The titles that are values and not keys: the name in a pair, and the header of an array of rows."""

    def __init__(self, rewriting: Rewriting) -> None:
        self._is_cue, self._open = rewriting.is_cue, [_Container()]

    def open(self) -> None:
        self._open.append(_Container())

    def forget(self) -> None:
        self._open = [_Container() for _ in self._open]

    def add(self, key: str, at: int | None) -> None:
        self._open[-1].values.append(at)
        self._open[-1].by_key[key.lower()] = at

    def close_object(self, fields: list[TextField]) -> None:
        own = self._open.pop().by_key
        values, labels = (
            [at for key in keys if (at := own.get(key)) is not None] for keys in (VALUE_KEYS, NAMING_KEYS)
        )
        for at in labels if values else ():
            if is_label(title := fields[at].text, self._is_cue):
                fields[at], fields[values[0]] = TextField(title, "", True), fields[values[0]]._replace(title=title)
                return

    def close_array(self, fields: list[TextField]) -> None:
        """The header is the first row, or an array before them that is as wide, as pandas writes it."""
        own, outer = self._open.pop(), self._open[-1]
        if own.rows:
            rows = [*[row for row in outer.rows[:2] if len(row) == len(own.rows[0])][:1], *own.rows]
            texts = (["" if at is None else fields[at].text for at in row] for row in rows)
            if has_cues(table := list(titled(texts, self._is_cue)), self._is_cue):
                for at, new in zip(chain.from_iterable(rows), chain.from_iterable(table), strict=True):
                    if at is not None and self._is_cue(new.text if new.is_title else new.title):
                        fields[at] = new
        elif own.values:
            outer.rows.append(own.values)


def _written(text: str, fields: list[TextField], slots: list[Slot], changes: Changes) -> list[bytes]:
    pieces: list[str] = []
    position = 0
    keys: dict[tuple[int, str], int] = {}
    for one, (start, end, within), own in zip(fields, slots, changes, strict=True):
        if own or one is _LEFT_OUT:
            new = replaced(one.text, own)
            if within >= 0:  # Two keys that became the same would lose a value.
                count = keys[within, new] = keys.get((within, new), 0) + 1
                new += f" ({count})" * (count > 1)
            pieces += text[position:start], json.dumps(new, ensure_ascii=text.isascii() and not one.text.isascii())
            position = end
    return [encoded("".join([*pieces, text[position:]]))]
