"""Plain text and Markdown. All that is not changed stays as it was; the cells of a table between bars have titles."""

import codecs
import re
from collections.abc import Iterator
from itertools import accumulate, chain

from rulener.documents.fields import PICTURES, Changes, Record, Rewriting, TextField, encoded, fixed, new_texts
from rulener.documents.sources import InputFile
from rulener.documents.titles import has_cues, titled
from rulener.text.decoding import UTF16_MARKS

_TABLE = re.compile(r"(?:(?<![^\r\n])[^\r\n|]*+\|[^\r\n]*+(?:\r\n?|\n|\Z)){2,}")
_ROW = re.compile(r"[^\r\n]+")
_CELL = re.compile(r"(?:^(?:[ \t>]|\x1b\[[\d;]*m)*+\|?|\|)[ \t]*+((?:[ \t]*+(?:\\\||[^| \t]))*+)")
_RULE = re.compile(r"[\s|:+=>-]+")
_EMBEDDED = re.compile(r"data:(image/)?[\w/+.;=-]{0,80};base64,[\w+/=]*")

# Mail quotes whole messages, and before MIME it held files in its text. Hashes and DNA have letters of one case.
_ENCODED_LINES = re.compile(
    r"^begin [0-7]{3} .*\n(?:[ -`]*+\r?\n)++end\b"
    r"|^(?=[> ]*+[A-Z\d+/]*+[a-z])(?=[> ]*+[a-z\d+/]*+[A-Z])(?:[> ]*+[A-Za-z\d+/]{60,76}+\r?\n){2,}+"
    r"(?:[> ]*+[\w+/]++=*+(?=\r?$))?",
    re.MULTILINE | re.ASCII,
)


def records(source: InputFile) -> Iterator[Record]:
    yield byte_order_mark(source)
    yield record_of(source.text(), source.rewriting)


def byte_order_mark(source: InputFile) -> Record:
    """Excel and Notepad need it to tell UTF-8, so a file that had one keeps it."""
    return fixed(codecs.BOM_UTF8 * source.head.startswith((codecs.BOM_UTF8, *UTF16_MARKS)))


def record_of(text: str, rewriting: Rewriting | None) -> Record:
    fields: list[TextField] = []
    before: list[str] = []
    position = 0
    for start, end, cell in sorted(_apart(text, rewriting), key=lambda part: part[:2]) if rewriting else ():
        if start < position:
            continue
        between = text[position:start]
        if is_text := bool(between.strip(" \t\r\n|")):
            fields.append(TextField(between))
            before.append("")
        before.append("" if is_text else between)
        if isinstance(cell, str):
            before[-1] += cell
        fields.append(TextField("") if isinstance(cell, str) else cell)
        position = end
    fields.append(TextField(text[position:]))
    before.append("")
    breaks = [(between.count("\n"), one.text.count("\n")) for between, one in zip(before, fields, strict=True)]
    first_lines = list(accumulate(chain.from_iterable(breaks), initial=1))[1::2]

    def written(changes: Changes) -> list[bytes]:
        return [encoded("".join(map(str.__add__, before, new_texts(fields, changes))))]

    return Record(fields, written, first_lines=first_lines)


def _apart(text: str, rewriting: Rewriting) -> Iterator[tuple[int, int, TextField | str]]:
    """The spans that are no running text: a cell with its field, or an embedded file with what takes its place."""
    files = list(_EMBEDDED.finditer(text)) if ";base64," in text else []
    for file in files:
        if not (is_kept := bool(file[1]) and rewriting.keep_pictures):
            rewriting.leave_out(PICTURES if file[1] else "embedded files")
        yield *file.span(), file[0] if is_kept else "data:,"
    for file in _ENCODED_LINES.finditer(text):
        rewriting.leave_out("embedded files")
        yield *file.span(), re.sub(r"[^\r\n]+", "", file[0])
    for table in _TABLE.finditer(text) if "|" in text else ():
        lines = [row for row in _ROW.finditer(text, *table.span()) if not _RULE.fullmatch(row[0])]
        cells = [list(_CELL.finditer(row[0])) for row in lines]
        rows = list(titled(([cell[1] for cell in row] for row in cells), rewriting.is_cue))
        if has_cues(rows, rewriting.is_cue):
            for line, spans, fields in zip(lines, cells, rows, strict=True):
                for span, one in zip(spans, fields, strict=True):
                    if one.text and not (files and _EMBEDDED.search(one.text)):
                        yield line.start() + span.start(1), line.start() + span.end(1), one
