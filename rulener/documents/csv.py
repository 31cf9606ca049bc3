"""CSV and TSV. Every row and cell stays in its place and as it was quoted, those above the header too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import tee

from rulener.documents.fields import Changes, Record, Rewriting, TextField, encoded, fixed, replaced
from rulener.documents.sources import InputFile
from rulener.documents.text import byte_order_mark
from rulener.documents.titles import IsCue, has_cues, only_column, titled
from rulener.text.header import HEADER_WITHIN, Row, column_key, find_header
from rulener.text.tables import DECLARED_SEPARATOR, RowReader, cuts_of

# A sign alone makes no formula of `-$12.50` or `- none -`; an operator between two things, or a call, does.
_FORMULA = re.compile(
    r"\s*+(?:[=＝]|(?![-+][\d.]++[eE][-+]\d++$)[-+@＋－＠].*?[\w\"')]\s*+[-+*/^&|!(<>=]\s*+\S)", re.DOTALL
)
_NOTES = 3  # lines above the header, in a table that is not called one
_LONGEST_ROW = 100_000  # characters that are looked at; a text may be one line
_MAY_RUN = re.compile(r"[-+=@＝＋－＠]")
_AFTER_SEPARATOR = re.compile(r'(?<=[;\t\r\n])(?=[ "]*=)')


def records(source: InputFile) -> Iterator[Record]:
    rewriting = source.rewriting or Rewriting()
    only, is_cue = rewriting.only, rewriting.is_cue
    top, lines = source.peek(HEADER_WITHIN), source.lines()
    yield byte_order_mark(source)
    if not source.first_line() and len(top) < HEADER_WITHIN:
        return
    cuts = cuts_of(top)
    shape = _usual_row(cuts, is_cue) if only is None else find_header(cuts, source.name, only)
    if is_declared := len(cuts) == 1 and bool(declared := DECLARED_SEPARATOR.match(top[0])):
        line = next(lines)
        yield fixed(encoded(f"sep={declared[1]}" + line[len(line.rstrip("\r\n")) :]))  # type: ignore[index]
    reader = RowReader(lines, source.name, shape, 1 + is_declared, skip_spaces=True)
    rows, again = tee(("".join(reader.record), reader.line, cells) for cells in reader)
    cells_only = (cells for _, _, cells in again)
    fields: Iterable[dict[int, TextField]]
    if only is None:
        fields = (dict(enumerate(row)) for row in titled(cells_only, is_cue))
    else:
        header_row = sum(row.last_line < shape.last_line for cut in cuts if shape in cut for row in cut)
        fields = only_column(cells_only, header_row - is_declared, only)
    for (text, number, cells), own in zip(rows, fields, strict=True):
        yield Record([*own.values()], partial(_written, text, cells, own, reader.separator), f"line {number}", True)


def is_table(source: InputFile, is_cue: IsCue) -> bool:
    """Whether a text is a table with a cue in it, as a spreadsheet saves under `.txt` or a pipe brings."""
    top = [line[:_LONGEST_ROW] for line in source.peek(HEADER_WITHIN)]
    cuts = cuts_of(top)
    shape = _usual_row(cuts, is_cue)
    rows = [row for cut in cuts for row in cut if row.separator == shape.separator and row.filled]
    alike = [row for row in rows if len(row.cells) == len(shape.cells) > 1]
    if len(alike) < max(2, len(rows) - _NOTES) or shape.separator == "|" or any(row.is_prose for row in alike[:1]):
        return False
    return has_cues(list(titled((row.cells for row in alike), is_cue)), is_cue)


def _usual_row(cuts: list[list[Row]], is_cue: IsCue) -> Row:
    """The separator is the one that cuts the most rows into the same number of cells."""

    def fit(rows: list[Row]) -> tuple[int, int]:
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    best = max(cuts, key=fit)
    rows, width = [row for row in best if row.cells] or [Row([""], ",", 1)], fit(best)[1]
    first, cut = rows[0], [row for row in rows if len(row.cells) > 1]
    # `Name` above `Smith, Jo` is one column.
    is_one_title = len(first.cells) == 1 and (is_cue(first.cells[0]) or " " not in column_key(first.cells[0]))
    if not cut or (is_one_title and all(row.is_prose for row in cut) and not any(map(is_cue, cut[0].cells))):
        return Row(["?"], first.separator, 1)
    return Row(["?"] * width, first.separator, 1)


def _written(
    text: str, cells: list[str], fields: dict[int, TextField], separator: str, changes: Changes
) -> list[bytes]:
    new = {at: replaced(cells[at], own) for at, own in zip(fields, changes, strict=True) if own}
    if not new and not _MAY_RUN.search(text):
        return [encoded(text)]
    pieces: list[str] = []
    position = 0
    for at, cell in enumerate(cells):
        start = position + bool(at and position < len(text))
        while text.startswith(" ", start) and not cell.startswith(" "):
            start += 1
        was_quoted = text.startswith(spelling := _quoted(cell), start)
        end = start + len(spelling if was_quoted else cell)
        shown = inert(new.get(at, cell))
        if shown == cell and (was_quoted or not cell.startswith('"')):
            shown = text[start:end]
        elif was_quoted or needs_quotes(shown, separator):
            shown = _quoted(shown)
        pieces += text[position:start], shown
        while text.startswith(" ", end) and separator != " ":
            end += 1
            pieces.append(" ")
        position = end
    return [encoded("".join(pieces) + text[len(text.rstrip("\r\n")) :])]


def inert(cell: str) -> str:
    """With an apostrophe before what a spreadsheet would run, also one that cuts the cell at `;`."""
    return "'" * bool(_FORMULA.match(cell)) + _AFTER_SEPARATOR.sub("'", cell) if _MAY_RUN.search(cell) else cell


def needs_quotes(cell: str, separator: str) -> bool:
    return cell.startswith('"') or separator in cell or "\n" in cell or "\r" in cell


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def line_with_tabs(cells: Iterable[str]) -> str:
    return "\t".join(_quoted(cell) if needs_quotes(cell, "\t") else cell for cell in map(inert, cells)) + "\n"
