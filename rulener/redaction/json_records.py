"""JSON and JSON Lines. Only the strings and numbers that change are written anew, so all else stays as it was."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from rulener.corpus.sources import InputFile
from rulener.corpus.writers import to_json
from rulener.redaction.records import Record, TextField, fixed_record
from rulener.text.header import column_key

_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*+:)?|(?P<number>-?\d[\d.eE+-]*+)|[{}]', re.DOTALL)
_DECODER = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
_SPACE = re.compile(r"\s*")

Slot = tuple[int, int, int]
"""Where a field stands in its record's text and, for a key, where its object starts; otherwise -1."""


def json_records(source: InputFile, only: str | None) -> Iterator[Record]:
    """With `only`, a record is redacted under that key or dotted path alone, and must have it."""
    lines = source.lines()
    for number, line in enumerate(lines, 1):
        try:
            _check(line)
        except (ValueError, RecursionError):  # A value may take many lines.
            source.check_size(len(rest := "".join(chain([line], lines))), number)
            _check_rest(rest, source, number)
            line = rest
        yield from _records(line, source, number, only)


def _check(text: str) -> None:
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        position = _DECODER.raw_decode(text, position)[1]


def _check_rest(text: str, source: InputFile, line: int) -> None:
    try:
        _check(text)
    except json.JSONDecodeError as error:
        reason = f"not valid JSON at column {error.colno}: {error.msg.removesuffix(' at')}"
        raise source.error(reason, line + error.lineno - 1) from None
    except RecursionError:
        raise source.error("this JSON is nested too deeply", line) from None


def _records(text: str, source: InputFile, line: int, only: str | None) -> Iterator[Record]:
    """Each outermost object is a record, also within arrays."""
    wanted = None if only is None else column_key(only) + "."
    keys: list[str] = []  # of the objects that are open
    starts: list[int] = []
    fields: list[TextField] = []
    slots: list[Slot] = []
    begin, has_wanted = 0, False
    for token in _TOKEN.finditer(text):
        if token[0] == "{":
            keys.append("")
            starts.append(token.start())
        elif token[0] == "}":
            keys.pop()
            start = starts.pop()
            if not keys:
                if wanted and not has_wanted:
                    reason = "this record lacks the field that --text-field names"
                    raise source.error(reason, line + text.count("\n", 0, start))
                yield Record(fields, partial(_written, text[begin : token.end()], fields, slots))
                fields, slots, begin, has_wanted = [], [], token.end(), False
        elif kind := (token["string"] and "string") or (token["number"] and "number"):
            value = _DECODER.decode(token[kind])
            if is_key := bool(token["colon"]):
                keys[-1] = value
            path = wanted and ".".join(map(column_key, keys)) + "."
            has_wanted |= path == wanted
            if not wanted or not keys or (str(path).startswith(wanted) and not (is_key and path == wanted)):
                fields.append(TextField(value, is_title=True) if is_key else TextField(value, " ".join(keys[-2:])))
                slots.append((token.start(kind) - begin, token.end(kind) - begin, starts[-1] if is_key else -1))
    yield Record(fields, partial(_written, text[begin:], fields, slots)) if fields else fixed_record(text[begin:])


def _written(text: str, fields: list[TextField], slots: list[Slot], new_texts: list[str]) -> str:
    pieces: list[str] = []
    position = 0
    keys: dict[tuple[int, str], int] = {}
    for field, (start, end, within), new in zip(fields, slots, new_texts, strict=True):
        if new != field.text:
            if field.is_title:  # Two keys that became the same would lose a value.
                count = keys[within, new] = keys.get((within, new), 0) + 1
                new += f" ({count})" * (count > 1)
            pieces += text[position:start], to_json(new)
            position = end
    return "".join([*pieces, text[position:]])
